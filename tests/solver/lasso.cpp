#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <nonet/solver/cross_validate_lasso.hpp>
#include <nonet/solver/gram.hpp>
#include <nonet/solver/lasso.hpp>

#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

/// The largest violation of the elastic net's optimality conditions, with nothing centred or scaled.
inline double compute_kkt_violation(const Dense<double>& x, const Vector<double>& y, const Vector<double>& b,
                                    double l1, double ridge) {
    Vector<double> residual = y;
    for (Index k = 0; k < b.size(); ++k) residual -= b[k] * x.col(k);
    double max_violation = 0;
    for (Index k = 0; k < b.size(); ++k) {
        const double slope = x.col(k).dot(residual) / static_cast<double>(x.rows()) - ridge * b[k];
        max_violation = std::max(
            max_violation, b[k] == 0 ? std::abs(slope) - l1 : std::abs(slope - std::copysign(l1, b[k])));
    }
    return max_violation;
}

TEST_CASE("lasso paths and their penalties are glmnet's, tall and wide") {
    const auto stored = reference("lasso");
    for (const auto& fit : stored["fits"]) {
        CAPTURE(fit["problem"], fit["mixing"], fit["intercept"], fit["standardise"]);
        const auto& problem = stored["problems"][fit["problem"].get<std::string>()];
        const Dense<double> x = to_matrix(problem["x"]);
        const Dense<double> y = to_matrix(problem["y"]);
        const LassoOptions options{fit["mixing"], fit["intercept"], fit["standardise"]};
        const auto path = lasso_path(x, y, {.fit = options, .steps = 4});
        CHECK(path.converged);
        for (Index step = 0; step < 4; ++step)
            CHECK_THAT(path.lambdas[step], WithinRel(fit["lambdas"][step].get<double>(), 1e-9));
        CHECK(max_difference(path.coefficients, to_matrix(fit["coefficients"])) < 1e-6);
        CHECK(max_difference(path.intercepts, to_matrix(fit["intercepts"])) < 1e-6);
        CHECK(path.coefficients.col(0).nonZeros() == 0);
        CHECK(max_difference(lasso(x, y, path.lambdas[2], options).coefficients,
                             lasso_at(path, 2).coefficients) < 1e-6);
    }
}

TEST_CASE("lasso cross-validation is cv.glmnet's, on any number of threads") {
    const auto stored = reference("lasso");
    const auto& expected = stored["validation"];
    const Dense<double> x = to_matrix(stored["problems"]["tall"]["x"]);
    const Dense<double> y = to_matrix(stored["problems"]["tall"]["y"]);
    LassoValidationOptions options{
        .path = {.lambdas = expected["lambdas"]}, .folds = 24, .execution = {.threads = 1}};
    const auto result = cross_validate_lasso(x, y, options);
    CHECK(max_difference(result.errors, to_matrix(expected["errors"])) < 1e-6);
    CHECK(max_difference(result.standard_errors, to_matrix(expected["standard_errors"])) < 1e-6);
    CHECK(result.path.lambdas[result.best] == expected["best"]);
    CHECK(result.path.lambdas[result.simplest] == expected["simplest"]);
    options.execution.threads = 4;
    CHECK(cross_validate_lasso(x, y, options).errors == result.errors);
    CHECK_THROWS_WITH(cross_validate_lasso(x, y, {.folds = 25}), contains_text("options.folds"));
    check_progress([&](const Execution& execution) {
        options.execution = execution;
        cross_validate_lasso(x, y, options);
    });
}

TEST_CASE(
    "the lasso is optimal with strong correlations, duplicates, constants and more predictors than samples") {
    RandomStream random;
    for (int trial = 0; trial < 24; ++trial) {
        const Index samples = 5 + random.below(40);
        Dense<double> x = draw_normal_matrix(samples, 4 + random.below(120), random);
        x.colwise() += (trial % 3 * 10) * draw_normal_matrix(samples, 1, random).col(0);
        x.col(1) = -x.col(0);
        x.col(2).setZero();
        Dense<double> y = x.col(0) + x.col(3) + draw_normal_matrix(samples, 1, random);
        y *= std::sqrt(samples) / y.norm();
        const double mixing = trial % 2 == 0 ? 1 : 0.4;
        const LassoPathOptions options{
            .fit = {mixing, false, false}, .steps = trial % 4 < 2 ? 60 : 3, .last_share = 1e-4};
        const Gram<double> products = gram(x, y);
        const Dense<double> xx = products.xx / samples;
        const Dense<double> xy = products.xy / samples;
        for (const auto& path : {lasso_path(x, y, options), gram_lasso_path(xx, xy, options)}) {
            CAPTURE(trial);
            CHECK(path.converged);
            double max_violation = 0;
            for (Index step = 0; step < options.steps; ++step) {
                const double lambda = path.lambdas[step];
                max_violation =
                    std::max(max_violation, compute_kkt_violation(x, y, lasso_at(path, step).coefficients,
                                                                  lambda * mixing, lambda * (1 - mixing)));
            }
            CHECK(max_violation < 1e-7);
        }
    }
}

