#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <vector>

#include <nonet/solver/fused_lasso.hpp>

#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {
namespace {

using FusedPairs = std::vector<Edge<double>>;

struct FusedCase {
    Eigen::MatrixXd x;
    Eigen::VectorXd y;
    FusedPairs pairs;

    [[nodiscard]] double compute_objective(const Eigen::VectorXd& b, const FusedLassoOptions& options) const {
        double value = (y - x.lazyProduct(b)).squaredNorm() + options.lambda2 * b.lpNorm<1>();
        for (const auto& [j, k, weight] : pairs) value += options.lambda1 * weight * std::abs(b[j] - b[k]);
        return value;
    }

    [[nodiscard]] FusedLasso<double> make_solver() const {
        const Gram<double> products = gram(x, y);
        return {products.xx, products.xy, pairs};
    }
};

/// Often singular, with strongly correlated and duplicated columns.
FusedCase draw_fused_case(Index predictors, RandomStream& random) {
    const Index samples = 2 + random.below(2 * predictors);
    FusedCase result{
        draw_normal_matrix(samples, predictors, random), draw_normal_matrix(samples, 1, random), {}};
    const Eigen::VectorXd shared = std::pow(6, random.below(3) - 1) * draw_normal_matrix(samples, 1, random);
    result.x.colwise() += shared;
    result.y = (result.y + shared).normalized();
    const double density = std::pow(random.uniform(0, 1.2), 3);
    const bool weighted = random.below(2) == 0;
    for (Index j = 0; j < predictors; ++j) {
        result.x.col(j).normalize();
        if (random.below(5) == 0) result.x.col(j) = result.x.col(random.below(j + 1));
        for (Index k = 0; k < j; ++k)
            if (random.uniform() < density) result.pairs.push_back({j, k, weighted ? random.uniform() : 1});
    }
    return result;
}

FusedLassoOptions draw_fused_penalties(RandomStream& random) {
    const auto draw_penalty = [&] { return random.below(8) == 0 ? 0 : std::pow(10, random.uniform(-5, 0)); };
    return {draw_penalty(), draw_penalty()};
}

}  // namespace

TEST_CASE("The fused lasso reaches cvxpy's minima") {
    for (const auto& stored : reference("fused_lasso")) {
        FusedCase problem{to_matrix(stored["x"]), to_matrix(stored["y"]), {}};
        for (const auto& pair : stored["pairs"])
            problem.pairs.push_back({pair[0].get<Index>(), pair[1].get<Index>(), pair[2].get<double>()});
        for (const auto& minimum : stored["minima"]) {
            const FusedLassoOptions options{minimum["lambda1"].get<double>(),
                                            minimum["lambda2"].get<double>()};
            INFO(stored["name"].get<std::string>() << ", " << options.lambda1 << ", " << options.lambda2);
            const auto result = fused_lasso(problem.x, problem.y, problem.pairs, options);
            const double expected = minimum["objective"].get<double>();
            CHECK(result.converged);
            CHECK(result.gap < 1e-9);
            CHECK_THAT(problem.compute_objective(result.coefficients, options), WithinAbs(expected, 1e-9));
            CHECK_THAT(result.objective + problem.y.squaredNorm(), WithinAbs(expected, 1e-9));
        }
    }
}

TEMPLATE_TEST_CASE("The fused lasso has the closed form on orthogonal predictors", "", float, double,
                   long double) {
    // Fuse first, then shrink: (3, 2.5, 1, -0.1) -> (2.5, 2.5, 1.5, -0.1) -> (2.25, 2.25, 1.25, 0).
    const Dense<TestType> identity = Dense<TestType>::Identity(4, 4);
    const Vector<TestType> c = Eigen::Vector4d(3, 2.5, 1, -0.1).cast<TestType>();
    const auto result =
        FusedLasso(identity, c, FusedPairs{{0, 1, 2}, {1, 2, 1}}).solve({.lambda1 = 1, .lambda2 = 0.5});
    CHECK(max_difference(result.coefficients, Eigen::Vector4d(2.25, 2.25, 1.25, 0)) < tolerance<TestType>);
    CHECK(result.coefficients[0] == result.coefficients[1]);
    CHECK(result.coefficients[3] == 0);
    CHECK(result.groups == std::vector<Index>{0, 0, 1, -1});
    CHECK(result.group_count == 2);
}

