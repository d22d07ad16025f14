#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/cross_products.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/solver/check_gram.hpp>
#include <nonet/solver/lasso/samples.hpp>
#include <nonet/solver/lasso_options.hpp>

namespace nonet::detail {

/// A centred and scaled regression, with the statistics that map its coefficients back to the data's scale.
template <Real Scalar>
struct LassoProblem {
    Dense<Scalar> gram = {};                ///< G, p x p, or empty.
    PredictorSamples<Scalar> samples = {};  ///< Set if G is empty. It refers to the data.
    Vector<Scalar> correlations = {};       ///< c, p.
    Vector<Scalar> means = {};              ///< Subtracted from each predictor.
    Vector<Scalar> scales = {};  ///< The multiplier of each centred predictor; 0 if it is constant.
    Scalar sqrt_sample_count = 1;
    Scalar response_mean = 0;
    Scalar response_scale = 1;  ///< s, which divides the ridge penalty.
    double tolerance_unit = 1;  ///< The response's norm, or a lower bound on it.

    /// The multipliers after which the inner products of centred predictors are the entries of G.
    [[nodiscard]] Vector<Scalar> get_gram_factors() const { return scales / sqrt_sample_count; }
};

/// The problem of given cross products, which are neither centred nor scaled.
template <Real Scalar>
LassoProblem<Scalar> make_gram_problem(Dense<Scalar> gram, const Dense<Scalar>& correlations) {
    check_gram<Scalar>(gram, correlations);
    const Index size = gram.rows();
    LassoProblem<Scalar> problem{.gram = std::move(gram),
                                 .correlations = correlations,
                                 .means = Vector<Scalar>::Zero(size),
                                 .scales = Vector<Scalar>::Ones(size),
                                 .tolerance_unit = 0};
    for (Index k = 0; k < size; ++k)
        if (const Scalar norm = std::sqrt(problem.gram(k, k)); norm > 0)
            problem.tolerance_unit =
                std::max(problem.tolerance_unit, static_cast<double>(std::abs(correlations(k, 0)) / norm));
    return problem;
}

/// A problem without `gram` and `samples`. It centres and scales as glmnet does: variances divide by n, and
/// are about the mean even without an intercept.
template <Real Scalar>
LassoProblem<Scalar> make_scaled_problem(const DenseView<Scalar>& x, const DenseView<Scalar>& y,
                                         const LassoOptions& options) {
    check_argument(x.rows() >= 2 && x.cols() >= 1, "x",
                   "must have at least 2 samples and 1 predictor, got {} x {}", x.rows(), x.cols());
    check_response_column(y, x.rows(), "y", "x");
    const Index size = x.cols();
    const Scalar sqrt_n = std::sqrt(static_cast<Scalar>(x.rows()));
    LassoProblem<Scalar> problem{.correlations = Vector<Scalar>(size),
                                 .means = Vector<Scalar>(size),
                                 .scales = Vector<Scalar>(size),
                                 .sqrt_sample_count = sqrt_n,
                                 .response_mean = options.intercept ? y.mean() : 0};
    const Vector<Scalar> response = (y.col(0).array() - problem.response_mean) / sqrt_n;
    const Scalar response_norm = response.norm();
    problem.tolerance_unit = static_cast<double>(response_norm);
    if (response_norm > 0) problem.response_scale = response_norm;

    for (Index k = 0; k < size; ++k) {
        const Scalar mean = x.col(k).mean();
        if (!std::isfinite(mean)) check_finite(x, "x");
        const Scalar deviation = (x.col(k).array() - mean).matrix().norm() / sqrt_n;
        const bool is_constant = deviation <= 64 * std::numeric_limits<Scalar>::epsilon() * std::abs(mean);
        problem.means[k] = options.intercept ? mean : 0;
        problem.scales[k] = is_constant ? 0 : options.standardise ? 1 / deviation : 1;
        problem.correlations[k] =
            (x.col(k).array() - problem.means[k]).matrix().dot(response) * problem.scales[k] / sqrt_n;
    }
    return problem;
}

/// The Gram matrix of the samples `x`, centred and scaled with the statistics of `problem`.
template <Real Scalar>
Dense<Scalar> compute_scaled_gram(const DenseView<Scalar>& x, const LassoProblem<Scalar>& problem) {
    const Index size = x.cols();
    check_memory({}, static_cast<double>(size * size) * sizeof(Scalar), "the lasso");
    const Vector<Scalar> factors = problem.get_gram_factors();
    Dense<Scalar> panel;
    return compute_cross_products<Scalar>(x.rows(), size, [&](IndexRange rows) -> const Dense<Scalar>& {
        panel.resize(rows.size(), size);
        for (Index k = 0; k < size; ++k)
            panel.col(k) =
                (x.col(k).segment(rows.first, rows.size()).array() - problem.means[k]) * factors[k];
        return panel;
    });
}

/// True if the fits of a path amortise the cost of a Gram matrix.
inline bool is_gram_efficient(Index sample_count, Index predictor_count) {
    return predictor_count <= 2 * sample_count;
}

/// The problem of samples. `x` must outlive it.
///
/// @param allow_gram  Compute the Gram matrix if `is_gram_efficient`. A single fit does not amortise it.
template <Real Scalar>
LassoProblem<Scalar> make_data_problem(const DenseView<Scalar>& x, const DenseView<Scalar>& y,
                                       const LassoOptions& options, bool allow_gram) {
    LassoProblem<Scalar> problem = make_scaled_problem(x, y, options);
    if (allow_gram && is_gram_efficient(x.rows(), x.cols())) {
        problem.gram = compute_scaled_gram(x, problem);
        return problem;
    }
    check_memory({}, static_cast<double>(x.size()) * sizeof(float), "the lasso");
    problem.samples = {x.cols(), x.rows(),
                       [&x, means = problem.means, factors = problem.get_gram_factors()](
                           Index k) -> Vector<Scalar> { return (x.col(k).array() - means[k]) * factors[k]; }};
    return problem;
}

}  // namespace nonet::detail
