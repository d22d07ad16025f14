// The nodes within a radius of each node.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/random.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/enrichment/member_set.hpp>
#include <nonet/graph/enrichment/metric_space.hpp>
#include <nonet/graph/enrichment/neighbourhood_options.hpp>

namespace nonet {

/// The nodes within a radius of each node. If a is in b's neighbourhood, then b is in a's.
struct Neighbourhoods {
    Distance distance = Distance::hops;              ///< The one used; never `automatic`.
    EdgeLength edge_length = EdgeLength::automatic;  ///< The one used, for `Distance::path`.
    double radius = 0;                               ///< The one used.
    std::vector<MemberSet> members = {};             ///< One for each node.
    std::vector<std::string> names = {};             ///< One for each node.
    NeighbourhoodOptions options = {};               ///< The options used, without their execution.

    /// The number of nodes.
    [[nodiscard]] Index node_count() const { return std::ssize(members); }

    /// A node's neighbourhood: itself, then the others in no particular order.
    [[nodiscard]] const MemberSet& operator[](Index node) const { return members[node]; }

    /// The mean number of nodes in a neighbourhood.
    [[nodiscard]] double mean_size() const {
        Index total = 0;
        for (const MemberSet& set : members) total += set.count;
        return static_cast<double>(total) / static_cast<double>(node_count());
    }

