#include <cmath>

#include "labnet/helpers.hpp"

namespace nonet::test {

TEST_CASE("a simulated Gaussian tree has unit variances and its links' correlations") {
    const auto data = labnet::simulate_gaussian({{0, 1, 0.5}, {1, 2, -0.8}}, {.genes = 3, .samples = 20'000});
    const Dense<double> covariance = data.expression.transpose().lazyProduct(data.expression) / 20'000;
    CHECK(max_difference(covariance, Dense<double>{{1, 0.5, -0.4}, {0.5, 1, -0.8}, {-0.4, -0.8, 1}}) < 0.04);
    CHECK(data.truth.coeff(1, 2) == -0.8);
    CHECK_THROWS_WITH(labnet::simulate_gaussian({{0, 1, 1}}, {}), contains_text("strength"));
}

TEST_CASE("simulated gene networks have the links of their topologies") {
    using enum labnet::Topology;
    for (const auto& [topology, links] : {std::pair{none, 0},
                                          {tree, 49},
                                          {scale_free, 49},
                                          {stars, 48},
                                          {band, 97},
                                          {modules, 600},
                                          {random, 50}}) {
        const auto data =
            labnet::simulate_gaussian({.genes = 50, .samples = 2, .topology = topology, .module_density = 1});
        CHECK(data.truth.nonZeros() == links);
        CHECK(data.expression.allFinite());
    }
}

TEST_CASE("simulated regulation has the signs of its links, has hubs, and can be recovered") {
    const auto data = labnet::simulate_regulation({.samples = 200, .max_regulators = 1});
    CHECK(data.truth.nonZeros() == 99);
    CHECK(data.expression.minCoeff() > 0);
    detail::for_each_nonzero(data.truth, [&](Index regulator, Index target, double sign) {
        if (std::abs(sign) > 2)
            CHECK(sign * correlation(data.expression.col(regulator), data.expression.col(target)) > 0);
    });
    const auto scores =
        labnet::evaluate(labnet::infer(data.expression, {.permutations = 20, .ranking = true}), data.truth);
    CHECK(scores.undirected_ranking.value_or(RankingResult{}).aupr > 0.8);
    CHECK(scores.degree_correlation > 0.8);
    CHECK_THROWS_WITH(labnet::simulate_regulation({.noise = -1}), contains_text("noise"));
}

TEST_CASE("an evaluation of a path against a star matches a manual calculation") {
    const labnet::Result<double> path{.genes = 4, .edges = {{0, 1, 1}, {2, 0, 1}, {2, 3, 1}}};
    const auto scores = labnet::evaluate(path, labnet::arrow_matrix(4, {{0, 1}, {0, 2}, {0, 3}}));
    CHECK(scores.undirected == Confusion{2, 1, 1, 2});
    CHECK(scores.directed == Confusion{1, 2, 2, 7});
    CHECK_THAT(scores.degree_correlation, WithinAbs(1 / std::sqrt(3), 1e-12));
    CHECK_THAT(scores.betweenness_correlation, WithinAbs(1 / std::sqrt(3), 1e-12));
    CHECK_FALSE(scores.undirected_ranking);
    CHECK(labnet::count_degrees(path)[2].targets == 2);
    CHECK(labnet::count_degrees(path)[0].regulators == 1);
    CHECK(labnet::count_candidate_links(path) == 12);
}

}  // namespace nonet::test
