#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <nonet/kernel/diffusion/cost.hpp>
#include <nonet/kernel/diffusion/network.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// How the product of a network's kernels with the probes is computed.
enum class DiffusionMethod { sparse_recurrence, dense_recurrence, matrix_powers };

/// The parameters of one network's kernels.
struct NetworkPlan {
    const NetworkSummary* summary = nullptr;
    std::vector<long double> gammas = {};  ///< Increasing.
    DiffusionMethod method = DiffusionMethod::sparse_recurrence;
    bool uses_float = false;  ///< True if the arithmetic is in float, not in at least double.
};

struct AlignmentPlan {
    std::vector<NetworkPlan> networks = {};
    Index bucket_count = 0;
    double tolerance = 0;  ///< Of the series.
    double cost = 0;  ///< In nominal seconds, as are its two parts below, which are for reporting progress.
    double dense_float_cost = 0;
    double dense_wide_cost = 0;
};

/// Selects each network's gammas, method and precision for a sketch of the given size. `summaries` must
/// outlive the result.
inline AlignmentPlan plan_alignment(std::span<const NetworkSummary> summaries, const KernelOptions& options,
                                    Index bucket_count, bool is_float_input) {
    const Index node_count = summaries[0].node_count;
    const auto n = static_cast<double>(node_count);
    const auto p = static_cast<double>(summaries.size());
    double max_mean_degree = 0;
    for (const NetworkSummary& summary : summaries)
        max_mean_degree = std::max(max_mean_degree, summary.mean_degree);

    // A sketch's own error is far above that of the series or of rounding.
    const bool is_exact = bucket_count == node_count;
    const bool allows_float = options.tolerance >= 1e-7;
    AlignmentPlan plan{.bucket_count = bucket_count,
                       .tolerance = is_exact ? options.tolerance : std::min(0.01, 1000 * options.tolerance),
                       .cost = seconds_per_dense_term * p * p / 2 * n *
                               static_cast<double>(std::ssize(options.scales) * bucket_count)};
    for (const NetworkSummary& summary : summaries) {
        long double unit = options.scaling == Scaling::own_degree ? summary.mean_degree : max_mean_degree;
        if (options.scaling == Scaling::absolute || summary.nonzero_count == 0) unit = 1;
        NetworkPlan& network = plan.networks.emplace_back(NetworkPlan{.summary = &summary});
        for (const double scale : options.scales) network.gammas.push_back(scale * unit);
        const double radius = estimate_radius(summary, network.gammas[0]);
        check_route(options.route, radius, "options.kernels.route");

        RouteCosts costs = estimate_route_costs(summary, radius, bucket_count, plan.tolerance);
        const double recurrence_cost = seconds_per_dense_term *
                                       estimate_chebyshev_degree(radius, plan.tolerance) * n * n *
                                       static_cast<double>(bucket_count);
        const bool prefers_recurrence = !is_exact && recurrence_cost < costs.dense;
        if (prefers_recurrence) costs.dense = recurrence_cost;
        if (allows_float) costs.dense /= 2;
        const bool is_dense = summary.nonzero_count > 0 && costs.selects_dense(options.route);
        const bool is_float_sufficient = allows_float && (is_dense || !is_exact) && node_count >= 512;
        network.uses_float = (is_float_input || is_float_sufficient) && radius <= max_float_radius;
        plan.cost += is_dense ? costs.dense : costs.sparse;
        if (!is_dense) continue;
        network.method =
            prefers_recurrence ? DiffusionMethod::dense_recurrence : DiffusionMethod::matrix_powers;
        (network.uses_float ? plan.dense_float_cost : plan.dense_wide_cost) += costs.dense;
    }
    return plan;
}

}  // namespace nonet::detail
