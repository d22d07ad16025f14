#pragma once

#include <limits>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignment/check_kernel.hpp>
#include <nonet/kernel/diffusion/view_symmetric.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet {
namespace detail {

template <Real Scalar>
Dense<Scalar> centre_kernel(const DenseView<Scalar>& kernel, Centring centring) {
    using Sum = Wide<Scalar>;
    const Scalar magnitude = check_kernel(kernel, centring, "kernel");
    const Sum factor = get_rescaling_factor(magnitude);
    const bool is_unbiased = centring != Centring::plain;
    const Index size = kernel.rows();
    const auto n = static_cast<Sum>(size);
    Vector<Sum> sums(size);
    Vector<Sum> entries;
    for (Index column = 0; column < size; ++column) {
        entries = factor * kernel.col(column).template cast<Sum>();
        if (is_unbiased) entries[column] = 0;
        sums[column] = entries.sum();
    }
    // Each row's effect, minus half of the grand effect.
    const Vector<Sum> effects =
        (sums.array() - sums.sum() / (2 * (is_unbiased ? n - 1 : n))) / (is_unbiased ? n - 2 : n);
    const Sum inverse_factor = 1 / factor;
    Dense<Scalar> centred(size, size);
    for (Index column = 0; column < size; ++column)
        for (Index row = 0; row < size; ++row)
            centred(row, column) = static_cast<Scalar>(
                (factor * kernel(row, column) - (effects[row] + effects[column])) * inverse_factor);
    if (is_unbiased) centred.diagonal().setZero();
    // Centring multiplies the largest magnitude by at most 6.
    check_argument(magnitude <= std::numeric_limits<Scalar>::max() / 8 || centred.allFinite(), "kernel",
                   "must not overflow its scalar type when centred, got entries of magnitude {}", magnitude);
    return centred;
}

}  // namespace detail

/// A kernel without its row and column effects.
///
/// Plain centring is H K H with H = I - 11'/n. U-centring zeroes the diagonal, takes the column sums
/// r, and gives K_uv - (r_u + r_v) / (n - 2) + sum(r) / ((n - 1) (n - 2)) off the diagonal.
///
/// @param kernel    n x n, symmetric and finite; n >= 4 for U-centring.
/// @param centring  Plain centring or U-centring.
/// @return          n x n, with rows and columns that sum to zero.
/// @throws Error    If the kernel breaks these conditions, or the result overflows its scalar type.
template <Matrix Kernel>
Dense<ScalarOf<Kernel>> centre(const Kernel& kernel, Centring centring = Centring::plain) {
    detail::check_square(kernel, "kernel");
    return detail::centre_kernel(*detail::view_symmetric(kernel), centring);
}

}  // namespace nonet
