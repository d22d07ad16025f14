#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <nonet/generative/space.hpp>
#include <nonet/graph/bit_matrix.hpp>

namespace nonet::generative {
namespace detail {
template <Real Weight>
class EdgeSampler;
}

/// The state of a network during growth, which a rule reads. Every count takes constant time.
class GrowingNetwork {
public:
    /// A node's index; it can hold `max_node_count`.
    using Node = std::uint16_t;

    /// No edges, on at most `max_node_count` nodes.
    explicit GrowingNetwork(Index node_count)
        : adjacency_(node_count, node_count),
          neighbours_(node_count),
          triangle_counts_(node_count),
          common_counts_(detail::pair_count(node_count)) {
        for (auto& list : neighbours_) list.reserve(32);
    }

    /// The number of nodes.
    [[nodiscard]] Index nodes() const { return std::ssize(neighbours_); }

    /// The number of a node's neighbours.
    [[nodiscard]] Index degree(Index node) const { return std::ssize(neighbours_[node]); }

    /// A node's neighbours, in insertion order.
    [[nodiscard]] std::span<const Node> neighbours(Index node) const { return neighbours_[node]; }

    /// True if two nodes are adjacent.
    [[nodiscard]] bool linked(Index a, Index b) const { return adjacency_.test(a, b); }

    /// The number of nodes adjacent to both of two different nodes.
    [[nodiscard]] Index common_neighbours(Index a, Index b) const {
        return common_counts_[detail::pair_index(a, b)];
    }

    /// The fraction of a node's pairs of neighbours that are adjacent; 0 below degree 2.
    [[nodiscard]] double clustering(Index node) const {
        const Index pairs = detail::pair_count(degree(node));
        return static_cast<double>(triangle_counts_[node]) / static_cast<double>(std::max<Index>(pairs, 1));
    }

    /// Adds an edge between two different nodes that are not adjacent.
    void add_edge(Index a, Index b) {
        adjacency_.for_each_common(a, b, [&](Index other) { ++triangle_counts_[other]; });
        triangle_counts_[a] += common_neighbours(a, b);
        triangle_counts_[b] += common_neighbours(a, b);
        add_edge_without_triangles(a, b, [](Index, Index, Index, Index) {});
    }

    /// Calls visit(node) for each node that is adjacent to both a and b.
    template <std::invocable<Index> Visit>
    void for_each_common_neighbour(Index a, Index b, Visit visit) const {
        adjacency_.for_each_common(a, b, visit);
    }

private:
    template <Real Weight>
    friend class detail::EdgeSampler;

    /// An `add_edge` that does not update `clustering`. It calls visit(node, other, `pair_index`, common
    /// neighbours) for each pair that gains a common neighbour.
    template <std::invocable<Index, Index, Index, Index> Visit>
    void add_edge_without_triangles(Index a, Index b, Visit visit) {
        for (const auto& [node, common] : {std::pair(a, b), std::pair(b, a)}) {
            for (const Index other : neighbours_[common]) {
                const Index pair = detail::pair_index(node, other);
                visit(node, other, pair, ++common_counts_[pair]);
            }
        }
        adjacency_.set(a, b);
        adjacency_.set(b, a);
        neighbours_[a].push_back(static_cast<Node>(b));
        neighbours_[b].push_back(static_cast<Node>(a));
    }

    nonet::detail::BitMatrix adjacency_;
    std::vector<std::vector<Node>> neighbours_;
    std::vector<Index> triangle_counts_;        // By node.
    std::vector<std::uint16_t> common_counts_;  // By `pair_index`.
};

}  // namespace nonet::generative
