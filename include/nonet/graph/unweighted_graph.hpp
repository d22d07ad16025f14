#pragma once

#include <concepts>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/bit_matrix.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet {

/// An undirected network without weights, as adjacency lists. Every metric converts a matrix to one, so
/// convert once if you need several metrics.
class UnweightedGraph {
public:
    /// No nodes.
    UnweightedGraph() = default;

    /// Each non-zero weight is an edge.
    ///
    /// @param adjacency  n x n, symmetric, finite and non-negative; the diagonal is ignored.
    /// @param name       The matrix's name in error messages.
    /// @throws Error     If the matrix breaks these conditions.
    template <Matrix Adjacency>
    UnweightedGraph(const Adjacency& adjacency, std::string_view name = "adjacency") {
        const auto checked = sparse_adjacency(adjacency, name);
        offsets_.assign(checked.outerIndexPtr(), checked.outerIndexPtr() + checked.outerSize() + 1);
        neighbours_.assign(checked.innerIndexPtr(), checked.innerIndexPtr() + checked.nonZeros());
        build_bit_matrix();
    }

    /// From edges in any order. Weights, self-loops and duplicates are ignored.
    ///
    /// @throws Error  If an endpoint is not in [0, node_count).
    template <EdgeRange Edges>
    UnweightedGraph(Index node_count, Edges&& edges) {
        using Scalar = EdgeScalarOf<Edges>;
        if constexpr (std::convertible_to<Edges&, std::span<const Edge<Scalar>>>)
            assign_edges<Scalar>(node_count, edges);
        else
            assign_edges<Scalar>(node_count, std::ranges::to<std::vector>(edges));
        erase_loops_and_duplicates();
        build_bit_matrix();
    }

    /// The number of nodes.
    [[nodiscard]] Index nodes() const { return std::ssize(offsets_) - 1; }

    /// The number of edges.
    [[nodiscard]] Index edges() const { return std::ssize(neighbours_) / 2; }

    /// The number of a node's neighbours.
    [[nodiscard]] Index degree(Index node) const { return offsets_[node + 1] - offsets_[node]; }

    /// A node's neighbours, in no particular order.
    [[nodiscard]] std::span<const std::int32_t> neighbours(Index node) const {
        return {neighbours_.data() + offsets_[node], neighbours_.data() + offsets_[node + 1]};
    }

    /// Calls visit(source, target) once for each edge, with source < target.
    template <std::invocable<Index, Index> Visit>
    void for_each_edge(Visit visit) const {
        for (Index source = 0; source < nodes(); ++source)
            for (const Index target : neighbours(source))
                if (source < target) visit(source, target);
    }

    /// Internal: the adjacency matrix as bits. It is empty unless a row has fewer words than the mean degree,
    /// and is therefore faster to intersect than an adjacency list.
    [[nodiscard]] const detail::BitMatrix& bit_matrix() const { return bit_matrix_; }

private:
    /// A counting sort of both directions of each edge.
    template <Real Scalar>
    void assign_edges(Index node_count, std::span<const Edge<Scalar>> edges) {
        detail::check_node_count(node_count);
        offsets_.assign(node_count + 1, 0);
        for (const Edge<Scalar>& edge : edges) {
            detail::check_endpoints(edge, node_count);
            ++offsets_[edge.source];
            ++offsets_[edge.target];
        }
        std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
        neighbours_.resize(2 * edges.size());
        for (const auto& [source, target, weight] : edges) {
            neighbours_[--offsets_[source]] = static_cast<std::int32_t>(target);
            neighbours_[--offsets_[target]] = static_cast<std::int32_t>(source);
        }
    }

    void erase_loops_and_duplicates() {
        std::vector<Index> last_seen_from(nodes(), -1);
        Index kept_count = 0;
        for (Index node = 0; node < nodes(); ++node) {
            const auto candidates = neighbours(node);
            offsets_[node] = kept_count;
            last_seen_from[node] = node;
            for (const std::int32_t neighbour : candidates) {
                if (last_seen_from[neighbour] != node) neighbours_[kept_count++] = neighbour;
                last_seen_from[neighbour] = node;
            }
        }
        offsets_.back() = kept_count;
        neighbours_.resize(kept_count);
    }

    void build_bit_matrix() {
        if (detail::ceil_div(nodes(), 64) * nodes() > 2 * edges()) return;
        bit_matrix_ = {nodes(), nodes()};
        for (Index node = 0; node < nodes(); ++node)
            for (const Index neighbour : neighbours(node)) bit_matrix_.set(node, neighbour);
    }

    std::vector<Index> offsets_ = {0};
    std::vector<std::int32_t> neighbours_;
    detail::BitMatrix bit_matrix_;
};

/// The argument of a metric: an `UnweightedGraph`, or an adjacency matrix of any scalar and storage type.
template <class T>
concept GraphLike = Matrix<T> || std::convertible_to<const T&, const UnweightedGraph&>;

}  // namespace nonet
