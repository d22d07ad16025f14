// From alignments to a result: the regressions, their links and the communities.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/link_networks.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/select_model.hpp>
#include <nonet/graph/community/walktrap.hpp>
#include <nonet/kernel/alignment/align.hpp>
#include <nonet/kernel/alignments.hpp>

namespace nonet::gospel::detail {

using nonet::detail::check_argument;

/// The checks that can precede the computation of the kernels.
inline void check_arguments(Index network_count, std::optional<Index> response, const Options& options) {
    check_argument(network_count >= 2, "networks", "must have at least 2 elements, got {}", network_count);
    check_argument(options.alpha > 0 && options.alpha <= 1, "options.alpha", "must be in (0, 1], got {}",
                   options.alpha);
    if (response)
        check_argument(*response >= 0 && *response < network_count, "response", "must be in [0, {}), got {}",
                       network_count, *response);
}

/// Warns of each network that is left out. Throws if the response is one, or fewer than two remain.
template <Real Scalar>
void report_zero_kernels(Result<Scalar>& result, std::optional<Index> response) {
    const std::string cause = std::format(
        "has no edges, or a kernel that is zero once centred (as when its degrees determine it, like a "
        "clique or a star of equal weights, or at a scale so small that heat spreads evenly){}",
        result.options.node_features.size() > 0 ? " and adjusted for the node features" : "");
    std::string causes;
    for (const Index network : result.left_out) {
        const std::string description = std::format("network '{}' {}", result.names[network], cause);
        check_argument(response != network, "response", "must have a non-zero kernel, but {}", description);
        result.warnings.push_back(description + "; it is left out");
        causes += "; " + description;
    }
    const Index usable_count = std::ssize(result.names) - std::ssize(result.left_out);
    check_argument(usable_count >= 2, "networks", "must include at least 2 with a non-zero kernel, got {}{}",
                   usable_count, causes);
}

/// The alignments at the scale that the regressions selected most often; the largest scale on a tie.
template <Real Scalar>
const ScaleAlignment<Scalar>& find_modal_scale(const Alignments<Scalar>& alignments,
                                               const std::vector<Regression<Scalar>>& regressions) {
    const auto count_selections = [&](const ScaleAlignment<Scalar>& alignment) {
        return std::ranges::count(regressions, alignment.scale, &Regression<Scalar>::scale);
    };
    return *std::ranges::max_element(alignments.scales.rbegin(), alignments.scales.rend(), {},
                                     count_selections);
}

/// Runs the regression of `response` or, without one, of every network with a non-zero kernel.
template <Real Scalar>
Result<Scalar> run_regressions(const Alignments<Scalar>& alignments, std::optional<Index> response,
                               const Options& options) {
    const Index network_count = std::ssize(alignments.names);
    check_arguments(network_count, response, options);
    Result<Scalar> result{.nodes = alignments.nodes,
                          .names = options.names.empty() ? alignments.names
                                                         : nonet::detail::resolve_network_names(
                                                               options.alignment(), network_count),
                          .left_out = alignments.zero_kernels,
                          .sampled_columns = alignments.sampled_columns,
                          .sampling_error = static_cast<Scalar>(alignments.sampling_error),
                          .options = nonet::detail::strip_execution(options)};
    report_zero_kernels(result, response);
    if (options.kernels.columns != 0 && alignments.sampled_columns < alignments.nodes)
        result.warnings.push_back(std::format(
            "alignments come from a sketch with {} of {} kernel columns, which adds a standard error of at "
            "most {:g}",
            alignments.sampled_columns, alignments.nodes, std::ceil(alignments.sampling_error * 1e4) / 1e4));

    const AlignmentsView<Wide<Scalar>> view(alignments);
    const std::vector<Index> responses = response ? std::vector{*response} : view.networks;
    result.regressions =
        parallel_map(options.execution, "regressions", std::ssize(responses), [&](Index task) {
            return ModelSelector(view, responses[task], options).select_model().template cast<Scalar>();
        });
    for (const Regression<Scalar>& regression : result.regressions)
        if (!regression.converged)
            result.warnings.push_back(std::format(
                "a fused lasso for network '{}' did not converge, so a better model may have been missed",
                result.names[regression.response]));

    // A single regression gives only one direction of each pair.
    result.edges =
        link_networks(result.regressions, response ? Symmetrisation::either : options.symmetrisation);
    result.communities = walktrap(result.adjacency()).membership;
    const ScaleAlignment<Scalar>& modal_scale = find_modal_scale(alignments, result.regressions);
    result.alignments = modal_scale.matrix.template cast<Scalar>();
    result.alignment_scale = modal_scale.scale;
    return result;
}

NONET_PRECOMPILE_METHOD(Result<float> run_regressions<float>(const Alignments<float>&, std::optional<Index>,
                                                             const Options&))
NONET_PRECOMPILE_METHOD(Result<double> run_regressions<double>(const Alignments<double>&,
                                                               std::optional<Index>, const Options&))

}  // namespace nonet::gospel::detail
