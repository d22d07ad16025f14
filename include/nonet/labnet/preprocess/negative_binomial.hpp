// The expected normal score of a negative binomial count.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <nonet/core/matrix.hpp>
#include <nonet/stats/distributions.hpp>

namespace nonet::labnet::detail {

/// From this count, the CDF is an incomplete beta function, not a sum.
inline constexpr Index cdf_recurrence_limit = 256;

/// The distribution with variance mean + dispersion * mean^2, and its CDF at 0, 1, 2, ... in turn.
template <Real Scalar>
struct NegativeBinomial {
    Scalar size = 0;                 // 1 / dispersion.
    Scalar failure_probability = 0;  // mean / (size + mean).
    Scalar count = 0;                // The argument of the next `advance_cdf`.
    Scalar mass = 0;                 // P(Y = count).
    Scalar cdf = 0;                  // P(Y < count).

    NegativeBinomial(Scalar mean, Scalar dispersion)
        : size(1 / dispersion),
          failure_probability(mean / (size + mean)),
          mass(std::exp(-size * std::log1p(mean * dispersion))) {}

    /// P(Y <= count); then increments `count`.
    Scalar advance_cdf() {
        cdf += mass;
        mass *= failure_probability * (size + count) / (count + 1);
        ++count;
        return cdf;
    }

    /// P(Y <= value), by the incomplete beta function.
    [[nodiscard]] Scalar compute_cdf(Scalar value) const {
        return Eigen::numext::betainc(size, value + 1, 1 - failure_probability);
    }
};

/// A probability, clamped to [1e-9, 1 - 1e-9], with its standard normal quantile and the density there.
template <Real Scalar>
struct NormalPoint {
    Scalar probability, quantile, density;

    explicit NormalPoint(Scalar value)
        : probability(std::clamp<Scalar>(value, 1e-9, 1 - 1e-9)),
          quantile(normal_quantile(probability)),
          density(std::exp(-quantile * quantile / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2) {}
};

/// E(Z | lower < Z < upper) for a standard normal Z; the limit of that where the quotient would be inexact.
template <Real Scalar>
Scalar compute_expected_score(const NormalPoint<Scalar>& lower, const NormalPoint<Scalar>& upper) {
    const Scalar mass = upper.probability - lower.probability;
    return mass > 1e-11 ? (lower.density - upper.density) / mass : upper.quantile;
}

/// E(Z | CDF(count - 1) < Phi(Z) < CDF(count)).
template <Real Scalar>
Scalar compute_count_score(Scalar count, Scalar mean, Scalar dispersion) {
    NegativeBinomial<Scalar> distribution(mean, dispersion);
    if (count >= cdf_recurrence_limit)
        return compute_expected_score(NormalPoint(distribution.compute_cdf(count - 1)),
                                      NormalPoint(distribution.compute_cdf(count)));
    while (distribution.count < count) distribution.advance_cdf();
    const NormalPoint lower(distribution.cdf);
    return compute_expected_score(lower, NormalPoint(distribution.advance_cdf()));
}

}  // namespace nonet::labnet::detail
