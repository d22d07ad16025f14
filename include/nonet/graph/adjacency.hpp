#pragma once

#include <string_view>
#include <type_traits>
#include <utility>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/check_weights.hpp>

namespace nonet {

/// A plain matrix of the same kind as M, dense or sparse.
template <Matrix M>
using PlainMatrixOf = std::conditional_t<SparseMatrix<M>, Sparse<ScalarOf<M>>, Dense<ScalarOf<M>>>;

namespace detail {

/// Replaces A by (A + A') / 2, or throws if they differ by more than rounding.
template <Real Scalar>
void symmetrise(Sparse<Scalar>& matrix, std::string_view argument) {
    if (matrix.nonZeros() == 0) return;
    const Sparse<Scalar> transposed = matrix.transpose();
    if ((matrix - transposed).cwiseAbs().sum() == 0) return;
    for_each_checked_pair(matrix, argument, [](Index, Index, Scalar, Scalar) {});
    matrix = transposed / 2 + matrix / 2;
}

}  // namespace detail

/// A checked, sparse copy of an undirected network.
///
/// @param adjacency  n x n, symmetric up to rounding, finite and non-negative; the diagonal is ignored.
/// @param name       The matrix's name in error messages.
/// @return           n x n, exactly symmetric, with no stored zeros and an empty diagonal.
/// @throws Error     If the matrix breaks these conditions.
template <Matrix Adjacency>
Sparse<ScalarOf<Adjacency>> sparse_adjacency(const Adjacency& adjacency,
                                             std::string_view name = "adjacency") {
    using Scalar = ScalarOf<Adjacency>;
    detail::check_square(adjacency, name);
    Sparse<Scalar> checked(adjacency.rows(), adjacency.cols());
    if constexpr (std::is_same_v<Adjacency, Sparse<Scalar>>) checked.reserve(adjacency.nonZeros());
    Index started_columns = 0;
    detail::for_each_nonzero(adjacency, [&](Index row, Index column, Scalar weight) {
        if (row == column) return;
        detail::check_weight(row, column, weight, name);
        // A row-major matrix is copied as its transpose, which is the same network.
        if (Adjacency::IsRowMajor) std::swap(row, column);
        while (started_columns <= column) checked.startVec(started_columns++);
        checked.insertBack(row, column) = weight;
    });
    checked.finalize();
    detail::symmetrise(checked, name);
    return checked;
}

}  // namespace nonet
