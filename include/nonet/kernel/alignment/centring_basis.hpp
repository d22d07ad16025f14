#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/kernel/diffusion/network.hpp>

namespace nonet::detail {

inline constexpr Index basis_size = 6;

/// Q, by rows: the vectors on which each column of a kernel is regressed. Each is zero or has unit norm, and
/// they are orthogonal.
template <Real Sum>
using CentringBasis = std::vector<std::array<Sum, basis_size>>;

/// The constant vector alone.
template <Real Sum>
CentringBasis<Sum> make_constant_basis(Index node_count) {
    return CentringBasis<Sum>(node_count, {1 / std::sqrt(static_cast<Sum>(node_count))});
}

/// Gram-Schmidt with reorthogonalisation. It zeroes a vector whose residual is below 1e-6 of the first's
/// norm.
template <Real Sum>
void orthonormalise_basis(CentringBasis<Sum>& basis) {
    const auto compute_dot = [&](Index i, Index j) {
        Sum sum = 0;
        for (const auto& row : basis) sum += row[i] * row[j];
        return sum;
    };
    const Sum min_norm = Sum{1e-6} * std::sqrt(compute_dot(0, 0));
    for (Index j = 0; j < basis_size; ++j) {
        for (Index step = 0; step < 2 * j; ++step) {
            const Index i = step % j;
            const Sum projection = compute_dot(i, j);
            for (auto& row : basis) row[j] -= projection * row[i];
        }
        const Sum norm = std::sqrt(compute_dot(j, j));
        for (auto& row : basis) row[j] = norm > min_norm ? row[j] / norm : 0;
    }
}

/// The number of basis vectors. The more edges a network has, the smaller the misfit that would show as an
/// alignment; and the fewer nodes, the more of their own pattern each vector removes.
inline Index select_basis_size(const NetworkSummary& network) {
    const Index edge_count = network.nonzero_count / 2;
    const Index node_count = network.non_isolated_count;
    if (edge_count >= 2000) return basis_size;
    const bool is_dense = node_count >= 12 && 2 * edge_count >= pair_count(node_count);
    return edge_count >= 250 || is_dense ? 4 : 2;
}

/// Smooth functions of t = degree / mean degree that vanish on isolated nodes: 1{t > 0}, and 1 - exp(-t / c)
/// for the first few of c = 4, 1, 16, 2, 8.
///
/// @param order  The node of each row.
template <Real Sum>
CentringBasis<Sum> make_degree_basis(const NetworkSummary& network, std::span<const Index> order) {
    constexpr std::array<double, basis_size - 1> decay_lengths = {4, 1, 16, 2, 8};
    const Index size = select_basis_size(network);
    CentringBasis<Sum> basis(order.size());
    for (Index row = 0; row < std::ssize(order); ++row) {
        const double degree = network.degrees[order[row]];
        if (degree == 0) continue;
        basis[row][0] = 1;
        for (Index j = 1; j < size; ++j)
            basis[row][j] = -std::expm1(-degree / network.mean_degree / decay_lengths[j - 1]);
    }
    orthonormalise_basis(basis);
    return basis;
}

}  // namespace nonet::detail
