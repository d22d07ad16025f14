// Reference networks from an ontology or from positions, and a network's agreement with one.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/build/subnetwork.hpp>
#include <nonet/graph/compare/comparison.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/enrichment/metric_space.hpp>

namespace nonet {

/// Links the terms that are within a number of steps of one another in an ontology.
///
/// @param ontology  t x t, symmetric: an edge joins a term and its parent.
/// @param terms     k term indices, such as those of the tissues studied. A term may be repeated.
/// @param steps     The maximum path length of a link, at least 1.
/// @return          k x k, with 1 for a link.
/// @throws Error    If an argument breaks these conditions.
template <Matrix Ontology>
Sparse<double> ontology_reference(const Ontology& ontology, const std::vector<Index>& terms,
                                  Index steps = 3) {
    detail::check_argument(steps >= 1, "steps", "must be at least 1, got {}", steps);
    const Sparse<double> graph = sparse_adjacency(ontology, "ontology").template cast<double>();
    const detail::MetricSpace<double> space(graph, {}, Distance::hops, EdgeLength::weight);
    detail::MetricSpace<double>::Search search(space);
    std::vector<std::vector<Index>> occurrences(graph.cols());  // Of each term, in terms[0, j).
    std::vector<Edge<double>> links;
    for (Index j = 0; j < std::ssize(terms); ++j) {
        detail::check_argument(terms[j] >= 0 && terms[j] < graph.cols(), "terms",
                               "must be in [0, {}), got {}", graph.cols(), terms[j]);
        for (const int term : search.find_ball(static_cast<int>(terms[j]), static_cast<double>(steps)))
            for (const Index i : occurrences[term]) links.push_back({i, j});
        occurrences[terms[j]].push_back(j);
    }
    return adjacency_matrix(std::ssize(terms), links);
}

/// Links the points whose Euclidean distance is below a percentile of all pairwise distances.
///
/// @param positions   k x d, finite.
/// @param percentile  In [0, 100]; interpolated linearly between distances, as in R and NumPy.
/// @return            k x k, with 1 for a link.
/// @throws Error      If an argument breaks these conditions.
template <DenseMatrix Positions>
Sparse<double> position_reference(const Positions& positions, double percentile = 35) {
    detail::check_argument(percentile >= 0 && percentile <= 100, "percentile", "must be in [0, 100], got {}",
                           percentile);
    const Dense<double>& points = positions.template cast<double>();
    detail::check_finite(points, "positions");
    const Index point_count = points.rows();
    if (point_count < 2) return {point_count, point_count};
    // Each pair takes two doubles, and each link an edge and two sparse entries.
    detail::check_memory({},
                         (16 + 48 * percentile / 100) * static_cast<double>(detail::pair_count(point_count)),
                         "the reference");

    std::vector<double> distances;  // The upper triangle, by columns.
    distances.reserve(detail::pair_count(point_count));
    for (Index j = 1; j < point_count; ++j) {
        for (Index i = 0; i < j; ++i) {
            double square = 0;
            for (Index axis = 0; axis < points.cols(); ++axis)
                square += std::pow(points(i, axis) - points(j, axis), 2);
            distances.push_back(std::sqrt(square));
        }
    }

    // A distance is below the interpolated percentile if and only if it is below the next order statistic.
    const double rank = percentile / 100 * static_cast<double>(distances.size() - 1);
    std::vector<double> partitioned = distances;
    const auto threshold = partitioned.begin() + static_cast<Index>(std::ceil(rank * (1 - 1e-14)));
    std::ranges::nth_element(partitioned, threshold);

    std::vector<Edge<double>> links;
    links.reserve(threshold - partitioned.begin());
    for (Index j = 1; j < point_count; ++j)
        for (Index i = 0; i < j; ++i)
            if (distances[detail::pair_count(j) + i] < *threshold) links.push_back({i, j});
    return adjacency_matrix(point_count, links);
}

/// Two networks on their shared nodes.
struct LinkConsistency {
    std::vector<std::string> names = {};  ///< The k shared nodes, in the found network's order.
    Sparse<double> found = {};            ///< k x k.
    Sparse<double> reference = {};        ///< k x k.
    Confusion counts = {};                ///< Provides `consistency()` and `mcc()`.
};

namespace detail {

template <Matrix M>
Sparse<double> extract_links(const M& network, const std::vector<Index>& nodes) {
    if constexpr (SparseMatrix<M>)
        return subnetwork(network, nodes).template cast<double>();
    else
        return subnetwork(network, nodes).template cast<double>().sparseView();
}

}  // namespace detail

/// Compares a network with a reference on their shared nodes, which are matched by name.
///
/// @param found, reference              Square; any non-zero entry is a link.
/// @param found_names, reference_names  One per node.
/// @throws Error  If the sizes differ, a shared name is repeated, or fewer than two nodes are shared.
template <Matrix Found, Matrix Reference>
LinkConsistency link_consistency(const Found& found, const std::vector<std::string>& found_names,
                                 const Reference& reference,
                                 const std::vector<std::string>& reference_names) {
    using detail::check_argument;
    check_argument(std::ssize(found_names) == found.rows(), "found_names",
                   "must have {} elements, one per node, got {}", found.rows(), found_names.size());
    check_argument(std::ssize(reference_names) == reference.rows(), "reference_names",
                   "must have {} elements, one per node, got {}", reference.rows(), reference_names.size());
    std::unordered_map<std::string_view, Index> reference_indices(reference_names.size());
    for (const std::string& name : reference_names)
        check_argument(reference_indices.emplace(name, std::ssize(reference_indices)).second,
                       "reference_names", "must be distinct, but '{}' occurs twice", name);

    LinkConsistency result;
    std::vector<Index> found_nodes;
    std::vector<Index> reference_nodes;
    for (Index node = 0; node < found.rows(); ++node) {
        const auto match = reference_indices.find(found_names[node]);
        if (match == reference_indices.end()) continue;
        result.names.push_back(found_names[node]);
        found_nodes.push_back(node);
        reference_nodes.push_back(match->second);
    }
    check_argument(found_nodes.size() >= 2, "reference_names",
                   "must share at least 2 names with found_names, but shares {}", found_nodes.size());
    result.found = detail::extract_links(found, found_nodes);
    result.reference = detail::extract_links(reference, reference_nodes);
    result.counts = confusion(result.found, result.reference);
    return result;
}

}  // namespace nonet
