#pragma once

#include <span>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/lasso/path.hpp>
#include <nonet/solver/lasso/problem.hpp>
#include <nonet/solver/lasso_options.hpp>
#include <nonet/stats/classify/folds.hpp>

namespace nonet::detail {

/// The outcome of one fold of a cross-validation.
struct LassoFoldErrors {
    std::vector<double> errors = {};  ///< The mean squared test error at each penalty.
    Index test_count = 0;             ///< The number of held-out samples.
    bool converged = true;
};

/// A training set's problem. Its Gram matrix is that of all samples minus that of the test samples.
template <Real Scalar>
LassoProblem<Scalar> downdate_problem(const LassoProblem<Scalar>& full, const DenseView<Scalar>& test_x,
                                      const DenseView<Scalar>& train_x, const DenseView<Scalar>& train_y,
                                      const LassoOptions& options) {
    LassoProblem<Scalar> problem = make_scaled_problem(train_x, train_y, options);
    const Vector<Scalar> full_factors = full.get_gram_factors();
    Vector<Scalar> shifts(train_x.cols());
    Vector<Scalar> ratios = problem.get_gram_factors();
    for (Index k = 0; k < train_x.cols(); ++k) {
        shifts[k] = problem.sqrt_sample_count * ((problem.means[k] - full.means[k]) * full_factors[k]);
        ratios[k] = full.scales[k] > 0 ? ratios[k] / full_factors[k] : 0;
    }
    problem.gram = compute_scaled_gram(test_x, full);
    for (Index k = 0; k < train_x.cols(); ++k) {
        auto column = problem.gram.col(k);
        column = full.gram.col(k) - column - shifts[k] * shifts;
        // If test outliers account for nearly all of a predictor's variance, the subtraction has cancelled.
        if (problem.scales[k] > 0 && 100 * column[k] <= full.gram(k, k))
            return make_data_problem(train_x, train_y, options, true);
        column.array() *= ratios[k] * ratios.array();
    }
    return problem;
}

/// Fits a path without one fold, and tests it on that fold.
///
/// @param full  The problem of all samples if it has a Gram matrix, or else empty.
template <Real Scalar>
LassoFoldErrors compute_fold_errors(const DenseView<Scalar>& x, const DenseView<Scalar>& y,
                                    const LassoProblem<Scalar>& full, const Folds& folds, Index fold,
                                    const LassoPathOptions& options) {
    const auto copy_rows = [](const DenseView<Scalar>& matrix, std::span<const Index> rows) {
        return Dense<Scalar>(matrix(rows, Eigen::indexing::all));
    };
    const std::vector<Index> train = folds.train(fold);
    const std::vector<Index> test = folds.test(fold);
    const Dense<Scalar> train_x = copy_rows(x, train);
    const Dense<Scalar> train_y = copy_rows(y, train);
    const Dense<Scalar> test_x = copy_rows(x, test);
    const Dense<Scalar> test_y = copy_rows(y, test);
    const LassoPathResult<Scalar> path =
        full.gram.size() == 0
            ? fit_lasso_path<Scalar>(train_x, train_y, options)
            : solve_lasso_path(downdate_problem<Scalar>(full, test_x, train_x, train_y, options.fit), options,
                               false);

    LassoFoldErrors result{.test_count = std::ssize(test), .converged = path.converged};
    for (Index step = 0; step < path.intercepts.size(); ++step) {
        Vector<Scalar> residuals = test_y.col(0).array() - path.intercepts[step];
        for (typename Sparse<Scalar>::InnerIterator entry(path.coefficients, step); entry; ++entry)
            residuals -= entry.value() * test_x.col(entry.row());
        result.errors.push_back(
            static_cast<double>(residuals.squaredNorm() / static_cast<Scalar>(test.size())));
    }
    return result;
}

}  // namespace nonet::detail
