// Costs are nominal seconds on one core. They depend on the data alone, never on the machine, the thread
// count or the scalar type, so that the same job always takes the same route.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/kernel/diffusion/chebyshev.hpp>
#include <nonet/kernel/diffusion/network.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

inline constexpr double seconds_per_sparse_term = 1.3e-10;  ///< A multiply-add on a gathered row.
inline constexpr double seconds_per_dense_term = 4e-11;     ///< A multiply-add in a matrix product.

/// Rounding errors grow with the radius. Above this one, float networks are diffused in double.
inline constexpr double max_float_radius = 32;

/// Above this radius, the Chebyshev recurrence loses more than five digits.
inline constexpr double max_sparse_radius = 1e5;

/// The radius of the interval that holds the eigenvalues of L / gamma, approximately. The degree of the
/// Chebyshev series grows with its square root.
inline double estimate_radius(const NetworkSummary& network, long double gamma) {
    return static_cast<double>(std::min(1e100L, (network.max_degree + network.mean_degree) / (2 * gamma)));
}

/// Throws if the sparse route is requested for too large a radius.
inline void check_route(Route route, double radius, std::string_view argument) {
    check_argument(route != Route::sparse || radius <= max_sparse_radius, argument,
                   "must not be sparse if the degrees exceed {:g} times gamma, got {:g} times gamma",
                   2 * max_sparse_radius, 2 * radius);
}

struct RouteCosts {
    double sparse = 0;
    double dense = 0;

    /// True if `route` resolves to the dense one.
    [[nodiscard]] bool selects_dense(Route route) const {
        return route == Route::dense || (route == Route::automatic && dense < sparse);
    }
    [[nodiscard]] double get_cost(Route route) const { return selects_dense(route) ? dense : sparse; }
};

/// The cost of `column_count` columns of a network's kernel by each route.
inline RouteCosts estimate_route_costs(const NetworkSummary& network, double radius, Index column_count,
                                       double tolerance) {
    const double degree = estimate_chebyshev_degree(radius, tolerance);
    const auto n = static_cast<double>(network.node_count);
    const double product_count = std::sqrt(-std::log(tolerance)) + std::log2(1 + radius);
    const auto term_count =
        static_cast<double>((network.nonzero_count + 4 * network.non_isolated_count) * column_count);
    return {.sparse = radius <= max_sparse_radius ? seconds_per_sparse_term * degree * term_count
                                                  : std::numeric_limits<double>::infinity(),
            .dense = seconds_per_dense_term * product_count * n * n * (n / 2 + 100)};
}

}  // namespace nonet::detail
