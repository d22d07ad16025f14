#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// x -= <x, u> u for a unit vector u of `size` entries. The inner product covers the first `fitted_size`.
///
/// Not inlined, so that its two vectorised loops are compiled once.
template <Real Scalar>
[[gnu::noinline]] void remove_projection(Scalar* x, const Scalar* u, Index size, Index fitted_size) {
    const Scalar coefficient = Vector<Scalar>::Map(x, fitted_size).dot(Vector<Scalar>::Map(u, fitted_size));
    for (Index row = 0; row < size; ++row) x[row] -= coefficient * u[row];
}

/// An orthonormal basis of the span of the columns, by modified Gram-Schmidt with reorthogonalisation.
///
/// @param columns      n x k, at any finite scale.
/// @param fitted_rows  Inner products cover the first so many rows. The same column operations apply to
///                     the remaining rows.
/// @param tolerance    A column is skipped if the earlier ones leave at most this fraction of its norm.
/// @return             n x rank.
template <Real Scalar>
Dense<Scalar> orthonormalise_columns(Dense<Scalar> columns, Index fitted_rows, Scalar tolerance = 1e-10) {
    const Index size = columns.rows();
    Index rank = 0;
    for (Index column = 0; column < columns.cols(); ++column) {
        Scalar* const x = columns.data() + column * size;
        const auto fitted = Vector<Scalar>::Map(x, fitted_rows);
        // A power of two keeps the squares in range and adds no rounding error.
        const Scalar magnitude =
            std::max(fitted.template lpNorm<Eigen::Infinity>(), std::numeric_limits<Scalar>::min());
        const Scalar scale = std::ldexp(Scalar{1}, -std::ilogb(magnitude));
        for (Index row = 0; row < size; ++row) x[row] *= scale;

        const Scalar initial_norm = fitted.norm();
        for (int pass = 0; pass < 2; ++pass)
            for (Index i = 0; i < rank; ++i) remove_projection(x, columns.col(i).data(), size, fitted_rows);
        if (const Scalar norm = fitted.norm(); norm > tolerance * initial_norm) {
            for (Index row = 0; row < size; ++row) columns(row, rank) = x[row] / norm;
            ++rank;
        }
    }
    columns.conservativeResize(Eigen::NoChange, rank);
    return columns;
}

}  // namespace nonet::detail
