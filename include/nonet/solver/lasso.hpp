#pragma once

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/solver/lasso/check_options.hpp>
#include <nonet/solver/lasso/path.hpp>
#include <nonet/solver/lasso/problem.hpp>
#include <nonet/solver/lasso_options.hpp>

namespace nonet {

/// The fit at one step of a path.
///
/// @throws Error  If the path has no such step.
template <Real Scalar>
LassoResult<Scalar> lasso_at(const LassoPathResult<Scalar>& path, Index step) {
    detail::check_argument(step >= 0 && step < path.intercepts.size(), "step", "must be in [0, {}), got {}",
                           path.intercepts.size(), step);
    return {path.coefficients.col(step), path.intercepts[step], path.converged};
}

/// The lasso or elastic net at a sequence of penalties, as glmnet defines it: minimises
///
///     |y - a - Xb|^2 / (2n) + lambda (mixing |b|_1 + (1 - mixing) |b|^2 / (2 s)),
///
/// with s the standard deviation of y. Constant predictors get 0. It computes in at least double.
///
/// @param x        n x p, samples in rows. A sparse matrix is copied to a dense one.
/// @param y        n x 1.
/// @param options  See `LassoPathOptions`.
/// @throws Error   If the shapes disagree, an entry is not finite or an option is out of range.
template <Matrix X, DenseMatrix Y>
LassoPathResult<ScalarOf<X>> lasso_path(const X& x, const Y& y, const LassoPathOptions& options = {}) {
    using Work = Wide<ScalarOf<X>>;
    detail::check_lasso_path_options(options, "options");
    return detail::cast_lasso_path<ScalarOf<X>>(
        detail::fit_lasso_path<Work>(detail::to_dense<Work>(x), detail::to_dense<Work>(y), options));
}

/// `lasso_path` at one penalty.
template <Matrix X, DenseMatrix Y>
LassoResult<ScalarOf<X>> lasso(const X& x, const Y& y, double lambda, const LassoOptions& options = {}) {
    return lasso_at(lasso_path(x, y, detail::make_single_step_options(lambda, options)), 0);
}

/// The same path from cross products: minimises
///
///     b'Gb / 2 - c'b + lambda (mixing |b|_1 + (1 - mixing) |b|^2 / 2).
///
/// @param gram          G = X'X / n: p x p, symmetric and positive semi-definite.
/// @param correlations  c = X'y / n: p x 1.
/// @param options       See `LassoPathOptions`.
/// @throws Error        If the arguments cannot be such products, or an option is out of range.
template <Matrix G, DenseMatrix C>
LassoPathResult<ScalarOf<G>> gram_lasso_path(const G& gram, const C& correlations,
                                             const LassoPathOptions& options = {}) {
    using Work = Wide<ScalarOf<G>>;
    detail::check_lasso_path_options(options, "options");
    const auto problem =
        detail::make_gram_problem<Work>(detail::to_dense<Work>(gram), detail::to_dense<Work>(correlations));
    return detail::cast_lasso_path<ScalarOf<G>>(detail::solve_lasso_path(problem, options, false));
}

/// `gram_lasso_path` at one penalty.
template <Matrix G, DenseMatrix C>
LassoResult<ScalarOf<G>> gram_lasso(const G& gram, const C& correlations, double lambda,
                                    const LassoOptions& options = {}) {
    return lasso_at(gram_lasso_path(gram, correlations, detail::make_single_step_options(lambda, options)),
                    0);
}

}  // namespace nonet
