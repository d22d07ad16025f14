#pragma once

#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/generate/random_graphs.hpp>

namespace nonet::gospel {

/// Options of `simulate_lineage`.
struct LineageOptions {
    Index nodes = 200;         ///< n.
    Index edges_per_node = 8;  ///< Half the mean degree; below n / 4.
    /// Each network's parent, which must precede it, or -1 for a root. By default a root, its two children,
    /// their four children, and an unrelated network.
    std::vector<Index> parents = {-1, 0, 0, 1, 1, 2, 2, -1};
    double rewired = 0.5;               ///< The fraction of its parent's edges that a child replaces.
    std::uint64_t seed = default_seed;  ///< Of all random draws.
};

/// Networks that descend from one another along a tree.
template <Real Scalar>
struct Lineage {
    std::vector<Sparse<Scalar>> networks = {};  ///< One for each of `options.parents`, with weights of 1.
    /// The true links, from parent to child. The weight is the fraction of edges that the child inherits.
    std::vector<Edge<Scalar>> edges = {};
};

/// Simulates descent with modification. A root is an Erdős–Rényi network; a child is its parent with a
/// fraction of the edges moved to random pairs of nodes. Siblings are alike, but only through their parent,
/// so the true links are the branches of the tree.
///
/// @throws Error  If an option is outside its range.
template <Real Scalar = double>
Lineage<Scalar> simulate_lineage(const LineageOptions& options = {}) {
    using nonet::detail::check_argument;
    const Index n = options.nodes;
    check_argument(options.edges_per_node >= 1 && options.edges_per_node < n / 4, "options.edges_per_node",
                   "must be at least 1 and below a quarter of the {} nodes, got {}", n,
                   options.edges_per_node);
    check_argument(options.rewired >= 0 && options.rewired <= 1, "options.rewired",
                   "must be in [0, 1], got {}", options.rewired);
    const Index edge_count = n * options.edges_per_node;
    const Index inherited_count = std::llround((1 - options.rewired) * static_cast<double>(edge_count));

    RandomStream random(options.seed);
    Lineage<Scalar> lineage;
    std::vector<std::vector<Edge<Scalar>>> edge_lists;
    for (const Index parent : options.parents) {
        const Index child = std::ssize(edge_lists);
        check_argument(parent >= -1 && parent < child, "options.parents",
                       "must be in [-1, {0}) at index {0}, got {1}", child, parent);
        std::vector<Edge<Scalar>> edges;
        if (parent >= 0) {
            edges = edge_lists[parent];
            random.shuffle(edges);
            edges.resize(inherited_count);
            lineage.edges.push_back({parent, child, static_cast<Scalar>(1 - options.rewired)});
        }
        std::set<Index> pairs;
        for (const Edge<Scalar>& edge : edges) pairs.insert(edge.source * n + edge.target);
        std::vector<Edge<Scalar>> candidates = erdos_renyi<Scalar>(n, edge_count, random);
        random.shuffle(candidates);
        for (const Edge<Scalar>& edge : candidates)
            if (std::ssize(edges) < edge_count && !pairs.contains(edge.source * n + edge.target))
                edges.push_back(edge);
        lineage.networks.push_back(adjacency_matrix(n, edges));
        edge_lists.push_back(std::move(edges));
    }
    return lineage;
}

}  // namespace nonet::gospel
