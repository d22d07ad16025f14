#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <nonet/core/index.hpp>

namespace nonet::detail {

/// Coefficients by increasing degree.
using Series = std::vector<long double>;

/// The approximate degree of `compute_chebyshev_exp`. It is finite for any radius.
inline double estimate_chebyshev_degree(double radius, double tolerance) {
    const double log_precision = -std::log(tolerance);
    return std::sqrt(2 * std::min(radius, 1e100) * log_precision) + log_precision / 4;
}

/// c with exp(radius (x - 1)) = sum of c_k T_k(x) on [-1, 1], of degree at least 2.
///
/// c_k = 2 exp(-radius) I_k(radius), and half that for k = 0. The truncated terms sum to at most
/// tolerance x c_1, since the linear term determines the magnitude of a kernel's off-diagonal entries.
inline Series compute_chebyshev_exp(long double radius, double tolerance) {
    const auto term_count = static_cast<Index>(estimate_chebyshev_degree(static_cast<double>(radius), 1e-40));
    // Miller's algorithm: a backward recurrence for I_k / I_(k-1), normalised to a sum of 1 at x = 1.
    Series series(term_count + 1, 0);
    for (Index k = term_count - 1; k > 0; --k) series[k] = radius / (2.0L * k + radius * series[k + 1]);
    series[0] = 2;
    for (Index k = 1; k < term_count; ++k) series[k] *= series[k - 1];
    series[0] = 1;
    const long double total = std::accumulate(series.rbegin(), series.rend(), 0.0L);
    for (long double& coefficient : series) coefficient /= total;

    for (long double tail = 0; series.size() > 3 && (tail += series.back()) <= tolerance * series[1];)
        series.pop_back();
    return series;
}

/// The same polynomial in powers of x.
inline Series convert_to_monomials(const Series& chebyshev) {
    Series monomials(chebyshev.size(), 0);
    Series current(chebyshev.size() + 1, 0);   // T_k
    Series previous(chebyshev.size() + 1, 0);  // T_(k-1), and T_(-1) = x
    current[0] = previous[1] = 1;
    for (const long double coefficient : chebyshev) {
        for (std::size_t j = 0; j < monomials.size(); ++j) monomials[j] += coefficient * current[j];
        for (std::size_t j = 0; j < previous.size(); ++j)
            previous[j] = (j > 0 ? 2 * current[j - 1] : 0) - previous[j];
        std::swap(current, previous);
    }
    return monomials;
}

}  // namespace nonet::detail
