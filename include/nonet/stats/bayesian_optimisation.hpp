// Minimisation of an expensive function over a box.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <type_traits>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/random.hpp>
#include <nonet/stats/optimise/bayesian_search.hpp>

namespace nonet {

/// Options of `bayesian_optimisation`.
struct BayesianOptimisationOptions {
    Index evaluations = 50;             ///< Calls of the objective in total; at most 2,000.
    Index initial_points = 0;           ///< How many of them form a Latin hypercube; 0 means 2d + 2.
    std::uint64_t seed = default_seed;  ///< Determines every point.
};

/// The best point found, and every evaluation.
struct BayesianOptimisationResult {
    Vector<double> point = {};                 ///< The first point with the lowest value.
    double value = 0;                          ///< The objective there.
    Dense<double> points = {};                 ///< evaluations x d, in order.
    Vector<double> values = {};                ///< The objective at each.
    BayesianOptimisationOptions options = {};  ///< The options used.
};

namespace detail {

template <Real Scalar>
BayesianOptimisationResult minimise_in_box(const std::function<Scalar(const Vector<Scalar>&)>& objective,
                                           const Vector<Scalar>& lower, const Vector<Scalar>& upper,
                                           const BayesianOptimisationOptions& options) {
    constexpr Index max_evaluations = 2000;
    const Index dimension_count = lower.size();
    const Index evaluation_count = options.evaluations;
    check_argument(dimension_count > 0 && upper.size() == dimension_count, "lower",
                   "and upper must have the same size of at least 1, got {} and {}", dimension_count,
                   upper.size());
    for (Index axis = 0; axis < dimension_count; ++axis)
        check_argument(std::isfinite(upper[axis] - lower[axis]) && lower[axis] <= upper[axis], "lower",
                       "and upper must bound a finite interval on axis {}, got [{}, {}]", axis, lower[axis],
                       upper[axis]);
    check_argument(evaluation_count >= 1 && evaluation_count <= max_evaluations, "options.evaluations",
                   "must be in [1, {}], got {}", max_evaluations, evaluation_count);
    check_argument(options.initial_points >= 0, "options.initial_points", "must not be negative, got {}",
                   options.initial_points);

    const Index initial_count = std::min(
        evaluation_count, options.initial_points > 0 ? options.initial_points : 2 * dimension_count + 2);
    RandomStream random(options.seed);
    Dense<Scalar> unit_points(evaluation_count, dimension_count);
    unit_points.topRows(initial_count) =
        sample_latin_hypercube<Scalar>(initial_count, dimension_count, random);
    BayesianSearch<Scalar> search(dimension_count);
    Dense<Scalar> points(evaluation_count, dimension_count);
    Vector<Scalar> values(evaluation_count);
    Index best = -1;
    for (Index i = 0; i < evaluation_count; ++i) {
        if (i >= initial_count)
            unit_points.row(i) = search.propose_point(
                unit_points.topRows(i), log_transform_objective<Scalar>(values.head(i)), random);
        const Vector<Scalar> point =
            (lower + unit_points.row(i).transpose().cwiseProduct(upper - lower)).cwiseMin(upper);
        points.row(i) = point;
        values[i] = objective(point);
        if (std::isfinite(values[i]) && (best < 0 || values[i] < values[best])) best = i;
    }
    check_argument(best >= 0, "objective", "must be finite at some point, but none of {} values was finite",
                   evaluation_count);
    return {points.row(best), values[best], points, values, options};
}

NONET_PRECOMPILE(BayesianOptimisationResult minimise_in_box<double>(
    const std::function<double(const Vector<double>&)>&, const Vector<double>&, const Vector<double>&,
    const BayesianOptimisationOptions&))

}  // namespace detail

/// Minimises an expensive function over a box, by a Gaussian process and expected improvement.
///
/// The function may be discontinuous or piecewise constant, at any scale. An infinite or NaN value counts as
/// a failed evaluation. Search a parameter that spans orders of magnitude by its logarithm.
///
/// @param objective  A point of d doubles -> its value. Called in sequence on the caller's thread.
/// @param lower      d lower bounds.
/// @param upper      d upper bounds; one that equals its lower bound fixes that coordinate.
/// @param options    The number of evaluations and the seed.
/// @throws Error     If the box or an option is invalid, or no value was finite.
template <class Objective, DenseMatrix Lower = Vector<double>, DenseMatrix Upper = Vector<double>>
    requires std::is_invocable_r_v<double, Objective&, const Vector<double>&>
BayesianOptimisationResult bayesian_optimisation(Objective objective, const Lower& lower, const Upper& upper,
                                                 const BayesianOptimisationOptions& options = {}) {
    return detail::minimise_in_box<double>(std::ref(objective), lower.template cast<double>(),
                                           upper.template cast<double>(), options);
}

}  // namespace nonet
