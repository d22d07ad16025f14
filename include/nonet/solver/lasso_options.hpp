#pragma once

#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet {

/// The options of one lasso fit.
struct LassoOptions {
    double mixing = 1;         ///< glmnet's alpha: 1 is the lasso, 0 ridge, and between them the elastic net.
    bool intercept = true;     ///< Fit an intercept. Ignored with a Gram matrix.
    bool standardise = true;   ///< Penalise predictors as if they had variance 1. Ignored with a Gram matrix.
    double tolerance = 1e-9;   ///< The change in the fit, relative to its size, at which it has converged.
    Index max_sweeps = 10000;  ///< The limit on sweeps of coordinate descent per working set.
};

/// One lasso fit.
template <Real Scalar>
struct LassoResult {
    Vector<Scalar> coefficients = {};  ///< p, on the scale of the data, with exact zeros.
    Scalar intercept = 0;              ///< 0 if none was fitted.
    bool converged = true;             ///< True if the tolerance was reached.
};

/// The options of a path of fits.
struct LassoPathOptions {
    LassoOptions fit = {};             ///< The options of each fit.
    std::vector<double> lambdas = {};  ///< Penalties, largest first; by default a geometric grid.
    Index steps = 100;                 ///< The grid's length. It starts where every coefficient is zero.
    double last_share = 0;  ///< The grid's last penalty over its first; 0 is 0.01 if n < p, else 0.0001.
};

/// Lasso fits at a sequence of penalties.
template <Real Scalar>
struct LassoPathResult {
    std::vector<double> lambdas = {};  ///< The penalties.
    Sparse<Scalar> coefficients = {};  ///< p x penalties, on the scale of the data.
    Vector<Scalar> intercepts = {};    ///< One for each penalty.
    bool converged = true;             ///< True if every fit reached the tolerance.
};

}  // namespace nonet
