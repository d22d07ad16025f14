#pragma once

#include <concepts>
#include <limits>
#include <ranges>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet {

/// A weighted edge between two nodes.
template <Real Scalar>
struct Edge {
    Index source = 0;   ///< The index of one endpoint.
    Index target = 0;   ///< The index of the other.
    Scalar weight = 1;  ///< The edge's weight.

    /// True if all fields are equal.
    friend bool operator==(const Edge&, const Edge&) = default;
};

/// The type of the weights in a range of edges.
template <std::ranges::input_range R>
using EdgeScalarOf = decltype(std::ranges::range_value_t<R>::weight);

/// Any range of `Edge`: a container, a span or a lazy view.
template <class R>
concept EdgeRange =
    std::ranges::input_range<R> && std::same_as<std::ranges::range_value_t<R>, Edge<EdgeScalarOf<R>>>;

namespace detail {

/// Throws unless 32-bit indices can number the nodes.
inline void check_node_count(Index node_count) {
    check_argument(node_count >= 0 && node_count < std::numeric_limits<int>::max(), "node_count",
                   "must be in [0, 2^31 - 1), got {}", node_count);
}

template <Real Scalar>
void check_endpoints(const Edge<Scalar>& edge, Index node_count) {
    check_argument(
        edge.source >= 0 && edge.source < node_count && edge.target >= 0 && edge.target < node_count, "edges",
        "must have endpoints in [0, {}), got ({}, {})", node_count, edge.source, edge.target);
}

/// The square matrix of the given entries. Duplicates are summed in order.
template <Real Scalar>
Sparse<Scalar> assemble_sparse(Index size, const std::vector<Eigen::Triplet<Scalar>>& entries) {
    check_argument(std::ssize(entries) <= std::numeric_limits<int>::max(), {},
                   "a sparse matrix holds fewer than 2^31 entries, got {}", entries.size());
    Sparse<Scalar> matrix(size, size);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

}  // namespace detail

/// The symmetric adjacency matrix of undirected edges, each listed once.
///
/// @param node_count  n.
/// @param edges       Self-loops are ignored, and the weights of a repeated pair are summed.
/// @return            n x n.
/// @throws Error      If an endpoint is not in [0, n).
template <EdgeRange Edges>
Sparse<EdgeScalarOf<Edges>> adjacency_matrix(Index node_count, Edges&& edges) {
    using Scalar = EdgeScalarOf<Edges>;
    detail::check_node_count(node_count);
    std::vector<Eigen::Triplet<Scalar>> entries;
    if constexpr (std::ranges::sized_range<Edges>) entries.reserve(2 * std::ranges::size(edges));
    for (const Edge<Scalar>& edge : edges) {
        detail::check_endpoints(edge, node_count);
        if (edge.source == edge.target) continue;
        entries.emplace_back(static_cast<int>(edge.source), static_cast<int>(edge.target), edge.weight);
        entries.emplace_back(static_cast<int>(edge.target), static_cast<int>(edge.source), edge.weight);
    }
    return detail::assemble_sparse(node_count, entries);
}

/// The same for a braced list: `adjacency_matrix<double>(3, {{0, 1}, {1, 2}})`.
template <Real Scalar>
Sparse<Scalar> adjacency_matrix(Index node_count, const std::vector<Edge<Scalar>>& edges) {
    return adjacency_matrix(node_count, std::ranges::subrange(edges));
}

}  // namespace nonet
