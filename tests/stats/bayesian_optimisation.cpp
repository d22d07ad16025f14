#include <cmath>
#include <numbers>

#include <nonet/stats/bayesian_optimisation.hpp>

#include "support/test.hpp"

namespace nonet::test {
namespace {

/// Its minimum on [-5, 10] x [0, 15] is 5 / (4 pi), at three points.
double branin(const Eigen::VectorXd& x) {
    constexpr double pi = std::numbers::pi;
    return std::pow(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6, 2) +
           10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
}

using ObjectiveFunction = double (*)(const Eigen::VectorXd&);

BayesianOptimisationResult minimise_in_cube(ObjectiveFunction objective, Index dimension_count,
                                            const BayesianOptimisationOptions& options = {}) {
    return bayesian_optimisation(objective, Eigen::VectorXd::Zero(dimension_count),
                                 Eigen::VectorXd::Ones(dimension_count), options);
}

}  // namespace

TEST_CASE("Expected improvement equals its integral") {
    double integral = 0;
    for (int step = 0; step < 200'000; ++step) {
        const double y = 1 - (step + 0.5) * 1e-4;
        integral += (1 - y) * std::exp(-std::pow((y - 1.5) / 2, 2) / 2) /
                    (2 * std::sqrt(2 * std::numbers::pi)) * 1e-4;
    }
    CHECK_THAT(detail::expected_improvement(1, 1.5, 2), WithinAbs(integral, 1e-8));
    CHECK(detail::expected_improvement(1, 0.25, 0) == 0.75);
}

TEST_CASE("A Gaussian process on one point has the closed-form posterior") {
    const detail::GaussianProcess<double> model(Eigen::MatrixXd{{0, 0}}, Eigen::VectorXd::Constant(1, 3),
                                                Eigen::Vector2d(1, 2), 0.25);
    const auto [means, deviations] = model.predict(Eigen::MatrixXd{{0.6, 1.6}});
    const double k = (1 + std::sqrt(5) + 5.0 / 3) * std::exp(-std::sqrt(5));
    CHECK_THAT(means[0], WithinRel(3 * k / 1.25, 1e-12));
    CHECK_THAT(deviations[0], WithinRel(std::sqrt(9 / 1.25 * (1 - k * k / 1.25)), 1e-12));
}

TEST_CASE("Bayesian optimisation finds the minimum of Branin's function") {
    // Fifty random points come this close about once in twenty runs.
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const auto result =
            bayesian_optimisation(&branin, Eigen::Vector2d(-5, 0), Eigen::Vector2d(10, 15), {.seed = seed});
        CHECK_THAT(result.value, WithinAbs(5 / (4 * std::numbers::pi), 0.05));
        CHECK(result.value == branin(result.point));
        CHECK(result.value == result.values.minCoeff());
        CHECK(result.points.rows() == 50);
        CHECK(result.points.col(0).minCoeff() >= -5);
        CHECK(result.points.col(1).maxCoeff() <= 15);
    }
}

TEST_CASE("Bayesian optimisation minimises a large step function in four dimensions") {
    // The two lowest steps fill 0.2% of the box.
    const ObjectiveFunction steps = [](const Eigen::VectorXd& x) {
        return 1e12 * std::floor(100 * (x.array() - 0.3).square().sum()) - 1e15;
    };
    for (std::uint64_t seed = 1; seed <= 5; ++seed)
        CHECK(minimise_in_cube(steps, 4, {.seed = seed}).value <= 1e12 - 1e15);
}

TEST_CASE("Bayesian optimisation depends on the seed, and not on the objective's units") {
    const ObjectiveFunction small = [](const Eigen::VectorXd& x) { return std::sin(7 * x[0]) + x[1]; };
    const ObjectiveFunction large = [](const Eigen::VectorXd& x) {
        return 0x1p900 * (std::sin(7 * x[0]) + x[1]);
    };
    const auto points = minimise_in_cube(small, 2, {.evaluations = 15}).points;
    CHECK(points == minimise_in_cube(large, 2, {.evaluations = 15}).points);
    CHECK(points != minimise_in_cube(small, 2, {.evaluations = 15, .seed = 2}).points);
}

TEST_CASE("Bayesian optimisation handles failed and constant values") {
    const ObjectiveFunction partly_undefined = [](const Eigen::VectorXd& x) {
        return x[0] > 0.6 ? std::nan("") : std::pow(x[0] - 0.2, 2);
    };
    CHECK_THAT(minimise_in_cube(partly_undefined, 1, {.evaluations = 20}).point[0], WithinAbs(0.2, 0.01));
    const auto constant =
        minimise_in_cube([](const Eigen::VectorXd&) { return 7.0; }, 2, {.evaluations = 20});
    CHECK(constant.value == 7);
    CHECK(constant.points.allFinite());
    CHECK_THROWS_WITH(
        minimise_in_cube([](const Eigen::VectorXd&) { return HUGE_VAL; }, 2, {.evaluations = 9}),
        contains_text("none of 9 values was finite"));
}

TEST_CASE("Bayesian optimisation takes bounds of any scalar type, and returns its options") {
    const auto expected =
        bayesian_optimisation(&branin, Eigen::Vector2d(-5, 0), Eigen::Vector2d(10, 15), {.evaluations = 9});
    const auto result = bayesian_optimisation(&branin, Eigen::Vector2f(-5, 0), Vector<long double>{{10, 15}},
                                              {.evaluations = 9});
    CHECK(result.points == expected.points);
    CHECK(result.options.evaluations == 9);
}

TEST_CASE("Bayesian optimisation rejects an invalid box or option") {
    CHECK_THROWS_WITH(bayesian_optimisation(&branin, Eigen::Vector2d(0, 1), Eigen::Vector2d(1, 0)),
                      contains_text("axis 1"));
    CHECK_THROWS_WITH(minimise_in_cube(&branin, 0), contains_text("same size"));
    CHECK_THROWS_WITH(minimise_in_cube(&branin, 2, {.evaluations = 0}),
                      contains_text("options.evaluations must be in [1, 2000], got 0"));
    CHECK_THROWS_WITH(minimise_in_cube(&branin, 2, {.initial_points = -1}),
                      contains_text("options.initial_points"));
}

}  // namespace nonet::test