TEST_CASE("The fused lasso behaves as in Table 1 of the GOSPEL paper") {
    // 0 is relevant and alone; 1 irrelevant and alone; 2 is relevant and 3 resembles it; 4 and 5 are alike
    // and irrelevant.
    Eigen::MatrixXd alignments = Eigen::MatrixXd::Identity(6, 6);
    alignments(2, 3) = alignments(3, 2) = alignments(4, 5) = alignments(5, 4) = 0.9;
    const Eigen::VectorXd c{{0.6, 0.02, 0.6, 0.54, 0.03, 0.01}};
    const FusedLasso solver(alignments, c, FusedPairs{{2, 3, 2}, {4, 5, 2}});
    const Eigen::VectorXd b = solver.solve({.lambda1 = 0.05, .lambda2 = 0.1}).coefficients;
    CHECK_THAT(b[0], WithinAbs(0.55, 1e-10));
    CHECK(b[1] == 0);
    CHECK_THAT(b[2], WithinAbs((1.14 - 0.1) / 3.8, 1e-10));
    CHECK(b[3] == b[2]);
    CHECK(b[4] == 0);
    CHECK(b[5] == 0);
    CHECK(solver.solve({.lambda2 = 0.1}).coefficients[3] == 0);  // the plain lasso misses it
}

TEST_CASE("No set of coefficients can move to a lower fused lasso objective") {
    // The penalty's directional derivative is linear between the indicators of sets, so this is a proof.
    RandomStream random(1);
    for (int run = 0; run < 200; ++run) {
        const FusedCase problem = draw_fused_case(7, random);
        const FusedLassoOptions options = draw_fused_penalties(random);
        const auto result = problem.make_solver().solve(options);
        const double minimum = problem.compute_objective(result.coefficients, options);
        double min_perturbed = minimum;
        for (int set = 1; set < 128; ++set) {
            for (const double step : {-1e-6, 1e-6}) {
                Eigen::VectorXd perturbed = result.coefficients;
                for (int j = 0; j < 7; ++j) perturbed[j] += step * (set >> j & 1);
                min_perturbed = std::min(min_perturbed, problem.compute_objective(perturbed, options));
            }
        }
        INFO("run " << run);
        CHECK(result.converged);
        CHECK(min_perturbed > minimum - 1e-13);
    }
}

TEST_CASE("The fused lasso's minimum does not depend on the start, the order or the units") {
    RandomStream random(2);
    for (int run = 0; run < 100; ++run) {
        const Index size = 2 + random.below(60);
        const FusedCase problem = draw_fused_case(size, random);
        const FusedLassoOptions options = draw_fused_penalties(random);
        const FusedLasso solver = problem.make_solver();
        const auto cold = solver.solve(options);

        const double unit = run % 2 == 0 ? 1e9 : 1e-12;
        FusedCase reversed{unit * problem.x.rowwise().reverse(), problem.y, problem.pairs};
        for (Edge<double>& pair : reversed.pairs)
            pair = {size - 1 - pair.source, size - 1 - pair.target, pair.weight};
        INFO("run " << run);
        for (const auto& other :
             {cold, solver.solve(options, draw_normal_matrix(size, 1, random)),
              solver.path({draw_fused_penalties(random), options}).back(),
              reversed.make_solver().solve({unit * options.lambda1, unit * options.lambda2})}) {
            CHECK(other.converged);
            CHECK_THAT(other.objective, WithinAbs(cold.objective, 1e-9));
        }
    }
}

TEST_CASE("The fused lasso takes sparse and float data") {
    RandomStream random(3);
    const Eigen::MatrixXf x = draw_normal_matrix<float>(40, 6, random).cwiseMax(0);
    const Eigen::VectorXf y = x.col(0) + x.col(1);
    const FusedPairs pairs{{0, 1}, {1, 2}, {4, 5}};
    const auto expected = fused_lasso(Eigen::MatrixXd(x.cast<double>()), y, pairs, {1, 1});
    const auto result = fused_lasso(Sparse<float>(x.sparseView()), y, pairs, {1, 1});
    CHECK(max_difference(result.coefficients, expected.coefficients) < 1e-6);
    CHECK(result.groups == expected.groups);
}

