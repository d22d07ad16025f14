// The two-sample Kolmogorov–Smirnov test.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet {

/// The result of `ks_test`.
struct KsResult {
    double statistic = 0;  ///< The maximum difference between the two empirical distribution functions.
    double p_value = 1;    ///< Two-sided.
};

namespace detail {

/// n m D, an integer, where D is the KS statistic of two sorted samples of sizes n and m.
template <Real Scalar>
Index scaled_ks_statistic(std::span<const Scalar> a, std::span<const Scalar> b) {
    const Index n = std::ssize(a);
    const Index m = std::ssize(b);
    Index max_difference = 0;
    for (Index i = 0, j = 0; i < n && j < m;) {
        const Scalar value = std::min(a[i], b[j]);
        while (i < n && a[i] == value) ++i;
        while (j < m && b[j] == value) ++j;
        max_difference = std::max(max_difference, std::abs(i * m - j * n));
    }
    return max_difference;
}

/// The KS statistic of two sorted samples; 1 if exactly one is empty, and 0 if both are.
template <Real Scalar>
double sorted_ks_statistic(std::span<const Scalar> a, std::span<const Scalar> b) {
    if (a.empty() || b.empty()) return a.size() == b.size() ? 0 : 1;
    return static_cast<double>(scaled_ks_statistic(a, b)) / static_cast<double>(a.size() * b.size());
}

/// True if two sorted samples of equal size n have a KS statistic above offset / n. Unlike a merge, the
/// inner loop has no branch.
template <Real Scalar>
bool exceeds_ks_statistic(std::span<const Scalar> a, std::span<const Scalar> b, Index offset) {
    constexpr Index block_size = 64;
    const Index size = std::ssize(a) - offset;
    for (Index first = 0; first < size; first += block_size) {
        int is_exceeded = 0;
        for (Index i = first; i < std::min(size, first + block_size); ++i)
            is_exceeded |= static_cast<int>(a[i + offset] < b[i]) | static_cast<int>(b[i + offset] < a[i]);
        if (is_exceeded != 0) return true;
    }
    return false;
}

/// The fraction of lattice paths from (0, 0) to (n, m) that reach |i m - j n| >= scaled_statistic. The
/// recurrence is on that fraction, not on its complement, so small p-values keep their relative precision.
inline double exact_ks_p_value(Index n, Index m, Index scaled_statistic) {
    std::vector<double> fractions(m + 1, 1);
    Index band_start = 0;
    for (Index i = 0; i <= n; ++i) {
        double previous = 1;  // The point (i, band_start - 1) is outside the band.
        for (Index j = band_start; j <= m && j * n - i * m < scaled_statistic; ++j) {
            if (i * m - j * n >= scaled_statistic) {
                fractions[band_start++] = 1;
                continue;
            }
            const double scale = 1 / static_cast<double>(std::max<Index>(i + j, 1));
            previous = fractions[j] =
                static_cast<double>(i) * scale * fractions[j] + static_cast<double>(j) * scale * previous;
        }
    }
    return std::min(1.0, fractions[m]);
}

/// Kolmogorov's limiting distribution, with Stephens' correction for a finite sample.
inline double asymptotic_ks_p_value(double statistic, double effective_size) {
    const double root = std::sqrt(effective_size);
    const double x = statistic * (root + 0.12 + 0.11 / root);
    if (x < 0.18) return 1;
    double sum = 0;
    for (int k = 30; k > 0; --k) sum = std::exp(-2 * k * k * x * x) - sum;
    return std::min(1.0, 2 * sum);
}

/// All entries of a matrix, ascending.
template <Real Scalar>
std::vector<Scalar> sort_sample(const Dense<Scalar>& sample, std::string_view argument) {
    std::vector<Scalar> values(sample.data(), sample.data() + sample.size());
    check_argument(!values.empty(), argument, "must not be empty");
    check_argument(std::ranges::none_of(values, [](Scalar value) { return std::isnan(value); }), argument,
                   "must not contain NaN");
    std::ranges::sort(values);
    return values;
}

}  // namespace detail

/// Tests whether two samples come from one distribution.
///
/// The p-value is exact while the product of the sizes is at most 10^8, and asymptotic beyond. As in SciPy
/// it ignores ties, which makes it conservative for discrete data.
///
/// @param a, b    The samples, in any order and shape.
/// @throws Error  If either is empty or contains NaN.
template <Matrix A, Matrix B>
KsResult ks_test(const A& a, const B& b) {
    using Scalar = Wide<std::common_type_t<ScalarOf<A>, ScalarOf<B>>>;
    const std::vector<Scalar> sorted_a = detail::sort_sample<Scalar>(a.template cast<Scalar>(), "a");
    const std::vector<Scalar> sorted_b = detail::sort_sample<Scalar>(b.template cast<Scalar>(), "b");
    const Index n = std::ssize(sorted_a);
    const Index m = std::ssize(sorted_b);
    const Index scaled_statistic = detail::scaled_ks_statistic<Scalar>(sorted_a, sorted_b);
    const auto product = static_cast<double>(n * m);
    const double statistic = static_cast<double>(scaled_statistic) / product;
    if (product <= 1e8) return {statistic, detail::exact_ks_p_value(n, m, scaled_statistic)};
    return {statistic, detail::asymptotic_ks_p_value(statistic, product / static_cast<double>(n + m))};
}

}  // namespace nonet
