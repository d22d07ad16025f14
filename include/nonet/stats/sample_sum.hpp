// Tail probabilities of the sum of a sample that is drawn without replacement.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/index.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// The limit of a permutation test of a sum, by Skovgaard's (1987) double saddlepoint approximation. Its
/// error is relative, so it reaches p-values that no feasible number of permutations does.
///
/// Each of the n values x is drawn independently with log odds a + t x. For k draws and a sum s, the
/// saddlepoint minimises F(a, t) = sum log(1 + exp(a + t x)) - a k - t s.
template <Real Scalar>
class SampleSumTails {
public:
    /// @param population  In ascending order, not all equal, and scaled so that fourth powers are finite.
    explicit SampleSumTails(std::vector<Scalar> population)
        : values_(std::move(population)), size_(static_cast<Scalar>(values_.size())) {
        moments_ = compute_moments(values_);
        for (Index i = 1; i < std::ssize(values_); ++i) {
            const Scalar gap = values_[i] - values_[i - 1];
            if (gap > 0) min_gap_ = std::min(min_gap_, gap);
            if (gap > max_gap_ && 2 * i >= std::ssize(values_)) {
                max_gap_ = gap;
                max_gap_centre_ = values_[i] - gap / 2;
            }
        }
        // Groups double in size from both ends, so extreme values stay exact and a query takes O(log n).
        for (Index first = 0, count = std::ssize(values_); first < count;) {
            const Index group_size =
                std::min(count - first, std::max<Index>(2, std::min(first, (count - first) / 2)));
            append_quadrature(std::span(values_).subspan(first, group_size));
            first += group_size;
        }
    }

    /// log P(S >= sum), where S is the sum of `draw_count` values. It is exact for one draw.
    [[nodiscard]] Scalar log_upper(Scalar sum, Index draw_count) const {
        if (draw_count == 0 || draw_count == std::ssize(values_)) return 0;
        const auto draws = static_cast<Scalar>(draw_count);
        // These values reach the sum whatever the other draws are.
        const auto sufficient_count = static_cast<Scalar>(
            values_.end() - std::ranges::lower_bound(values_, sum - (draws - 1) * values_.front()));
        if (draw_count == 1) return std::log(sufficient_count / size_);
        const Scalar corrected_sum = sum - min_gap_ / 2;  // The continuity correction, for counts.
        if (corrected_sum <= draws * values_.front()) return 0;

        // Below the mean, and near it if the sum is nearly normal, the Cornish-Fisher expansion suffices.
        const Scalar effective_draws = draws * (size_ - draws) / (size_ - 1);
        const Scalar z =
            (corrected_sum - draws * moments_.mean) / (moments_.deviation * std::sqrt(effective_draws));
        if (z < (moments_.kurtosis - 3 < effective_draws ? 1 : 1e-3)) {
            const Scalar skewness = moments_.skewness * (1 - 2 * draws / size_) / std::sqrt(effective_draws);
            const Scalar shift = std::clamp(skewness / 6, -max_shift, max_shift);
            return log_normal_tail(z + shift * (1 - std::min<Scalar>(z * z, 2)));
        }
        const Scalar lower_bound =
            -std::expm1(sufficient_count * std::log1p(-draws / size_));  // Of drawing one of them.
        return std::max(std::log(lower_bound),
                        approximate_log_tail(std::min(corrected_sum, compute_max_sum(draws)), draws));
    }

private:
    /// The bound on a correction of a normal deviate for skewness. Where a few outliers dominate the sum, the
    /// asymptotic correction diverges and would make p far too small.
    static constexpr Scalar max_shift = 0.2;

    struct Moments {
        Scalar mean = 0, deviation = 0, skewness = 0, kurtosis = 0;
    };

    /// A point of the quadrature rule that replaces the population.
    struct Atom {
        Scalar value, weight;
    };

    /// F at one point, with Newton's step from there.
    struct Iterate {
        Scalar intercept = 0, tilt = 0, objective = 0;
        Scalar intercept_step = 0, tilt_step = 0;
        Scalar determinant = 0;  ///< Of the Hessian.
        Scalar gap_fraction =
            0;                 ///< Of the sum's variance, due to the number of draws above the largest gap.
        Scalar decrement = 0;  ///< Twice the decrease of F that the step predicts.
    };

    static Moments compute_moments(std::span<const Scalar> values) {
        const auto count = static_cast<Scalar>(values.size());
        Scalar mean = 0, second = 0, third = 0, fourth = 0;
        for (const Scalar value : values) mean += value;
        mean /= count;
        for (const Scalar value : values) {
            const Scalar square = (value - mean) * (value - mean);
            second += square;
            third += square * (value - mean);
            fourth += square * square;
        }
        const Scalar deviation = std::sqrt(second / count);
        return {mean, deviation, third / (second * deviation), count * fourth / (second * second)};
    }

    /// Appends the two-point Gauss rule of a sorted group, which has the group's first three moments.
    void append_quadrature(std::span<const Scalar> group) {
        const auto count = static_cast<Scalar>(group.size());
        const auto [mean, deviation, skewness, kurtosis] = compute_moments(group);
        if (group.front() == group.back() || !std::isfinite(skewness)) {
            atoms_.push_back({group.back(), count});
            return;
        }
        const Scalar root = std::sqrt(1 + skewness * skewness / 4);
        for (const Scalar sign : {-1, 1})
            atoms_.push_back({mean + deviation * (skewness / 2 + sign * root),
                              count * (1 - sign * skewness / (2 * root)) / 2});
    }

