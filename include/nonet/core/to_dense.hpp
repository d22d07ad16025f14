#pragma once

#include <type_traits>

#include <nonet/core/matrix.hpp>
#include <nonet/core/resource_limits.hpp>

namespace nonet::detail {

/// The input as a dense matrix of the working type: itself if it already is one.
template <Real Working, Matrix M>
decltype(auto) to_dense(const M& matrix) {
    if constexpr (DenseMatrix<M> && std::is_same_v<ScalarOf<M>, Working>) {
        return (matrix);
    } else {
        check_memory(
            {}, static_cast<double>(matrix.rows()) * static_cast<double>(matrix.cols()) * sizeof(Working),
            "a dense copy of the input");
        return Dense<Working>(matrix.template cast<Working>());
    }
}

}  // namespace nonet::detail
