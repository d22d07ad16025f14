#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/list.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/generative/growth/model.hpp>
#include <nonet/generative/result.hpp>
#include <nonet/graph/build/binarise.hpp>
#include <nonet/graph/metrics/network_metrics.hpp>

namespace nonet::generative {

/// Options of `phenotype` and `binarise_subjects`.
struct PhenotypeOptions {
    bool absolute = false;  ///< Keep the edges of largest magnitude, not of largest signed weight.
    std::vector<std::string> names = {};  ///< The subjects' names, for error messages.
    std::uint64_t seed = default_seed;    ///< Of tie-breaking, and of the baseline of small-worldness.
    Execution execution = {};             ///< Threads and progress.
};

namespace detail {

/// Each subject's edges, strongest first, so that a prefix is the subject at any lower density.
struct RankedEdges {
    Index node_count = 0;
    /// An edge's weight is its rank among the distinct weights, which is exact for any scalar type.
    std::vector<std::vector<Edge<double>>> subjects = {};

    [[nodiscard]] UnweightedGraph make_graph(Index subject, double density) const {
        return {node_count, std::span(subjects[subject]).first(edges_at_density(node_count, density))};
    }

    [[nodiscard]] std::vector<UnweightedGraph> make_graphs(double density) const {
        std::vector<UnweightedGraph> graphs;
        graphs.reserve(subjects.size());
        for (Index subject = 0; subject < std::ssize(subjects); ++subject)
            graphs.push_back(make_graph(subject, density));
        return graphs;
    }

