#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/random.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/solver/lasso.hpp>
#include <nonet/solver/lasso/fold_errors.hpp>
#include <nonet/stats/classify/folds.hpp>

namespace nonet {

/// The options of `cross_validate_lasso`.
struct LassoValidationOptions {
    LassoPathOptions path = {};         ///< The penalties to compare, and the options of each fit.
    Index folds = 10;                   ///< The number of folds.
    std::uint64_t seed = default_seed;  ///< The folds are `k_folds` of this seed's stream.
    Execution execution = {};           ///< The folds run in parallel.
};

/// A lasso path with each penalty's error on held-out samples.
template <Real Scalar>
struct LassoValidationResult {
    LassoPathResult<Scalar> path = {};    ///< Fitted to all samples; `lasso_at` takes a step from it.
    Vector<double> errors = {};           ///< The mean squared error at each step.
    Vector<double> standard_errors = {};  ///< Of those means, from their variance over the folds.
    Index best = 0;                       ///< The step with the minimum error: glmnet's lambda.min.
    Index simplest = 0;  ///< The step with the largest penalty within one standard error of it: lambda.1se.
};

namespace detail {

/// Cross-validates `options.path.lambdas`. Of the result's `path`, only `converged` is set.
template <Real Scalar>
LassoValidationResult<Scalar> score_penalties(const DenseView<Scalar>& x, const DenseView<Scalar>& y,
                                              const LassoValidationOptions& options) {
    check_argument(options.folds >= 2 && options.folds <= x.rows(), "options.folds",
                   "must be at least 2 and at most the {} samples, got {}", x.rows(), options.folds);
    RandomStream random(options.seed);
    const Folds folds = k_folds(x.rows(), options.folds, random);
    const std::vector<double>& lambdas = options.path.lambdas;
    const Index step_count = std::ssize(lambdas);
    const LassoProblem<Scalar> full = step_count > 1 && is_gram_efficient(x.rows(), x.cols())
                                          ? make_data_problem(x, y, options.path.fit, true)
                                          : LassoProblem<Scalar>{};

    LassoValidationResult<Scalar> result;
    result.errors.setZero(step_count);
    std::vector<double> mean_squares(step_count);
    parallel_for(
        options.execution, "folds", options.folds,
        [&](Index fold) { return compute_fold_errors(x, y, full, folds, fold, options.path); },
        [&](Index, const LassoFoldErrors& fold) {
            const double weight = static_cast<double>(fold.test_count) / static_cast<double>(x.rows());
            for (Index step = 0; step < step_count; ++step) {
                result.errors[step] += weight * fold.errors[step];
                mean_squares[step] += weight * (fold.errors[step] * fold.errors[step]);
            }
            result.path.converged &= fold.converged;
        });

    result.standard_errors.resize(step_count);
    for (Index step = 0; step < step_count; ++step) {
        const double variance = std::max(0.0, mean_squares[step] - result.errors[step] * result.errors[step]);
        result.standard_errors[step] = std::sqrt(variance / static_cast<double>(options.folds - 1));
        if (result.errors[step] < result.errors[result.best]) result.best = step;
    }
    const double max_error = result.errors[result.best] + result.standard_errors[result.best];
    result.simplest = result.best;
    for (Index step = 0; step < step_count; ++step)
        if (result.errors[step] <= max_error && lambdas[step] > lambdas[result.simplest])
            result.simplest = step;
    return result;
}

}  // namespace detail

/// `lasso_path` with k-fold cross-validation, as in cv.glmnet.
///
/// @param x        n x p, samples in rows.
/// @param y        n x 1.
/// @param options  See `LassoValidationOptions`.
/// @throws Error   As `lasso_path` does, or unless 2 <= folds <= n.
template <Matrix X, DenseMatrix Y>
LassoValidationResult<ScalarOf<X>> cross_validate_lasso(const X& x, const Y& y,
                                                        const LassoValidationOptions& options = {}) {
    using Work = Wide<ScalarOf<X>>;
    detail::check_lasso_path_options(options.path, "options.path");
    LassoPathResult<ScalarOf<X>> path = lasso_path(x, y, options.path);
    LassoValidationOptions fold_options = options;
    fold_options.path.lambdas = path.lambdas;
    const auto scores =
        detail::score_penalties<Work>(detail::to_dense<Work>(x), detail::to_dense<Work>(y), fold_options);
    path.converged &= scores.path.converged;
    return {std::move(path), scores.errors, scores.standard_errors, scores.best, scores.simplest};
}

}  // namespace nonet