    /// The largest sum under the quadrature rule, beyond which F has no lower bound.
    [[nodiscard]] Scalar compute_max_sum(Scalar draws) const {
        Scalar sum = 0;
        for (auto atom = atoms_.rbegin(); atom != atoms_.rend() && draws > 0; ++atom) {
            sum += std::min(draws, atom->weight) * atom->value;
            draws -= atom->weight;
        }
        return sum;
    }

    /// log P(Z >= z) for a standard normal Z; asymptotic where erfc would underflow.
    static Scalar log_normal_tail(Scalar z) {
        if (z < 30) return std::log(std::erfc(z / std::numbers::sqrt2_v<Scalar>) / 2);
        return -z * z / 2 - std::log((z + 1 / z) * std::sqrt(2 * std::numbers::pi_v<Scalar>));
    }

    [[nodiscard]] Iterate evaluate_objective(Scalar intercept, Scalar tilt, Scalar sum, Scalar draws) const {
        Scalar objective = -intercept * draws - tilt * sum;
        Scalar g0 = -draws, g1 = -sum;     // The gradient.
        Scalar h00 = 0, h01 = 0, h11 = 0;  // The Hessian.
        Scalar upper_variance = 0;
        for (const auto [value, weight] : atoms_) {
            const Scalar log_odds = intercept + tilt * value;
            const Scalar odds = std::exp(-std::abs(log_odds));  // Of the less likely outcome.
            const Scalar likelier = 1 / (1 + odds);
            const Scalar mean = weight * likelier * (log_odds > 0 ? 1 : odds);
            const Scalar variance = weight * likelier * likelier * odds;
            objective += weight * (std::max<Scalar>(log_odds, 0) + std::log(1 + odds));
            g0 += mean;
            g1 += mean * value;
            if (value > max_gap_centre_) upper_variance += variance;
            h00 += variance;
            h01 += variance * value;
            h11 += variance * value * value;
        }
        const Scalar determinant = h00 * h11 - h01 * h01;
        const Scalar step0 = (h01 * g1 - h11 * g0) / determinant;
        const Scalar step1 = (h01 * g0 - h00 * g1) / determinant;
        const Scalar gap_fraction =
            max_gap_ * max_gap_ * upper_variance * (h00 - upper_variance) / determinant;
        return {intercept, tilt,        objective,    step0,
                step1,     determinant, gap_fraction, -g0 * step0 - g1 * step1};
    }

    /// Barndorff-Nielsen's r* at the saddlepoint, for a sum above the mean. Chernoff's bound holds at any
    /// point with t >= 0, so it is the result where the saddlepoint is at infinity or is not reached.
    [[nodiscard]] Scalar approximate_log_tail(Scalar sum, Scalar draws) const {
        constexpr Scalar tolerance = 1e-6;  // Of the decrement, relative to the decrease of F so far.
        constexpr int max_evaluations = 200;
        Iterate point = evaluate_objective(std::log(draws / (size_ - draws)), 0, sum, draws);
        const Scalar null_objective = point.objective;
        // The first step changes no log odds by more than 10.
        Scalar step_length = std::min<Scalar>(1, 10 / (point.tilt_step * (values_.back() - moments_.mean)));
        bool converged = false;
        for (int evaluation = 0; evaluation < max_evaluations && !converged; ++evaluation) {
            const Iterate next = evaluate_objective(point.intercept + step_length * point.intercept_step,
                                                    point.tilt + step_length * point.tilt_step, sum, draws);
            if (next.determinant > 0 &&
                next.objective < point.objective - step_length * point.decrement / 4) {
                point = next;
                converged = point.decrement < tolerance * (null_objective - point.objective);
                step_length = std::min<Scalar>(1, 4 * step_length);
            } else {
                step_length /= 4;
            }
        }
        const Scalar count_variance = draws * (size_ - draws) / size_;
        // At t = 0, the probability of exactly k draws is at least 1 / sqrt(8 count_variance).
        const Scalar log_bound =
            std::min<Scalar>(0, point.objective - null_objective + std::log(8 * count_variance) / 2);
        if (!converged || point.tilt <= 0) return log_bound;
        const Scalar w = std::sqrt(2 * (null_objective - point.objective));
        const Scalar u = 2 * std::sinh(point.tilt * min_gap_ / 2) / min_gap_ *
                         std::sqrt(point.determinant / count_variance);
        // Outliers make the tail a step function, whose upper corners the lattice factor x / (1 - exp(-x))
        // restores.
        const Scalar x = point.tilt * (max_gap_ - min_gap_) * point.gap_fraction;
        const Scalar log_lattice_factor = x > 0 ? std::log(-x / std::expm1(-x)) : 0;
        return std::min(log_bound,
                        log_normal_tail(w + std::min(max_shift, std::log(u / w) / w)) + log_lattice_factor);
    }

    std::vector<Scalar> values_;
    Scalar size_;
    Moments moments_;
    Scalar min_gap_ = std::numeric_limits<Scalar>::max();  ///< Between distinct values.
    Scalar max_gap_ = 0;                                   ///< Between adjacent values, from the median up.
    Scalar max_gap_centre_ = 0;
    std::vector<Atom> atoms_;  ///< In ascending order of value.
};

}  // namespace nonet::detail