    /// True if over a tenth of a subject's edges at a density are tied with an edge that is dropped.
    [[nodiscard]] bool has_many_ties(Index subject, double density) const {
        const std::vector<Edge<double>>& edges = subjects[subject];
        const Index kept_count = edges_at_density(node_count, density);
        return kept_count > 0 && kept_count < std::ssize(edges) &&
               edges[kept_count - 1 - kept_count / 10].weight == edges[kept_count].weight;
    }
};

/// Ranks the edges that each subject has at a density. It is the only step that depends on the matrix type.
template <Matrix Network>
RankedEdges rank_edges(const nonet::detail::IndexedList<Network>& networks, double density,
                       const PhenotypeOptions& options) {
    using nonet::detail::format_label;
    check_argument(!networks.empty(), "networks", "must not be empty");
    RankedEdges ranked{networks[0].rows()};
    const Index edge_count = edges_at_density(ranked.node_count, density);
    // One more edge shows whether the last were tied.
    const double extended_density = std::min(
        1.0, static_cast<double>(edge_count + 1) / static_cast<double>(pair_count(ranked.node_count)));
    for (Index subject = 0; subject < std::ssize(networks); ++subject) {
        const std::string location = "subject " + format_label(options.names, subject);
        const std::string argument = std::format("networks[{}]", subject);
        if (networks[subject].rows() != ranked.node_count)
            throw_error_at(location, argument, "must have the {} nodes of subject {}, got {}",
                           ranked.node_count, format_label(options.names, 0), networks[subject].rows());
        const auto edges = strongest_edges(networks[subject], {.density = extended_density,
                                                               .absolute = options.absolute,
                                                               .name = location,
                                                               .seed = options.seed});
        if (std::ssize(edges) < edge_count)
            throw_error_at(location, argument,
                           "must have at least {} edges for density {}, got {}; use lower densities",
                           edge_count, density, edges.size());
        std::vector<Edge<double>>& stored = ranked.subjects.emplace_back();
        stored.reserve(edges.size());
        double rank = 0;
        for (std::size_t index = 0; index < edges.size(); ++index) {
            if (index > 0 && edges[index].weight != edges[index - 1].weight) ++rank;
            stored.push_back({edges[index].source, edges[index].target, rank});
        }
    }
    return ranked;
}

/// The baseline of small-worldness at a density.
NONET_LAZY RandomBaseline compute_baseline(Index node_count, double density, std::uint64_t seed,
                                           const Execution& execution) {
    return random_baseline(node_count, edges_at_density(node_count, density),
                           {.seed = seed, .execution = execution});
}

/// Networks x `metric_names`, of the graphs that make_graph(index) returns, rounded to `Scalar`.
template <Real Scalar, std::invocable<Index> MakeGraph>
Dense<Scalar> tabulate_metrics(Index count, const RandomBaseline& baseline, const Execution& execution,
                               std::string_view stage, MakeGraph make_graph) {
    constexpr Index batch_size = 4;
    const auto measure_batch = [&](Index task) {
        const auto [first, last] = nonet::detail::IndexRange{0, count}.get_chunk(task, batch_size);
        std::vector<std::array<double, metric_count>> rows;
        for (Index index = first; index < last; ++index) {
            const NetworkMetrics metrics =
                network_metrics(make_graph(index), {.baseline = baseline, .execution = Execution::serial()});
            if (!metrics.warnings.empty()) throw_error("networks", "are too large: {}", metrics.warnings[0]);
            rows.push_back({static_cast<double>(metrics.max_degree), metrics.transitivity, metrics.efficiency,
                            metrics.degree_entropy, metrics.small_worldness, metrics.information_content});
        }
        return rows;
    };
    const auto rows = parallel_flat_map(execution, stage, ceil_div(count, batch_size), measure_batch);
    Dense<Scalar> table(count, metric_count);
    for (Index row = 0; row < count; ++row)
        for (Index metric = 0; metric < metric_count; ++metric)
            table(row, metric) = static_cast<Scalar>(rows[row][metric]);
    return table;
}

/// The metrics of one network grown at each point, to the baseline's number of edges.
template <Real Scalar>
Dense<Scalar> measure_grown_networks(const Space& space, const Model& model,
                                     std::span<const Parameters> points, const RandomBaseline& baseline,
                                     const RandomStream& stream, const Execution& execution,
                                     std::string_view stage) {
    return tabulate_metrics<Scalar>(std::ssize(points), baseline, execution, stage, [&](Index index) {
        RandomStream random = stream.fork(index);
        return UnweightedGraph(space.nodes(), model.grow(space, points[index], baseline.edges, random));
    });
}

/// The table that `phenotype` returns.
template <Real Scalar>
Dense<Scalar> measure_subjects(const RankedEdges& ranked, std::span<const double> densities,
                               std::uint64_t seed, const Execution& execution) {
    const Index subject_count = std::ssize(ranked.subjects);
    Dense<Scalar> table(subject_count, metric_count * std::ssize(densities));
    for (Index index = 0; index < std::ssize(densities); ++index) {
        const Execution slice = slice_progress_evenly(execution, index, std::ssize(densities));
        const RandomBaseline baseline =
            compute_baseline(ranked.node_count, densities[index], seed, slice_progress(slice, 0, 0.1));
        table.middleCols(metric_count * index, metric_count) = tabulate_metrics<Scalar>(
            subject_count, baseline, slice_progress(slice, 0.1, 1), "network metrics",
            [&](Index subject) { return ranked.make_graph(subject, densities[index]); });
    }
    return table;
}

/// Checks a list of densities and returns their maximum.
inline double find_max_density(std::span<const double> densities, std::string_view argument) {
    check_argument(!densities.empty(), argument, "must not be empty");
    for (const double density : densities) nonet::detail::check_density(density, argument);
    return *std::max_element(densities.begin(), densities.end());
}

/// A checked, dense copy of the phenotype at one density.
template <Matrix Table>
Dense<ScalarOf<Table>> convert_metrics(const Table& metrics) {
    check_argument(metrics.rows() > 0 && metrics.cols() == metric_count, "metrics",
                   "must be subjects x {}, the phenotype at one density, got {} x {}", metric_count,
                   metrics.rows(), metrics.cols());
    Dense<ScalarOf<Table>> table = metrics;
    nonet::detail::check_finite(table, "metrics");
    return table;
}

}  // namespace detail

/// Each subject's strongest edges at one density.
///
/// @param networks  One matrix of weights for each subject, as `strongest_edges` takes it, all of one size.
/// @param density   The fraction of all pairs to keep.
/// @param options   See `PhenotypeOptions`.
/// @throws Error    If a subject has another size, or too few edges.
template <MatrixList Networks>
std::vector<UnweightedGraph> binarise_subjects(Networks&& networks, double density,
                                               const PhenotypeOptions& options = {}) {
    nonet::detail::check_density(density, "density");
    return detail::rank_edges(nonet::detail::index_list(networks), density, options).make_graphs(density);
}

/// The metrics of `metric_names` for each subject at each density. They depend only on the order of the
/// weights, so they are doubles for any scalar type.
///
/// @param networks   As for `binarise_subjects`.
/// @param densities  The fractions of all pairs to keep.
/// @param options    See `PhenotypeOptions`.
/// @return           Subjects x features; column `metric_count * d + m` is metric m at density d.
template <MatrixList Networks, ListOf<double> Densities = std::vector<double>>
Dense<double> phenotype(Networks&& networks, Densities&& densities, const PhenotypeOptions& options = {}) {
    const auto values = detail::copy_list<double>(densities);
    const double max_density = detail::find_max_density(values, "densities");
    return detail::measure_subjects<double>(
        detail::rank_edges(nonet::detail::index_list(networks), max_density, options), values, options.seed,
        options.execution);
}

}  // namespace nonet::generative
