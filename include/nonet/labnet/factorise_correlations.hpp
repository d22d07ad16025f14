// The Cholesky factor of a correlation matrix that may be singular.
#pragma once

#include <concepts>

#include <Eigen/Cholesky>

#include <nonet/core/matrix.hpp>

namespace nonet::labnet::detail {

/// Replaces the lower triangle by its Cholesky factor. Returns false if it is not positive definite.
template <Real Scalar>
[[gnu::noinline]] bool factorise_in_place(Dense<Scalar>& matrix) {
    return Eigen::LLT<Eigen::Ref<Dense<Scalar>>>(matrix).info() == Eigen::Success;
}

/// A matrix whose lower triangle is L, with LL' = G + ridge I. The ridge is 1e-6, or as many times ten that
/// as the rounding errors of G require.
///
/// @param get_correlation  (row, column) -> that entry of G, for row > column.
template <Real Scalar, std::invocable<Index, Index> GetCorrelation>
Dense<Scalar> factorise_correlations(Index size, const GetCorrelation& get_correlation) {
    Dense<Scalar> lower(size, size);
    for (Scalar ridge = 1e-6;; ridge *= 10) {
        for (Index column = 0; column < size; ++column) {
            lower(column, column) = 1 + ridge;
            for (Index row = column + 1; row < size; ++row)
                lower(row, column) = static_cast<Scalar>(get_correlation(row, column));
        }
        if (factorise_in_place(lower)) return lower;
    }
}

}  // namespace nonet::labnet::detail
