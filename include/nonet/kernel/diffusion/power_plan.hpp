#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <nonet/core/index.hpp>
#include <nonet/kernel/diffusion/chebyshev.hpp>

namespace nonet::detail {

/// The dense route stores at most X, ..., X^max_power_count.
inline constexpr Index max_power_count = 5;

/// A schedule of matrix products for exp(radius (X - I)) at several radii, by scaling and squaring.
struct PowerPlan {
    /// One exponential: a series at radius / 2^squaring_count, or the previous result, squared that often.
    struct Step {
        Series series = {};  ///< In the Chebyshev basis; empty to continue from the previous result.
        int squaring_count = 0;
        long double max_error = 0;  ///< The absolute error allowed in the series.
    };

    Index power_count = 1;  ///< The powers of X that all series share, in the Paterson-Stockmeyer scheme.
    std::vector<Step> steps = {};
    Index product_count = 0;
};

/// The steps whose series have at most the given radius. Larger radii are halved, and the results squared.
inline std::vector<PowerPlan::Step> plan_squarings(std::span<const long double> radii, long double max_radius,
                                                   double tolerance) {
    std::vector<PowerPlan::Step> steps;
    for (long double previous_radius = 0; const long double radius : radii) {
        PowerPlan::Step step;
        long double reduced_radius = radius;
        while (reduced_radius > max_radius && reduced_radius != previous_radius) {
            reduced_radius /= 2;
            ++step.squaring_count;
        }
        if (reduced_radius != previous_radius || steps.empty()) {
            // Each squaring doubles the error.
            const double series_tolerance = std::max(1e-20, std::ldexp(tolerance, -step.squaring_count));
            step.series = compute_chebyshev_exp(reduced_radius, series_tolerance);
            step.max_error = series_tolerance * step.series[1];
        }
        steps.push_back(step);
        previous_radius = radius;
    }
    return steps;
}

/// The plan with the minimum number of products.
///
/// @param radii  Increasing.
inline PowerPlan plan_powers(std::span<const long double> radii, double tolerance) {
    PowerPlan best{.product_count = std::numeric_limits<Index>::max()};
    for (int halvings = 0; halvings < 6; ++halvings) {
        const long double max_radius = std::ldexp(std::min(radii.back(), 16.0L), -halvings);
        PowerPlan plan{.steps = plan_squarings(radii, max_radius, tolerance)};
        for (plan.power_count = 1; plan.power_count <= max_power_count; ++plan.power_count) {
            plan.product_count = plan.power_count - 1;
            for (const PowerPlan::Step& step : plan.steps) {
                plan.product_count += step.squaring_count;
                if (!step.series.empty())
                    plan.product_count += (std::ssize(step.series) - 2) / plan.power_count;
            }
            if (plan.product_count < best.product_count) best = plan;
        }
    }
    return best;
}

}  // namespace nonet::detail
