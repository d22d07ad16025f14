// -log10 p of one attribute in every node's neighbourhood. NaN marks an unknown value.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/enrichment/neighbourhoods.hpp>
#include <nonet/stats/hypergeometric.hpp>
#include <nonet/stats/sample_sum.hpp>

namespace nonet::detail {

/// Scores of a binary attribute, from the hypergeometric upper tail. Neighbourhoods are symmetric, so only
/// those of the nodes whose value is 1 or unknown are traversed.
template <Real Scalar>
Vector<Scalar> score_binary_attribute(const Neighbourhoods& neighbourhoods, std::span<const Scalar> values,
                                      const HypergeometricTails& tails) {
    const Index node_count = neighbourhoods.node_count();
    Index positive_total = 0;
    Index unknown_total = 0;
    std::vector<int> positive_counts(node_count);
    std::vector<int> unknown_counts(node_count);
    for (Index node = 0; node < node_count; ++node) {
        if (values[node] == 0) continue;
        const bool is_positive = values[node] == 1;
        ++(is_positive ? positive_total : unknown_total);
        std::vector<int>& counts = is_positive ? positive_counts : unknown_counts;
        for (const int member : neighbourhoods[node]) ++counts[member];
    }
    Vector<Scalar> scores = Vector<Scalar>::Zero(node_count);
    for (Index node = 0; node < node_count; ++node) {
        if (positive_counts[node] == 0) continue;
        const double log_p =
            tails.log_upper(positive_counts[node], std::ssize(neighbourhoods[node]) - unknown_counts[node],
                            positive_total, node_count - unknown_total);
        scores[node] = std::abs(log_p) / std::numbers::ln10;
    }
    return scores;
}

/// The values minus `origin`, scaled to [-1, 1] so that sums neither overflow nor lose small differences.
/// Unknown values become 0.
template <Real Scalar>
std::vector<Scalar> rescale_values(std::span<const Scalar> values, Scalar origin) {
    std::vector<Scalar> scaled;
    Scalar magnitude = 0;
    for (const Scalar value : values) {
        scaled.push_back(std::isnan(value) ? 0 : value / 2 - origin / 2);
        magnitude = std::max(magnitude, std::abs(scaled.back()));
    }
    if (magnitude > 0)
        for (Scalar& value : scaled) value /= magnitude;
    return scaled;
}

/// Scores of any attribute without random draws: exact if it has at most two distinct values, and otherwise
/// from the saddlepoint approximation of the permutation test.
template <Real Scalar>
Vector<Scalar> score_analytically(const Neighbourhoods& neighbourhoods, std::span<const Scalar> values,
                                  bool is_numeric, const HypergeometricTails& tails) {
    if (!is_numeric) return score_binary_attribute(neighbourhoods, values, tails);
    std::vector<Scalar> sorted;
    for (const Scalar value : values)
        if (!std::isnan(value)) sorted.push_back(value);
    std::ranges::sort(sorted);
    if (std::ranges::upper_bound(sorted, sorted.front()) >= std::ranges::lower_bound(sorted, sorted.back())) {
        std::vector<Scalar> indicator;
        for (const Scalar value : values)
            indicator.push_back(std::isnan(value) ? value : value > sorted.front());
        return score_binary_attribute<Scalar>(neighbourhoods, indicator, tails);
    }

    const Scalar median = sorted[sorted.size() / 2];
    const std::vector<Scalar> scaled = rescale_values(values, median);
    const SampleSumTails<Scalar> sum_tails(rescale_values<Scalar>(sorted, median));
    Vector<Scalar> scores(neighbourhoods.node_count());
    for (Index node = 0; node < scores.size(); ++node) {
        Scalar sum = 0;
        Index known_count = 0;
        for (const int member : neighbourhoods[node]) {
            sum += scaled[member];
            known_count += std::isnan(values[member]) ? 0 : 1;
        }
        scores[node] = std::abs(sum_tails.log_upper(sum, known_count)) / std::numbers::ln10;
    }
    return scores;
}

/// Scores of a numeric attribute: p = (1 + k) / (1 + permutation_count), where k permutations of the known
/// values give at least the neighbourhood's observed sum. At least one value must be known.
template <Real Scalar>
Vector<Scalar> score_by_permutation(const Neighbourhoods& neighbourhoods, std::span<const Scalar> values,
                                    Index permutation_count, std::uint64_t seed, const Execution& execution) {
    constexpr Index lane_count = 16;  // Permutations that are summed together, as one SIMD operation.
    constexpr Index batch_size = 8 * lane_count;
    constexpr Scalar tolerance = 1e-13;  // Per member, so that equal sums stay tied despite rounding.
    using Lanes = Eigen::Array<Scalar, lane_count, 1>;
    const Index node_count = neighbourhoods.node_count();
    std::vector<Index> known_nodes;
    for (Index node = 0; node < node_count; ++node)
        if (!std::isnan(values[node])) known_nodes.push_back(node);

    const std::vector<Scalar> scaled = rescale_values(values, values[known_nodes[0]]);
    std::vector<Scalar> thresholds(node_count);
    for (Index node = 0; node < node_count; ++node)
        for (const int member : neighbourhoods[node]) thresholds[node] += scaled[member] - tolerance;

    std::vector<Index> exceedance_counts(node_count);
    parallel_for(
        execution, "permutations", ceil_div(permutation_count, batch_size),
        [&](Index task) {
            RandomStream random = RandomStream(seed).fork(task);
            std::vector<Index> order = known_nodes;
            std::vector<Lanes> permuted(node_count, Lanes::Zero());
            std::vector<int> counts(node_count);
            for (Index remaining = std::min(batch_size, permutation_count - task * batch_size); remaining > 0;
                 remaining -= lane_count) {
                const Index active_count = std::min(lane_count, remaining);
                for (Index lane = 0; lane < active_count; ++lane) {
                    random.shuffle(order);
                    for (Index i = 0; i < std::ssize(known_nodes); ++i)
                        permuted[known_nodes[i]][lane] = scaled[order[i]];
                }
                for (Index node = 0; node < node_count; ++node) {
                    Lanes sums = Lanes::Zero();
                    for (const int member : neighbourhoods[node]) sums += permuted[member];
                    counts[node] += static_cast<int>((sums.head(active_count) >= thresholds[node]).count());
                }
            }
            return counts;
        },
        [&](Index, const std::vector<int>& counts) {
            for (Index node = 0; node < node_count; ++node) exceedance_counts[node] += counts[node];
        });
    Vector<Scalar> scores(node_count);
    for (Index node = 0; node < node_count; ++node)
        scores[node] = std::log10(static_cast<Scalar>(1 + permutation_count) /
                                  static_cast<Scalar>(1 + exceedance_counts[node]));
    return scores;
}

}  // namespace nonet::detail
