// Which nodes differ: the cosine between a node's rows of two centred kernels.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/feature_sketcher.hpp>
#include <nonet/gospel/node_scores.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/project_features.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/kernel/align_networks.hpp>

namespace nonet::gospel {
namespace detail {

using nonet::detail::check_argument;

/// A network's kernel against a linear combination of the kernels, at one scale.
struct RowComparison {
    Index scale = 0;  ///< An index into `options.kernels.scales`.
    Index network = 0;
    std::vector<std::pair<Index, double>> terms = {};  ///< (network, coefficient).
};

/// n x comparisons. NaN for a node without edges in the network, or in all of the terms.
template <Real Scalar>
Dense<double> compare_rows(const std::vector<nonet::detail::Network<Scalar>>& networks,
                           const std::vector<RowComparison>& comparisons, const Options& options) {
    const Index n = networks[0].node_count();
    check_argument(options.node_names.empty() || std::ssize(options.node_names) == n, "options.node_names",
                   "must be empty or have {} elements, got {}", n, options.node_names.size());
    // A cosine has a standard error of up to 1 / sqrt(bucket_count), however precise the alignments are.
    constexpr Index default_bucket_count = 512;
    const Index bucket_count = options.kernels.columns != 0
                                   ? nonet::detail::get_requested_column_count(options.kernels, n)
                                   : std::min(n, default_bucket_count);
    FeatureSketcher<Scalar> features(networks, options);
    Alignments<Scalar> alignments =
        features.sketcher().align(bucket_count, slice_progress(options.execution, 0, 0.5));
    const auto projections = project_features(alignments, std::ssize(networks));

    std::vector<nonet::detail::CombinationPair> pairs;
    for (const auto& [scale, network, terms] : comparisons) {
        const auto get_residual = [&](Index k) -> Vector<double> {
            check_argument(!std::ranges::contains(alignments.zero_kernels, k), networks[k].argument(),
                           "must have a non-zero centred kernel for its nodes to be compared");
            return projections[scale].weights.col(k).template cast<double>();
        };
        const Vector<double> first = get_residual(network);
        Vector<double> second = Vector<double>::Zero(first.size());
        for (const auto& [k, coefficient] : terms) second += coefficient * get_residual(k);
        pairs.push_back({scale, first, second});
    }
    Dense<double> cosines =
        features.sketcher().compute_row_cosines(pairs, slice_progress(options.execution, 0.5, 1));

    std::vector<std::vector<double>> degrees;
    for (const auto& network : networks) degrees.push_back(network.compute_summary().degrees);
    for (Index column = 0; const RowComparison& comparison : comparisons) {
        for (Index node = 0; node < n; ++node) {
            const auto has_edges = [&](Index k) { return degrees[k][node] > 0; };
            if (!has_edges(comparison.network) ||
                std::ranges::none_of(comparison.terms | std::views::keys, has_edges))
                cosines(node, column) = std::numeric_limits<double>::quiet_NaN();
        }
        ++column;
    }
    return cosines;
}

NONET_PRECOMPILE_METHOD(Dense<double> compare_rows<float>(const std::vector<nonet::detail::Network<float>>&,
                                                          const std::vector<RowComparison>&, const Options&))
NONET_PRECOMPILE_METHOD(Dense<double> compare_rows<double>(const std::vector<nonet::detail::Network<double>>&,
                                                           const std::vector<RowComparison>&, const Options&))

/// The nodes by increasing mean over `count` columns of `cosines` from `first`, without those that have a
/// NaN.
NONET_LAZY std::vector<NodeScore> rank_nodes(const Dense<double>& cosines, Index first, Index count,
                                             const std::vector<std::string>& node_names) {
    std::vector<std::pair<double, Index>> order;
    for (Index node = 0; node < cosines.rows(); ++node) {
        double sum = 0;
        for (Index column = first; column < first + count; ++column) sum += cosines(node, column);
        if (!std::isnan(sum))
            order.emplace_back(std::clamp(sum / static_cast<double>(count), -1.0, 1.0), node);
    }
    std::ranges::sort(order);
    std::vector<NodeScore> scores;
    scores.reserve(order.size());
    for (const auto& [similarity, node] : order)
        scores.push_back({node, nonet::detail::get_name(node_names, node), similarity});
    return scores;
}

}  // namespace detail

/// Ranks the nodes by how much their surroundings differ between two networks. A node's similarity is the
/// cosine between its rows of the two centred kernels, averaged over the scales.
///
/// @param networks       As for `infer`.
/// @param first, second  The indices of two different networks.
/// @param options        Only `kernels`, `node_features`, the names, `seed` and `execution` apply.
/// @throws Error         If an index is out of range, or either network is invalid or has a zero kernel.
template <MatrixList Networks>
Contrast contrast(Networks&& networks, Index first, Index second, Options options = {}) {
    const auto list = nonet::detail::index_list(std::forward<Networks>(networks));
    const AlignmentOptions alignment_options = options.alignment();
    const auto names = nonet::detail::resolve_network_names(alignment_options, std::ssize(list));
    std::vector<nonet::detail::Network<ListScalarOf<Networks>>> pair;
    for (const auto& [argument, k] : {std::pair{"first", first}, {"second", second}}) {
        detail::check_argument(k >= 0 && k < std::ssize(list), argument, "must be in [0, {}), got {}",
                               list.size(), k);
        pair.emplace_back(list[k], nonet::detail::format_network_argument("networks", k, alignment_options));
    }
    detail::check_argument(first != second, "second", "must differ from first, got {} for both", first);
    options.names = {names[first], names[second]};
    std::vector<detail::RowComparison> comparisons;
    for (Index scale = 0; scale < std::ssize(options.kernels.scales); ++scale)
        comparisons.push_back({scale, 0, {{1, 1.0}}});
    const Dense<double> cosines = detail::compare_rows(pair, comparisons, options);
    return {options.names, detail::rank_nodes(cosines, 0, cosines.cols(), options.node_names)};
}

/// Ranks each network's nodes by how little the other networks explain them. A node's similarity is the
/// cosine between its row of the network's centred kernel and its row of the fitted kernel, at the
/// regression's scale.
///
/// @param networks   Those that gave the result.
/// @param result     From `infer` or `regress`. Its options apply.
/// @param execution  Threads and progress.
/// @return           One entry for each of `result.regressions`.
/// @throws Error     If the networks do not match the result.
template <MatrixList Networks, Real Scalar>
std::vector<UnexplainedNodes> find_unexplained_nodes(Networks&& networks, const Result<Scalar>& result,
                                                     const Execution& execution = {}) {
    using detail::check_argument;
    const auto list = nonet::detail::index_list(std::forward<Networks>(networks));
    check_argument(!list.empty() && list.size() == result.names.size() && list[0].rows() == result.nodes,
                   "networks", "must be the result's {} networks of {} nodes, got {} of {}",
                   result.names.size(), result.nodes, list.size(), list.empty() ? 0 : list[0].rows());
    check_argument(result.feature_r_squared.empty() || result.options.node_features.size() > 0,
                   "result.options.node_features",
                   "must be set, because the result was adjusted for features, which JSON does not store");
    Options options = result.options;
    options.names = result.names;
    options.execution = execution;

    // Only the selected scales are diffused.
    std::vector<double>& scales = options.kernels.scales;
    std::erase_if(scales, [&](double scale) {
        return !std::ranges::contains(result.regressions, scale, &Regression<Scalar>::scale);
    });
    std::vector<detail::RowComparison> comparisons;
    for (const Regression<Scalar>& regression : result.regressions) {
        if (regression.coefficients.empty()) continue;
        const auto scale = std::ranges::find(scales, regression.scale);
        check_argument(scale != scales.end(), "result.options.kernels.scales",
                       "must include the selected scale {}", regression.scale);
        comparisons.push_back({scale - scales.begin(), regression.response});
        for (const Coefficient<Scalar>& coefficient : regression.coefficients)
            comparisons.back().terms.emplace_back(coefficient.predictor, coefficient.value);
    }
    Dense<double> cosines;
    if (!comparisons.empty())
        cosines = detail::compare_rows(nonet::detail::view_networks(list, options.alignment()), comparisons,
                                       options);

    std::vector<UnexplainedNodes> rankings;
    for (Index column = 0; const Regression<Scalar>& regression : result.regressions) {
        rankings.push_back({result.names[regression.response]});
        if (!regression.coefficients.empty())
            rankings.back().nodes = detail::rank_nodes(cosines, column++, 1, options.node_names);
    }
    return rankings;
}

}  // namespace nonet::gospel
