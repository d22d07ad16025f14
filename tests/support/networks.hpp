// Small networks that several tests use.
#pragma once

#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/generate/random_graphs.hpp>

namespace nonet::test {

/// An Erdős–Rényi graph with weights in (0, 1], multiples of 1/64, which are exact in every scalar type.
template <Real Scalar = double>
Sparse<Scalar> draw_weighted_network(Index node_count, Index edge_count, RandomStream& random) {
    std::vector<Edge<Scalar>> edges = erdos_renyi<Scalar>(node_count, edge_count, random);
    for (Edge<Scalar>& edge : edges) edge.weight = static_cast<Scalar>(random.below(64) + 1) / 64;
    return adjacency_matrix(node_count, edges);
}

/// Node 0 linked to every other node, with weight 1.
template <Real Scalar = double>
Sparse<Scalar> make_star_network(Index node_count) {
    std::vector<Edge<Scalar>> edges;
    for (Index leaf = 1; leaf < node_count; ++leaf) edges.push_back({0, leaf});
    return adjacency_matrix(node_count, edges);
}

}  // namespace nonet::test
