#pragma once

#include <memory>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// A dense view of a symmetric matrix in either storage order. Only expressions and sparse matrices are
/// copied. It is on the heap because a view that owns its copy cannot be moved.
template <Matrix M>
std::shared_ptr<const DenseView<ScalarOf<M>>> view_symmetric(const M& matrix) {
    using View = DenseView<ScalarOf<M>>;
    if constexpr (SparseMatrix<M>)  // The factor makes an expression, whose value the view owns.
        return std::make_shared<const View>(Dense<ScalarOf<M>>(matrix) * 1);
    else if constexpr (M::IsRowMajor)
        return std::make_shared<const View>(matrix.transpose());
    else
        return std::make_shared<const View>(matrix);
}

}  // namespace nonet::detail
