#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/graph/check_weights.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

inline void check_kernel_size(Index node_count, Centring centring, std::string_view argument) {
    const Index min_count = centring != Centring::plain ? 4 : 2;
    check_argument(node_count >= min_count, argument, "must have at least {} nodes, got {}", min_count,
                   node_count);
}

/// Throws unless a kernel is square, large enough to centre, finite, and symmetric up to rounding.
///
/// @return  The largest magnitude among the entries that the centring reads.
template <Real Scalar>
Scalar check_kernel(const DenseView<Scalar>& kernel, Centring centring, std::string_view argument) {
    check_square(kernel, argument);
    check_kernel_size(kernel.rows(), centring, argument);
    const Index n = kernel.rows();
    const Scalar diagonal_magnitude = kernel.diagonal().cwiseAbs().maxCoeff();
    Scalar magnitude = 0;  // Off the diagonal.
    Scalar asymmetry = 0;  // The sum of |K_ij - K_ji| over i <= j. It is 0 only if those entries are finite.
    for (Index j = 0; j < n; ++j) {
        if (j > 0) magnitude = std::max(magnitude, kernel.col(j).head(j).cwiseAbs().maxCoeff());
        asymmetry += (kernel.col(j).head(j + 1) - kernel.row(j).head(j + 1).transpose()).cwiseAbs().sum();
    }
    if (asymmetry != 0) {
        check_finite(kernel, argument);
        const auto tolerance = symmetry_tolerance * std::max(magnitude, diagonal_magnitude);
        for (Index j = 0; j < n; ++j) {
            for (Index i = 0; i < j; ++i) {
                if (std::abs(kernel(i, j) - kernel(j, i)) > tolerance)
                    throw_error_at(format_entry(i, j), argument,
                                   "must be symmetric, got {} here and {} at {}", kernel(i, j), kernel(j, i),
                                   format_entry(j, i));
                magnitude = std::max(magnitude, std::abs(kernel(j, i)));
            }
        }
    }
    return centring != Centring::plain ? magnitude : std::max(magnitude, diagonal_magnitude);
}

/// A power of two that brings `magnitude` near 1, so that sums of squares neither overflow nor underflow.
/// Multiplying by it causes no rounding error, and both it and its inverse are normal numbers.
template <Real Scalar>
Scalar get_rescaling_factor(Scalar magnitude) {
    constexpr int max_exponent = std::numeric_limits<Scalar>::max_exponent - 2;
    return magnitude == 0
               ? 1
               : std::ldexp(Scalar{1}, -std::clamp(std::ilogb(magnitude), -max_exponent, max_exponent));
}

}  // namespace nonet::detail
