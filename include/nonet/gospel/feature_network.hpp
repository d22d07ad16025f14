// The feature network: the weights that the distance between two nodes' features predicts, fitted to the sum
// of all networks. A fitted function of distance, unlike a fixed family such as exp(-d / h), also follows a
// probability that saturates or ends abruptly.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/gospel/distance_profile.hpp>
#include <nonet/kernel/diffusion/network.hpp>

namespace nonet::gospel::detail {

/// The features that vary, as points in the unit cube.
struct FeatureSpace {
    Dense<double> points = {};        ///< f x n.
    std::vector<double> ranges = {};  ///< Of the features as given, relative to the largest.

    /// The points, with each feature multiplied by its factor.
    NONET_LAZY Dense<double> scale_points(const std::vector<double>& factors) const {
        Dense<double> scaled = points;
        for (Index feature = 0; feature < points.rows(); ++feature) scaled.row(feature) *= factors[feature];
        return scaled;
    }
};

NONET_LAZY FeatureSpace make_feature_space(const Dense<double>& features) {
    FeatureSpace space{Dense<double>(features.cols(), features.rows())};
    for (Index feature = 0; feature < features.cols(); ++feature) {
        const double low =
            features.col(feature).minCoeff() / 2;  // Halved, so that the range cannot overflow.
        const double range = features.col(feature).maxCoeff() / 2 - low;
        if (range == 0) continue;
        for (Index node = 0; node < features.rows(); ++node)
            space.points(std::ssize(space.ranges), node) = (features(node, feature) / 2 - low) / range;
        space.ranges.push_back(range);
    }
    nonet::detail::check_argument(!space.ranges.empty(), "options.node_features",
                                  "must differ between nodes, got the same values for all {}",
                                  features.rows());
    space.points = Dense<double>(space.points.topRows(std::ssize(space.ranges)));
    for (const double max_range = std::ranges::max(space.ranges); double& range : space.ranges)
        range /= max_range;
    return space;
}

/// Factors that do not depend on the features' units: sqrt(1 / a^2 - 1 / b^2), with a and b a feature's mean
/// absolute difference along edges and over all pairs. It is near 0 for a feature that the edges ignore.
template <Real Scalar>
std::vector<double> estimate_feature_factors(const Dense<Scalar>& network, const Dense<double>& points,
                                             Index stride) {
    std::vector<double> factors;
    for (Index feature = 0; feature < points.rows(); ++feature) {
        const Vector<double> values = points.row(feature);
        double weight_sum = 0;
        double weighted_differences = 0;
        double pair_count = 0;
        double differences = 0;
        for (Index v = 0; v < network.cols(); v += stride) {
            pair_count += static_cast<double>(network.rows() - 1);
            for (Index u = 0; u < network.rows(); ++u) {
                const double difference = std::abs(values[u] - values[v]);
                weight_sum += static_cast<double>(network(u, v));
                weighted_differences += static_cast<double>(network(u, v)) * difference;
                differences += difference;
            }
        }
        const double b = differences / pair_count;
        const double a = weight_sum > 0 ? std::max(weighted_differences / weight_sum, b / 100) : b;
        factors.push_back(std::sqrt(std::abs(1 / (a * a) - 1 / (b * b))));
    }
    const double max_factor = std::ranges::max(factors);
    for (double& factor : factors) factor = max_factor > 0 ? factor / max_factor : 1;
    return factors;
}

/// The factors of the features under which distance predicts the weights best. The search starts from the
/// better of the given units and `estimate_feature_factors`, and refines them if there are 2 to 8 features.
template <Real Scalar>
std::vector<double> fit_feature_factors(const Dense<Scalar>& network, const FeatureSpace& space) {
    constexpr Index max_pair_count = 1 << 20;
    constexpr double min_gain = 1.002;
    const Index stride = 1 + network.size() / max_pair_count;
    std::vector<double> best;
    double best_squares = -1;
    const auto try_factors = [&](const std::vector<double>& factors) {
        const double squares = DistanceProfile(network, space.scale_points(factors), stride).fitted_squares();
        if (squares <= min_gain * best_squares) return false;
        best = factors;
        best_squares = squares;
        return true;
    };
    try_factors(space.ranges);
    if (best.size() > 1) try_factors(estimate_feature_factors(network, space.points, stride));
    if (best.size() == 1 || best.size() > 8) return best;
    for (const double step : {1.3, 1.14, 1.07, 1.035}) {
        for (bool is_improved = true; std::exchange(is_improved, false);) {
            for (std::size_t feature = 0; feature < best.size(); ++feature) {
                for (const double multiplier : {step, 1 / step}) {
                    std::vector<double> factors = best;
                    factors[feature] *= multiplier;
                    is_improved = try_factors(factors) || is_improved;
                }
            }
        }
    }
    return best;
}

/// The n x n feature network, with a mean degree of at most the largest of the networks'.
///
/// @param features  n x f.
/// @throws Error    If the features are invalid, or the network cannot fit in memory.
template <Real Scalar>
Dense<Scalar> fit_feature_network(const std::vector<nonet::detail::Network<Scalar>>& networks,
                                  const Dense<double>& features, const Execution& execution) {
    const Index n = networks[0].node_count();
    nonet::detail::check_argument(features.rows() == n, "options.node_features",
                                  "must have one row for each of the {} nodes, got {}", n, features.rows());
    nonet::detail::check_finite(features, "options.node_features");
    const FeatureSpace space = make_feature_space(features);
    nonet::detail::check_memory(execution, static_cast<double>(n * n * sizeof(Scalar)),
                                std::format("a dense network of {} nodes for options.node_features", n));

    Dense<Scalar> weights =
        Dense<Scalar>::Zero(n, n);  // First the sum of the networks, each with mean degree 1.
    Vector<Scalar> column(n);
    double max_mean_degree = 0;
    for (const auto& network : networks) {
        const double mean_degree = network.compute_summary().mean_degree;
        if (mean_degree == 0 || network.node_count() != n) continue;  // The sketcher rejects another size.
        max_mean_degree = std::max(max_mean_degree, mean_degree);
        for (Index node = 0; node < n; ++node) {
            network.write_column(node, mean_degree, column.data());
            weights.col(node) += column;
        }
    }
    const Dense<double> points = space.scale_points(fit_feature_factors(weights, space));
    const DistanceProfile profile(weights, points);
    const double unit = max_mean_degree / static_cast<double>(networks.size());
    for (Index v = 0; v < n; ++v)
        for (Index u = 0; u < n; ++u)
            weights(u, v) = u == v ? 0 : static_cast<Scalar>(unit * profile.predict_weight(points, u, v));
    return weights;
}

}  // namespace nonet::gospel::detail
