#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet {
namespace detail {

/// A uniform sample of distinct integers in [0, bound), ascending, by Floyd's algorithm.
///
/// The set is a hash table with linear probing and a monotone hash, so it needs no sort.
inline std::vector<Index> sample_sorted(Index bound, Index count, RandomStream& random) {
    const Index vacant = bound;
    std::vector<Index> slots(3 * count + 1, vacant);
    const double scale = 2 * static_cast<double>(count) / static_cast<double>(std::max<Index>(bound, 1));
    const auto try_insert = [&](Index value) {
        auto slot = static_cast<Index>(static_cast<double>(value) * scale);
        while (slots[slot] < value) ++slot;
        if (slots[slot] == value) return false;
        while (value != vacant) std::swap(value, slots[slot++]);
        return true;
    };
    for (Index max_value = bound - count; max_value < bound; ++max_value)
        if (!try_insert(random.below(max_value + 1))) try_insert(max_value);
    std::erase(slots, vacant);
    return slots;
}

}  // namespace detail

/// An Erdős–Rényi graph: uniform among those with this many nodes and edges.
///
/// @return Edges of weight 1 with source < target; `adjacency_matrix` converts them to a matrix.
template <Real Scalar = double>
std::vector<Edge<Scalar>> erdos_renyi(Index node_count, Index edge_count, RandomStream& random) {
    detail::check_node_count(node_count);
    const Index pair_count = detail::pair_count(node_count);
    detail::check_argument(edge_count >= 0 && edge_count <= pair_count, "edge_count",
                           "must be in [0, {}] for {} nodes, got {}", pair_count, node_count, edge_count);
    std::vector<Edge<Scalar>> edges;
    edges.reserve(edge_count);
    Index target = 1;
    for (const Index pair : detail::sample_sorted(pair_count, edge_count, random)) {
        while (pair >= detail::pair_count(target + 1)) ++target;
        edges.push_back({pair - detail::pair_count(target), target});
    }
    return edges;
}

/// A Barabási–Albert graph: starting from a star, each new node is joined to `edges_per_node` older ones,
/// drawn in proportion to their degree.
///
/// @return Edges of weight 1 whose source is the older node.
template <Real Scalar = double>
std::vector<Edge<Scalar>> barabasi_albert(Index node_count, Index edges_per_node, RandomStream& random) {
    detail::check_argument(edges_per_node >= 1 && edges_per_node < node_count, "edges_per_node",
                           "must be at least 1 and below the {} nodes, got {}", node_count, edges_per_node);
    std::vector<Edge<Scalar>> edges;
    edges.reserve(edges_per_node * (node_count - edges_per_node));
    for (Index leaf = 1; leaf <= edges_per_node; ++leaf) edges.push_back({0, leaf});
    std::vector<Index> sources;
    for (Index node = edges_per_node + 1; node < node_count; ++node) {
        sources.clear();
        while (std::ssize(sources) < edges_per_node) {
            // A uniform endpoint of a uniform edge is a node drawn in proportion to its degree.
            const Index endpoint = random.below(2 * std::ssize(edges));
            const Index source = endpoint % 2 == 0 ? edges[endpoint / 2].source : edges[endpoint / 2].target;
            if (!std::ranges::contains(sources, source)) sources.push_back(source);
        }
        std::ranges::sort(sources);
        for (const Index source : sources) edges.push_back({source, node});
    }
    return edges;
}

/// A Watts–Strogatz graph: a ring lattice in which each node is joined to the next `radius` nodes, and the
/// target of each edge is then replaced by a random node with probability `rewiring`.
///
/// @return node_count x radius edges of weight 1 with source < target.
template <Real Scalar = double>
std::vector<Edge<Scalar>> watts_strogatz(Index node_count, Index radius, double rewiring,
                                         RandomStream& random) {
    detail::check_argument(radius >= 1 && 2 * radius < node_count, "radius",
                           "must be at least 1 and below half of the {} nodes, got {}", node_count, radius);
    detail::check_argument(rewiring >= 0 && rewiring <= 1, "rewiring", "must be in [0, 1], got {}", rewiring);
    std::vector<Index> targets(node_count * radius);
    const auto get_targets = [&](Index node) { return std::span(targets).subspan(node * radius, radius); };
    const auto has_edge = [&](Index a, Index b) {
        return std::ranges::contains(get_targets(a), b) || std::ranges::contains(get_targets(b), a);
    };
    for (Index node = 0; node < node_count; ++node)
        for (Index step = 0; step < radius; ++step) get_targets(node)[step] = (node + step + 1) % node_count;

    std::vector<Index> degrees(node_count, 2 * radius);
    for (Index step = 0; step < radius; ++step) {
        for (Index node = 0; node < node_count; ++node) {
            if (random.uniform() >= rewiring || degrees[node] == node_count - 1) continue;
            Index target = node;
            while (target == node || has_edge(node, target)) target = random.below(node_count);
            --degrees[std::exchange(get_targets(node)[step], target)];
            ++degrees[target];
        }
    }

    std::vector<Edge<Scalar>> edges;
    edges.reserve(targets.size());
    for (Index node = 0; node < node_count; ++node)
        for (const Index target : get_targets(node))
            edges.push_back({std::min(node, target), std::max(node, target)});
    std::ranges::sort(edges, {},
                      [](const Edge<Scalar>& edge) { return std::pair(edge.source, edge.target); });
    return edges;
}

}  // namespace nonet
