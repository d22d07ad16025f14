#pragma once

#include <algorithm>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet::labnet {

/// Simulated expression and the network that generated it.
template <Real Scalar>
struct Simulation {
    Dense<Scalar> expression = {};  ///< Samples x genes.
    Sparse<double> truth = {};      ///< Genes x genes: entry (k, j) is the signed strength of k -> j.
    Dense<double> factors = {};     ///< Samples x the hidden factors that were added.
};

/// Directed edges as a genes x genes matrix, such as the truth that `evaluate` takes. The weights of
/// repeated edges are summed.
///
/// @throws Error  If a source or a target is not in [0, gene_count).
template <Real Scalar = double>
Sparse<Scalar> arrow_matrix(Index gene_count, const std::vector<Edge<Scalar>>& edges) {
    std::vector<Eigen::Triplet<Scalar>> entries;
    entries.reserve(edges.size());
    for (const auto& [source, target, weight] : edges) {
        nonet::detail::check_argument(std::min(source, target) >= 0 && std::max(source, target) < gene_count,
                                      "edges", "must join indices in [0, {}), got ({}, {})", gene_count,
                                      source, target);
        entries.emplace_back(static_cast<int>(source), static_cast<int>(target), weight);
    }
    Sparse<Scalar> matrix(gene_count, gene_count);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

}  // namespace nonet::labnet
