#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <nonet/core/execution.hpp>
#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/feature_sketcher.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/project_features.hpp>
#include <nonet/gospel/refine_sketch.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/run_regressions.hpp>
#include <nonet/kernel/align_networks.hpp>
#include <nonet/kernel/alignments.hpp>

namespace nonet::gospel {
namespace detail {

template <Real Scalar>
Result<Scalar> align_and_regress(std::vector<nonet::detail::Network<Scalar>> networks,
                                 std::optional<Index> response, const Options& options) {
    check_arguments(std::ssize(networks), response, options);
    const Index network_count = std::ssize(networks);
    FeatureSketcher<Scalar> features(std::move(networks), options);
    if (options.node_features.size() == 0) return refine_sketch(features.sketcher(), response, options);

    std::vector<FeatureProjection<Wide<Scalar>>> projections;
    Result<Scalar> result = refine_sketch<Scalar>(
        features.sketcher(), response, options,
        [&](Alignments<Scalar>& alignments) { projections = project_features(alignments, network_count); });
    const std::vector<double>& scales = options.kernels.scales;
    result.feature_r_squared =
        projections[std::ranges::find(scales, result.alignment_scale) - scales.begin()].r_squared;
    return result;
}

NONET_PRECOMPILE_METHOD(Result<float> align_and_regress<float>(std::vector<nonet::detail::Network<float>>,
                                                               std::optional<Index>, const Options&))
NONET_PRECOMPILE_METHOD(Result<double> align_and_regress<double>(std::vector<nonet::detail::Network<double>>,
                                                                 std::optional<Index>, const Options&))

template <MatrixList Networks>
Result<ListScalarOf<Networks>> regress_networks(Networks&& networks, std::optional<Index> response,
                                                const Options& options) {
    const auto matrices = nonet::detail::index_list(std::forward<Networks>(networks));
    return align_and_regress(nonet::detail::view_networks(matrices, options.alignment()), response, options);
}

template <Real Scalar>
Result<Scalar> regress_alignments(const Alignments<Scalar>& alignments, std::optional<Index> response,
                                  const Options& options) {
    check_argument(options.node_features.size() == 0, "options.node_features",
                   "must be empty for precomputed alignments, got {} x {}", options.node_features.rows(),
                   options.node_features.cols());
    return run_regressions(alignments, response, options);
}

}  // namespace detail

/// GOSPEL: regresses each network's diffusion kernel on those of the others, and links the networks
/// that explain one another.
///
/// @param networks  p >= 2 matrices, each n x n with n >= 4, symmetric and non-negative, with the nodes in
///                  the same order; diagonals are ignored.
/// @param options   The defaults, `Options::paper()`, or any combination.
/// @throws Error    If a network breaks these conditions, or the job cannot fit in memory.
template <MatrixList Networks>
Result<ListScalarOf<Networks>> infer(Networks&& networks, const Options& options = {}) {
    return detail::regress_networks(std::forward<Networks>(networks), std::nullopt, options);
}

/// GOSPEL on precomputed alignments, such as those of custom kernels.
///
/// @param alignments  From `align_kernels` or `align_networks`.
/// @param options     `kernels` is ignored, and `names` replace those of the alignments.
/// @throws Error      If fewer than two networks have a non-zero kernel.
template <Real Scalar>
Result<Scalar> infer(const Alignments<Scalar>& alignments, const Options& options = {}) {
    return detail::regress_alignments(alignments, std::nullopt, options);
}

/// The regression of one network. The result links it to each selected predictor.
///
/// @param networks  As for `infer`.
/// @param response  The index of the network to explain.
/// @param options   `symmetrisation` is ignored.
/// @throws Error    As `infer` does, or if the response's kernel is zero.
template <MatrixList Networks>
Result<ListScalarOf<Networks>> regress(Networks&& networks, Index response, const Options& options = {}) {
    return detail::regress_networks(std::forward<Networks>(networks), response, options);
}

/// The regression of one network, on precomputed alignments. `options.kernels` is ignored too.
template <Real Scalar>
Result<Scalar> regress(const Alignments<Scalar>& alignments, Index response, const Options& options = {}) {
    return detail::regress_alignments(alignments, response, options);
}

}  // namespace nonet::gospel