TEST_CASE("lasso cross-validation equals separate fits, with outliers and constant predictors") {
    RandomStream random;
    Dense<double> x = draw_normal_matrix(30, 6, random).array() + 5;
    const Dense<double> y = x.col(0) - x.col(1) + draw_normal_matrix(30, 1, random);
    x.col(2).setConstant(7);
    x.col(4).setZero();
    x(8, 4) = 1;
    for (const auto& [intercept, outlier] :
         {std::pair(true, 5.0), std::pair(false, 5.0), std::pair(true, 1e9)}) {
        x(3, 1) = outlier;
        const LassoPathOptions options{.fit = {.intercept = intercept}, .lambdas = {0.3, 0.03}};
        Eigen::Array2d expected = Eigen::Array2d::Zero();
        for (Index test_sample = 0; test_sample < 30; ++test_sample) {
            const std::vector<Index> train = leave_one_out(30).train(test_sample);
            const auto path = lasso_path(Dense<double>(x(train, Eigen::indexing::all)),
                                         Dense<double>(y(train, Eigen::indexing::all)), options);
            for (Index step = 0; step < 2; ++step)
                expected[step] += std::pow(y(test_sample) - path.intercepts[step] -
                                               lasso_at(path, step).coefficients.dot(x.row(test_sample)),
                                           2) /
                                  30;
        }
        const auto result = cross_validate_lasso(x, y, {.path = options, .folds = 30});
        CHECK(((result.errors.array() / expected - 1).abs() < 1e-7).all());
    }
}

TEST_CASE("a lasso path stays optimal over thousands of penalties, and over penalties in any order") {
    RandomStream random;
    Dense<double> x = draw_normal_matrix(90, 70, random);
    x.colwise() += 3 * draw_normal_matrix(90, 1, random).col(0);
    Dense<double> y = x.col(0) - x.col(3) + draw_normal_matrix(90, 1, random);
    y *= std::sqrt(90) / y.norm();
    for (const double mixing : {1.0, 0.3, 0.0}) {
        const LassoOptions fit{mixing, false, false};
        for (const LassoPathOptions& options :
             {LassoPathOptions{.fit = fit, .steps = 3000},
              LassoPathOptions{.fit = fit,
                               .lambdas = {0.2, 0.2, 0.01, 0.011, 0.1, 9, 1e-4, 0, 0.05, 0.04}}}) {
            CAPTURE(mixing, options.steps);
            const auto path = lasso_path(x, y, options);
            CHECK(path.converged);
            double max_violation = 0;
            for (Index step = 0; step < path.intercepts.size(); ++step) {
                const double lambda = path.lambdas[step];
                max_violation =
                    std::max(max_violation, compute_kkt_violation(x, y, lasso_at(path, step).coefficients,
                                                                  lambda * mixing, lambda * (1 - mixing)));
            }
            CHECK(max_violation < 1e-7);
        }
    }
}

TEST_CASE("the lasso in closed form: orthogonal predictors, ridge and no penalty") {
    const Dense<double> identity = Dense<double>::Identity(3, 3);
    const Dense<double> c{{2}, {-0.25}, {-1}};
    CHECK(gram_lasso(identity, c, 0.5).coefficients == Vector<double>{{1.5, 0, -0.5}});
    CHECK(max_difference(gram_lasso(identity, c, 3, {.mixing = 0}).coefficients, c / 4) < 1e-12);
    const Dense<double> x{{0, 7}, {1, 7}, {2, 7}};
    const auto line = lasso(x, Dense<double>{{1}, {3}, {5}}, 0);
    CHECK(max_difference(line.coefficients, Vector<double>{{2, 0}}) < 1e-12);
    CHECK_THAT(line.intercept, WithinAbs(1, 1e-12));
    CHECK(lasso(x, Dense<double>{{4}, {4}, {4}}, 0.1).intercept == 4);
}

TEST_CASE("the lasso does not depend on units, scalar type or storage") {
    RandomStream random;
    const Dense<double> x = draw_normal_matrix(20, 50, random);
    const Dense<double> y = x.col(0) - x.col(1) + draw_normal_matrix(20, 1, random);
    const Vector<double> expected = lasso(x, y, 0.1).coefficients;
    const Dense<double> large_x = 1e60 * x;
    const Dense<double> small_y = 1e-60 * y;
    CHECK(max_difference(Vector<double>(1e120 * lasso(large_x, small_y, 1e-61).coefficients), expected) <
          1e-8);
    const Sparse<float> sparse = x.cast<float>().sparseView();
    CHECK(max_difference(lasso(sparse, y, 0.1).coefficients, expected) < 1e-5);
    CHECK_FALSE(lasso(x, y, 0.001, {.max_sweeps = 1}).converged);
}

TEST_CASE("the lasso rejects invalid input and names the argument") {
    Dense<double> x = Dense<double>::Identity(3, 3);
    const Dense<double> y = Dense<double>::Ones(3, 1);
    CHECK_THROWS_WITH(lasso(x, x, 1), contains_text("y must be a column of 3"));
    CHECK_THROWS_WITH(lasso(x, y, -1), "lambda must be finite and non-negative, got -1");
    CHECK_THROWS_WITH(lasso(x, y, 1, {.mixing = 2}), "options.mixing must be in [0, 1], got 2");
    CHECK(catch_error([&] { lasso_path(x, y, {.fit = {.mixing = 2}}); }).argument == "options.fit.mixing");
    CHECK(catch_error([&] { cross_validate_lasso(x, y, {.path = {.lambdas = {-1}}}); }).argument ==
          "options.path.lambdas");
    CHECK_THROWS_WITH(lasso_at(lasso_path(x, y), 100), "step must be in [0, 100), got 100");
    x(1, 1) = 0;
    CHECK_THROWS_WITH(gram_lasso(x, y, 1), contains_text("entry (1, 0): correlations must be 0"));
    x(2, 1) = std::numeric_limits<double>::quiet_NaN();
    CHECK_THROWS_WITH(lasso(x, y, 1), contains_text("entry (2, 1): x must be finite"));
}

}  // namespace nonet::test