TEST_CASE("The fused lasso gives duplicates and a paired zero predictor one coefficient") {
    const Eigen::MatrixXd xx{{1, 1, 0}, {1, 1, 0}, {0, 0, 0}};
    const auto result =
        FusedLasso(xx, Eigen::VectorXd{{1, 1, 0}}, FusedPairs{{0, 1}, {1, 2}}).solve({.lambda1 = 1e-3});
    CHECK(result.group_count == 1);
    CHECK(max_difference(result.coefficients, Eigen::Vector3d::Constant(0.5)) < 1e-10);

    const auto empty = FusedLasso(Eigen::MatrixXd(0, 0), Eigen::VectorXd(0), FusedPairs{}).solve({});
    CHECK(empty.converged);
    CHECK(empty.group_count == 0);
}

TEST_CASE("The fused lasso takes pairs and penalties as any range") {
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(4, 4);
    const Eigen::VectorXd c{{3, 2.5, 1, -0.1}};
    const FusedPairs pairs{{0, 1}, {1, 2}};
    const std::vector<FusedLassoOptions> steps{{1, 2}, {1, 0.5}};
    const Eigen::VectorXd expected = FusedLasso(identity, c, pairs).path(steps).back().coefficients;

    const auto accept = [](const auto&) { return true; };
    const auto chain =
        std::views::iota(0, 2) | std::views::transform([](int j) { return Edge<float>{j, j + 1}; });
    const auto step_copies = steps | std::views::transform([](FusedLassoOptions step) { return step; });
    CHECK(FusedLasso(identity, c, chain).path(step_copies).back().coefficients == expected);
    const FusedLasso filtered(identity, c, pairs | std::views::filter(accept));
    CHECK(filtered.path(steps | std::views::filter(accept)).back().coefficients == expected);
    CHECK(max_difference(fused_lasso(identity, c, chain, steps[1]).coefficients, expected) < 1e-10);
    CHECK(max_difference(fused_lasso(identity, c, pairs | std::views::filter(accept), steps[1]).coefficients,
                         expected) < 1e-10);
    CHECK(max_difference(fused_lasso(identity, c, {{0, 1}, {1, 2}}, steps[1]).coefficients, expected) <
          1e-10);
}

TEST_CASE("The fused lasso reports when it has not converged") {
    const Eigen::MatrixXd ones = Eigen::MatrixXd::Ones(2, 2);
    const auto stopped =
        FusedLasso(ones, Eigen::VectorXd{{1, 1}}, FusedPairs{}).solve({.lambda2 = 0.5, .max_iterations = 0});
    CHECK_FALSE(stopped.converged);
    CHECK_THAT(stopped.gap, WithinAbs(1.5, 1e-9));
    // c lies outside the range of G, so the objective is unbounded below.
    CHECK_FALSE(FusedLasso(ones, Eigen::VectorXd{{1, -1}}, FusedPairs{}).solve({.lambda2 = 0.5}).converged);
}

TEST_CASE("The fused lasso rejects invalid input") {
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(3, 3);
    const Eigen::VectorXd c = Eigen::VectorXd::Ones(3);
    CHECK_THROWS_WITH(FusedLasso(identity, c, FusedPairs{{0, 3}}),
                      contains_text("pairs must have predictor indices in [0, 3), got (0, 3)"));
    CHECK_THROWS_WITH(FusedLasso(identity, c, FusedPairs{{0, 1, -1}}), contains_text("non-negative weight"));
    CHECK_THROWS_WITH(FusedLasso(Eigen::MatrixXd(0 * identity), c, FusedPairs{}),
                      contains_text("correlations must be 0 where the diagonal of gram is 0"));
    const FusedLasso solver(identity, c, FusedPairs{});
    CHECK_THROWS_WITH(solver.solve({.lambda2 = -1}), contains_text("options.lambda2"));
    CHECK_THROWS_WITH(solver.solve({}, Eigen::VectorXd::Ones(2)),
                      contains_text("start must be empty or have 3"));
    const Eigen::MatrixXd indefinite = (1.9 * identity).array() - 0.9;
    CHECK_THROWS_WITH(FusedLasso(indefinite, c, FusedPairs{}).solve({}), contains_text("semi-definite"));
}

}  // namespace nonet::test
