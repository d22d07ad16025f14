#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignment/centring_weights.hpp>
#include <nonet/kernel/alignment/check_kernel.hpp>
#include <nonet/kernel/diffusion/view_symmetric.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet {
namespace detail {

/// The alignment from the Frobenius products and the column sums of the uncentred kernels.
template <Real Scalar>
Scalar compute_cka(const DenseView<Scalar>& first, const DenseView<Scalar>& second, Centring centring) {
    using Sum = Wide<Scalar>;
    const Sum first_factor = get_rescaling_factor(check_kernel(first, centring, "first"));
    const Sum second_factor = get_rescaling_factor(check_kernel(second, centring, "second"));
    const Index n = first.rows();
    check_argument(second.rows() == n, "second", "must have {} nodes, as first does, got {}", n,
                   second.rows());

    using ColumnPair = Eigen::Array<Sum, Eigen::Dynamic, 2>;
    using Products = Eigen::Array<Sum, 3, 1>;  // a'a, b'b and a'b.
    const auto compute_products = [](const ColumnPair& pair) {
        return Products(pair.col(0).square().sum(), pair.col(1).square().sum(),
                        (pair.col(0) * pair.col(1)).sum());
    };
    ColumnPair columns(n, 2);
    ColumnPair sums(n, 2);
    Products uncentred = Products::Zero();
    for (Index node = 0; node < n; ++node) {
        columns.col(0) = first_factor * first.col(node).template cast<Sum>();
        columns.col(1) = second_factor * second.col(node).template cast<Sum>();
        if (centring != Centring::plain) columns.row(node).setZero();
        sums.row(node) = columns.colwise().sum();
        uncentred += compute_products(columns);
    }
    const CentringWeights weights(centring, n);
    const Products centred =
        uncentred - static_cast<Sum>(weights.column) * compute_products(sums) -
        static_cast<Sum>(weights.row * n) * compute_products(sums.rowwise() - sums.colwise().mean());
    for (const int index : {0, 1})
        check_argument(centred[index] > zero_kernel_ratio * uncentred[index], index == 0 ? "first" : "second",
                       "must not be zero once centred, got at most {:g} of its uncentred squared norm",
                       zero_kernel_ratio);
    return static_cast<Scalar>(
        std::clamp<Sum>(centred[2] / std::sqrt(centred[0]) / std::sqrt(centred[1]), -1, 1));
}

}  // namespace detail

/// Centred kernel alignment: the cosine of the angle between two centred kernels.
///
/// @param first, second  n x n, symmetric and finite, each of any magnitude.
/// @param centring       Plain centring gives the usual CKA. It is near 1 even for the diffusion kernels
///                       of unrelated networks; U-centring gives those about 0.
/// @return               In [-1, 1].
/// @throws Error         If a kernel breaks these conditions or is zero once centred.
template <Matrix First, Matrix Second>
    requires std::same_as<ScalarOf<First>, ScalarOf<Second>>
ScalarOf<First> cka(const First& first, const Second& second, Centring centring = Centring::plain) {
    return detail::compute_cka(*detail::view_symmetric(first), *detail::view_symmetric(second), centring);
}

}  // namespace nonet
