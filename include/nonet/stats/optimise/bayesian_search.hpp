// The choice of the next point in Bayesian optimisation.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/stats/optimise/gaussian_process.hpp>

namespace nonet::detail {

/// E max(best - Y, 0) for a normal Y.
inline double expected_improvement(double best, double mean, double standard_deviation) {
    if (!(standard_deviation > 0)) return std::max(best - mean, 0.0);
    const double z = (best - mean) / standard_deviation;
    const double probability = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return standard_deviation * (z * probability + density);
}

/// point_count x dimension_count in the unit cube, with one point in each stratum of every axis.
template <Real Scalar>
Dense<Scalar> sample_latin_hypercube(Index point_count, Index dimension_count, RandomStream& random) {
    Dense<Scalar> points(point_count, dimension_count);
    for (Index axis = 0; axis < dimension_count; ++axis) {
        const std::vector<Index> strata = random.permutation(point_count);
        for (Index i = 0; i < point_count; ++i)
            points(i, axis) =
                (static_cast<Scalar>(strata[i]) + random.uniform()) / static_cast<Scalar>(point_count);
    }
    return points;
}

/// log(1 + excess / median positive excess), centred, where excess = value - minimum. It is invariant to the
/// objective's scale and offset, and robust to outliers. A value that is not finite counts as the maximum.
template <Real Scalar>
Vector<Scalar> log_transform_objective(const Vector<Scalar>& values) {
    Scalar minimum = std::numeric_limits<Scalar>::infinity();
    for (const Scalar value : values)
        if (std::isfinite(value)) minimum = std::min(minimum, value);
    std::vector<Scalar> excesses;  // Halved, so that they cannot overflow.
    for (const Scalar value : values)
        if (std::isfinite(value) && value / 2 > minimum / 2) excesses.push_back(value / 2 - minimum / 2);
    if (excesses.empty()) excesses.push_back(1);
    std::ranges::sort(excesses);
    const Scalar median = excesses[excesses.size() / 2];
    Vector<Scalar> transformed = values;
    for (Scalar& value : transformed) {
        const Scalar excess = std::isfinite(value) ? value / 2 - minimum / 2 : excesses.back();
        value = std::log1p(std::min<Scalar>(excess / median, 1e3));
    }
    return transformed.array() - transformed.mean();
}

/// Proposes points in the unit cube. The kernel's hyperparameters carry over from one proposal to the next.
template <Real Scalar>
class BayesianSearch {
public:
    explicit BayesianSearch(Index dimension_count)
        : length_scales_(Vector<Scalar>::Constant(dimension_count, 0.5)) {}

    /// The candidate of greatest expected improvement. Candidates come from a Latin hypercube, then from
    /// boxes around the best point evaluated, then from shrinking boxes around the best candidate.
    Vector<Scalar> propose_point(const Dense<Scalar>& points, const Vector<Scalar>& values,
                                 RandomStream& random) {
        const GaussianProcess<Scalar> model = fit_model(points, values, random);
        Index incumbent = 0;
        const Scalar minimum = values.minCoeff(&incumbent);
        Vector<Scalar> best;
        Scalar max_improvement = -1;
        const auto score_candidates = [&](const Dense<Scalar>& candidates) {
            const auto [means, standard_deviations] = model.predict(candidates);
            for (Index i = 0; i < candidates.rows(); ++i) {
                const Scalar improvement = expected_improvement(minimum, means[i], standard_deviations[i]);
                if (improvement <= max_improvement) continue;
                max_improvement = improvement;
                best = candidates.row(i);
            }
        };
        const Index batch_size = 8 * (points.cols() + 1);
        const auto sample_box = [&](const Vector<Scalar>& centre, Scalar radius) {
            Dense<Scalar> candidates(batch_size, points.cols());
            for (Index axis = 0; axis < candidates.cols(); ++axis)
                for (Index i = 0; i < batch_size; ++i)
                    candidates(i, axis) =
                        std::clamp<Scalar>(centre[axis] + random.uniform(-radius, radius), 0, 1);
            return candidates;
        };
        score_candidates(sample_latin_hypercube<Scalar>(3 * batch_size, points.cols(), random));
        for (const Scalar radius : {0.15, 0.02}) score_candidates(sample_box(points.row(incumbent), radius));
        for (const Scalar radius : {0.1, 0.03, 0.01}) score_candidates(sample_box(best, radius));
        return best;
    }

private:
    /// One sweep of stochastic hill climbing on the likelihood: the data change little between proposals.
    GaussianProcess<Scalar> fit_model(const Dense<Scalar>& points, const Vector<Scalar>& values,
                                      RandomStream& random) {
        GaussianProcess<Scalar> model(points, values, length_scales_, noise_);
        const auto perturb_parameter = [&](Scalar& parameter, Scalar log_step, Scalar lower, Scalar upper) {
            const Scalar factor = std::exp(log_step * random.uniform(-1, 1));
            const Scalar previous = std::exchange(parameter, std::clamp(parameter * factor, lower, upper));
            GaussianProcess<Scalar> candidate(points, values, length_scales_, noise_);
            if (candidate.log_likelihood() > model.log_likelihood())
                model = std::move(candidate);
            else
                parameter = previous;
        };
        for (Scalar& length_scale : length_scales_) perturb_parameter(length_scale, 1, 0.05, 2);
        perturb_parameter(noise_, 5, 1e-8, 0.1);
        return model;
    }

    Vector<Scalar> length_scales_;
    Scalar noise_ = 1e-4;
};

}  // namespace nonet::detail