    /// The population standard deviation of that number.
    [[nodiscard]] double size_deviation() const {
        const double mean = mean_size();
        double square_sum = 0;
        for (const MemberSet& set : members) square_sum += std::pow(static_cast<double>(set.count) - mean, 2);
        return std::sqrt(square_sum / static_cast<double>(node_count()));
    }
};

namespace detail {

/// Source nodes per task. Each task allocates O(n) workspace, so their number is bounded.
inline Index get_source_batch_size(Index node_count) {
    return std::max<Index>(32, node_count / 512);
}

/// The smallest radius that covers a percentage of all pairs, or else the largest finite distance.
///
/// Only the shortest distances are stored. The sources are searched in rounds of growing size, each bounded
/// by the radius that the earlier rounds give.
template <Real Scalar>
Scalar find_percentile_radius(const MetricSpace<Scalar>& space, double percentile,
                              const Execution& execution) {
    const Index node_count = space.node_count();
    // Each pair is found from both of its nodes.
    const Index rank = 2 * static_cast<Index>(std::ceil(static_cast<double>(pair_count(node_count)) *
                                                        percentile / 100 * (1 - 1e-14)));
    const Index batch_size = get_source_batch_size(node_count);
    check_memory(execution, 3.0 * sizeof(Scalar) * static_cast<double>(rank), "finding the radius");

    std::vector<Scalar> shortest;
    Scalar radius = std::numeric_limits<Scalar>::max();
    const auto truncate_to_rank = [&] {
        std::ranges::nth_element(shortest, shortest.begin() + rank - 1);
        shortest.resize(rank);
        radius = shortest.back();
    };
    const auto get_fraction = [&](Index count) {
        return static_cast<double>(count) / static_cast<double>(node_count);
    };
    const std::vector<Index> sources =
        RandomStream().permutation(node_count);  // The order affects only speed.
    for (Index first = 0; first < node_count && radius > 0;) {
        const IndexRange round{first, std::min(node_count, first + std::max(batch_size, first / 2))};
        const Scalar bound = std::nextafter(radius, Scalar{0});
        parallel_for(
            slice_progress(execution, get_fraction(round.first), get_fraction(round.last)), "radius",
            ceil_div(round.size(), batch_size),
            [&](Index task) {
                typename MetricSpace<Scalar>::Search search(space);
                std::vector<Scalar> distances;
                const IndexRange batch = round.get_chunk(task, batch_size);
                for (Index i = batch.first; i < batch.last; ++i)
                    for (const int node : search.find_ball(static_cast<int>(sources[i]), bound).subspan(1))
                        distances.push_back(search.distance(node));
                return distances;
            },
            [&](Index, const std::vector<Scalar>& distances) {
                shortest.append_range(distances);
                if (std::ssize(shortest) > 2 * rank) truncate_to_rank();
            });
        if (rank > 0 && std::ssize(shortest) >= rank) truncate_to_rank();
        first = round.last;
    }
    return shortest.empty() ? 0 : std::ranges::max(shortest);
}

/// Validates the input and resolves `automatic`. Returns no members yet, and the minimum radius if none is
/// set.
template <Real Scalar>
Neighbourhoods resolve_neighbourhood_options(const Sparse<Scalar>& adjacency,
                                             const Dense<Scalar>& coordinates,
                                             const NeighbourhoodOptions& options) {
    check_argument(adjacency.cols() > 0, "adjacency", "must have at least one node, got 0");
    const bool has_coordinates = coordinates.size() > 0;
    check_argument(!has_coordinates || coordinates.rows() == adjacency.cols(), "coordinates",
                   "must have a row for each of {} nodes, got {}", adjacency.cols(), coordinates.rows());
    check_finite(coordinates, "coordinates");
    const Scalar max_weight = get_max_weight(adjacency);
    const bool is_weighted = (adjacency.coeffs() != max_weight).any();
    const bool is_relative = !options.absolute_weights && !options.radius;
    const bool has_edge_length = options.edge_length != EdgeLength::automatic;

    Neighbourhoods result{.distance = options.distance,
                          .edge_length = options.edge_length,
                          .names = complete_names(options.names, adjacency.cols(), "node"),
                          .options = strip_execution(options)};
    if (result.distance == Distance::automatic)
        result.distance = has_coordinates || is_weighted || has_edge_length ? Distance::path : Distance::hops;
    check_argument(result.distance == Distance::path || !has_edge_length, "options.edge_length",
                   "applies only if options.distance is 'path'");
    if (result.distance == Distance::path && !has_edge_length)
        result.edge_length = has_coordinates                  ? EdgeLength::line
                             : is_relative                    ? EdgeLength::relative
                             : is_weighted && max_weight <= 1 ? EdgeLength::log
                                                              : EdgeLength::inverse;
    check_argument(
        has_coordinates || (result.distance != Distance::line && result.edge_length != EdgeLength::line),
        "coordinates", "must be given if the distance or the edge length is 'line'");
    check_argument(result.edge_length != EdgeLength::log || max_weight <= 1, "options.edge_length",
                   "'log' requires weights of at most 1, got {:g}", max_weight);
    check_argument(options.radius_percentile > 0 && options.radius_percentile <= 100,
                   "options.radius_percentile", "must be in (0, 100], got {}", options.radius_percentile);
    const bool counts_hops = result.distance == Distance::hops;
    const double min_radius = counts_hops ? 1 : 0;
    result.radius = options.radius.value_or(min_radius);
    check_argument(std::isfinite(result.radius) && result.radius >= min_radius, "options.radius",
                   "must be finite and at least {}, got {}", counts_hops ? "1 hop" : "0", result.radius);
    return result;
}

template <Real Scalar>
Neighbourhoods find_neighbourhoods(const Sparse<Scalar>& adjacency, const Dense<Scalar>& coordinates,
                                   const NeighbourhoodOptions& options) {
    Neighbourhoods result = resolve_neighbourhood_options(adjacency, coordinates, options);
    const MetricSpace<Scalar> space(adjacency, coordinates, result.distance, result.edge_length);
    const double radius_fraction = options.radius ? 0 : 0.75;  // Of the run time.
    if (!options.radius)
        result.radius = std::max(
            result.radius, find_percentile_radius(space, options.radius_percentile,
                                                  slice_progress(options.execution, 0, radius_fraction)));

    // A path's length is summed in the opposite order from its other end; the tolerance keeps the symmetry.
    // Relative lengths must also stay tied when the weights are rescaled in single precision.
    const Scalar bound = result.radius * (1 + (result.edge_length == EdgeLength::relative ? 1e-6 : 1e-12));
    const IndexRange nodes{0, space.node_count()};
    const Index batch_size = get_source_batch_size(nodes.size());
    std::size_t byte_count = 0;
    std::size_t checked_byte_count = 0;
    parallel_for(
        slice_progress(options.execution, radius_fraction, 1), "neighbourhoods",
        ceil_div(nodes.size(), batch_size),
        [&](Index task) {
            typename MetricSpace<Scalar>::Search search(space);
            std::vector<MemberSet> batch;
            const IndexRange sources = nodes.get_chunk(task, batch_size);
            for (Index source = sources.first; source < sources.last; ++source)
                batch.push_back(
                    make_member_set(search.find_ball(static_cast<int>(source), bound), nodes.size()));
            return batch;
        },
        [&](Index, std::vector<MemberSet> batch) {
            for (MemberSet& set : batch) {
                byte_count += std::span(set.list).size_bytes() + std::span(set.bitmap).size_bytes();
                result.members.push_back(std::move(set));
            }
            if (byte_count <= checked_byte_count) return;
            checked_byte_count =
                byte_count + byte_count / 2;  // The check queries the system, so it runs rarely.
            check_memory(options.execution, static_cast<double>(checked_byte_count),
                         "a subset of the neighbourhoods at this radius");
        });
    return result;
}

NONET_PRECOMPILE(Neighbourhoods find_neighbourhoods<double>(const Sparse<double>&, const Dense<double>&,
                                                            const NeighbourhoodOptions&))

/// Throws at the first negative weight, naming its nodes.
template <Matrix Adjacency>
void check_named_edges(const Adjacency& adjacency, const std::vector<std::string>& names) {
    for_each_nonzero(adjacency, [&](Index row, Index column, ScalarOf<Adjacency> weight) {
        if (weight < 0 && row != column)
            throw_error("adjacency",
                        "must have no negative weight, but the edge between {} and {} has weight {:g}",
                        format_label(names, std::min(row, column)),
                        format_label(names, std::max(row, column)), weight);
    });
}

}  // namespace detail

/// Every node's neighbourhood, for `enrichment`. Distances are computed in double. Searches stop at the
/// radius, so time and memory follow the neighbourhoods' total size; no n x n matrix of distances is formed.
///
/// @param adjacency    n x n, symmetric, finite and non-negative; the diagonal is ignored.
/// @param coordinates  n x d, finite; or empty.
/// @param options      The distance and the radius.
/// @throws Error       If an argument breaks these conditions, or the result does not fit in memory.
template <Matrix Adjacency, Matrix Coordinates>
Neighbourhoods neighbourhoods(const Adjacency& adjacency, const Coordinates& coordinates,
                              const NeighbourhoodOptions& options = {}) {
    if (!options.names.empty()) detail::check_named_edges(adjacency, options.names);
    return detail::find_neighbourhoods<double>(sparse_adjacency(adjacency).template cast<double>(),
                                               coordinates.template cast<double>(), options);
}

/// The same, for a network without coordinates.
template <Matrix Adjacency>
Neighbourhoods neighbourhoods(const Adjacency& adjacency, const NeighbourhoodOptions& options = {}) {
    return neighbourhoods(adjacency, Dense<double>(), options);
}

}  // namespace nonet
