#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <set>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/simulate.hpp>

#include "support/networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

using Links = std::set<std::pair<Index, Index>>;

template <Real Scalar>
Links get_gospel_links(const gospel::Result<Scalar>& result) {
    Links links;
    for (const auto& edge : result.edges) links.emplace(edge.source, edge.target);
    return links;
}

/// Networks 0 to 2 and 3 to 4 are noisy copies of two networks, and 5 is unrelated.
template <Real Scalar = double>
std::vector<Sparse<Scalar>> draw_gospel_families(Index node_count = 120) {
    RandomStream random(3);
    std::vector<Sparse<Scalar>> networks;
    for (const Index copies : {3, 2, 1}) {
        const Sparse<Scalar> base = draw_weighted_network<Scalar>(node_count, 4 * node_count, random);
        for (Index copy = 0; copy < copies; ++copy) networks.push_back(shuffle_nodes(base, random, 0.15));
    }
    return networks;
}

TEMPLATE_TEST_CASE("GOSPEL links copies and nothing else", "", float, double, long double) {
    const auto result = gospel::infer(draw_gospel_families<TestType>());
    CHECK(get_gospel_links(result) == Links{{0, 1}, {0, 2}, {1, 2}, {3, 4}});
    CHECK(result.communities == std::vector<Index>{0, 0, 0, 1, 1, 2});
    CHECK(result.regressions[5].coefficients.empty());
    // With one predictor, theta is the alignment and R^2 its square.
    const auto& single = result.regressions[3];
    REQUIRE(single.coefficients.size() == 1);
    CHECK(std::abs(single.r_squared - single.coefficients[0].value * single.coefficients[0].value) < 1e-6);
}

TEST_CASE("GOSPEL finds the relevant predictors in Table 2's settings") {
    const auto topology =
        GENERATE(gospel::Topology::random, gospel::Topology::scale_free, gospel::Topology::small_world);
    const auto signal = GENERATE(gospel::Signal::additive, gospel::Signal::non_additive);
    const auto simulation = gospel::simulate<float>({.nodes = 200, .topology = topology, .signal = signal});
    for (const auto& alignments :
         {align_networks(simulation.networks), gospel::align_with_noise(simulation)}) {
        CHECK(simulation.f_measure(gospel::regress(alignments, simulation.response()).regressions[0]) == 1);
        CHECK(gospel::regress(alignments, 29).edges.empty());
    }
}

TEST_CASE("a regression's coefficients and errors are the grouped refit and its jackknife") {
    const auto alignments = align_networks(draw_gospel_families(), {.kernels = {.scales = {4}}});
    const auto regression = gospel::regress(alignments, 0).regressions[0];
    const auto& [scale, g, blocks] = alignments.scales[0];
    Eigen::MatrixXd z = Eigen::MatrixXd::Zero(6, 2);
    for (const auto& coefficient : regression.coefficients) z(coefficient.predictor, coefficient.group) = 1;
    z.conservativeResize(6, z.col(1).isZero() ? 1 : 2);
    const auto solve = [&](const Eigen::MatrixXd& matrix) {
        return Eigen::VectorXd(Eigen::MatrixXd(z.transpose() * matrix * z)
                                   .lu()
                                   .solve(Eigen::VectorXd(z.transpose() * matrix.col(0))));
    };
    Eigen::MatrixXd replicates(z.cols(), 32);
    for (Index block = 0; block < 32; ++block) replicates.col(block) = solve(g - 2 * blocks[block]);
    const Eigen::VectorXd errors =
        (replicates.colwise() - replicates.rowwise().mean()).rowwise().norm() * std::sqrt(31.0 / 32);
    REQUIRE(regression.coefficients.size() == 2);
    for (const auto& coefficient : regression.coefficients) {
        CHECK_THAT(coefficient.value, WithinAbs(solve(g)[coefficient.group], 1e-8));
        CHECK_THAT(coefficient.error, WithinAbs(errors[coefficient.group], 1e-8));
    }
    const double sample_count = 120 * 117 / 2.0;
    CHECK_THAT(regression.criterion,
               WithinRel(sample_count * std::log(1 - regression.r_squared) +
                             static_cast<double>(z.cols()) * std::log(sample_count * 25),
                         1e-9));
}

TEST_CASE("removing a group from the jackknife equals solving without it") {
    const auto alignment = align_networks(draw_gospel_families()).scales[0];
    gospel::detail::Jackknife<double> updated(alignment.matrix, alignment.blocks, 0, {{5}, {1}, {3, 4}, {2}},
                                              true);
    REQUIRE(updated.remove_group(0));
    REQUIRE(updated.remove_group(2));
    const gospel::detail::Jackknife<double> fresh(alignment.matrix, alignment.blocks, 0, {{2}, {1}}, false);
    CHECK(max_difference(updated.coefficients(), fresh.coefficients()) < 1e-12);
    CHECK(max_difference(updated.errors(), fresh.errors()) < 1e-12);
}

TEST_CASE("paper() reports the penalised fit of equation 1, and its BIC") {
    gospel::Options options = gospel::Options::paper();
    const auto alignments = align_networks(draw_gospel_families(60), options.alignment());
    options.search = GENERATE(gospel::Search::bayesian, gospel::Search::grid);
    const auto regression = gospel::regress(alignments, 0, options).regressions[0];
    const auto selected =
        std::find(options.kernels.scales.begin(), options.kernels.scales.end(), regression.scale);
    const Eigen::MatrixXd g = alignments.scales.at(selected - options.kernels.scales.begin()).matrix;
    const auto residual = [&](const Eigen::VectorXd& b) { return 1 - 2 * g.col(0).dot(b) + b.dot(g * b); };
    const auto objective = [&](const Eigen::VectorXd& b) {
        double value = residual(b) + regression.lambda2 * b.lpNorm<1>();
        for (Index j = 1; j < 6; ++j)
            for (Index k = 1; k < 6; ++k)
                if (std::abs(g(j, k)) >= regression.tau) value += regression.lambda1 * std::abs(b[j] - b[k]);
        return value;
    };
    Eigen::VectorXd beta = Eigen::VectorXd::Zero(6);
    std::set<Index> groups;
    for (const auto& coefficient : regression.coefficients) {
        beta[coefficient.predictor] = coefficient.value;
        groups.insert(coefficient.group);
        CHECK(std::isnan(coefficient.error));
    }
    CHECK_THAT(regression.criterion, WithinRel(3600 * std::log(residual(beta)) +
                                                   static_cast<double>(groups.size()) * std::log(3600),
                                               1e-6));
    // No step of any set of predictors together improves the objective.
    for (int set = 1; set < 32; ++set) {
        Eigen::VectorXd step = Eigen::VectorXd::Zero(6);
        for (int j = 0; j < 5; ++j) step[j + 1] = 1e-5 * (set >> j & 1);
        CHECK(std::min(objective(beta + step), objective(beta - step)) > objective(beta) - 1e-13);
    }
}

TEST_CASE("GOSPEL's symmetrisation, lasso baseline and Bayesian search with the default criterion") {
    std::vector<Sparse<double>> networks = draw_gospel_families();
    const Links expected = get_gospel_links(gospel::infer(networks));
    CHECK(get_gospel_links(gospel::infer(networks, {.search = gospel::Search::bayesian})) == expected);
    const auto baseline = gospel::infer(networks, {.fuse = false});
    CHECK(get_gospel_links(baseline) == expected);
    CHECK(baseline.regressions[0].lambda1 == 0);

    // The regression of a duplicate selects only its copy, while the others select both.
    networks.push_back(networks[0]);
    const auto either = gospel::infer(networks);
    CHECK(get_gospel_links(either) == Links{{0, 1}, {0, 2}, {0, 6}, {1, 2}, {1, 6}, {2, 6}, {3, 4}});
    CHECK(get_gospel_links(gospel::infer(networks, {.symmetrisation = gospel::Symmetrisation::both})) ==
          Links{{0, 6}, {1, 2}, {3, 4}});
    CHECK_THAT(either.edges[0].weight, WithinAbs(1, 1e-8));
    CHECK(std::isfinite(either.regressions[0].criterion));
    CHECK(either.regressions[0].scale == 16);
}

TEST_CASE("GOSPEL does not depend on order, units, labels, storage, precision or threads") {
    const std::vector<Sparse<double>> networks = draw_gospel_families();
    const auto result = gospel::infer(networks, {.execution = {.threads = 1}});
    for (const int threads : {2, 4})
        CHECK(gospel::infer(networks, {.execution = {.threads = threads}}).edges == result.edges);
    CHECK(max_difference(gospel::infer(draw_gospel_families<float>()).adjacency(), result.adjacency()) <
          1e-5);

    std::vector<Eigen::MatrixXd> reversed;
    for (Index k = 5; k >= 0; --k) reversed.emplace_back(networks[k] * (k % 2 == 0 ? 1e9 : 1e-12));
    CHECK(max_difference(Eigen::MatrixXd(gospel::infer(reversed).adjacency()).reverse(), result.adjacency()) <
          1e-9);

    std::vector<Sparse<double>> relabelled;
    for (const Sparse<double>& network : networks) {
        RandomStream random(9);
        relabelled.push_back(shuffle_nodes(network, random));
    }
    CHECK(max_difference(gospel::infer(relabelled).adjacency(), result.adjacency()) < 1e-9);
}

TEST_CASE("GOSPEL leaves out zero kernels, reports sampling, and rejects invalid arguments") {
    std::vector<Sparse<double>> networks = draw_gospel_families();
    const auto sampled = gospel::infer(networks, {.kernels = {.columns = 96}});
    CHECK(get_gospel_links(sampled) == get_gospel_links(gospel::infer(networks)));
    CHECK_THAT(sampled.warnings.at(0), contains_text("96 of 120 kernel columns"));

    networks = {networks[0], make_star_network(120), networks[1], Sparse<double>(120, 120)};
    const gospel::Options named{.names = {"a", "star", "b", "empty"}};
    const auto result = gospel::infer(networks, named);
    CHECK(gospel::infer(align_networks(networks), named).names == named.names);
    CHECK(result.left_out == std::vector<Index>{1, 3});
    CHECK(get_gospel_links(result) == Links{{0, 2}});
    CHECK_THAT(result.warnings.at(0), contains_text("network 'star'"));
    CHECK_THROWS_WITH(gospel::regress(networks, 1, named),
                      contains_text("response must have a non-zero kernel, but network 'star'"));
    CHECK_THROWS_WITH(gospel::regress(networks, 4), contains_text("response must be in [0, 4), got 4"));
    CHECK_THROWS_WITH(gospel::infer(networks, {.alpha = 0}),
                      contains_text("options.alpha must be in (0, 1], got 0"));
    CHECK_THROWS_WITH(gospel::infer(networks, {.names = {"a", "b", "a", "c"}}),
                      contains_text("'a' occurs twice"));
    networks.resize(2);
    CHECK_THROWS_WITH(gospel::infer(networks),
                      contains_text("at least 2 with a non-zero kernel, got 1; network '1' has"));
    networks.resize(1);
    CHECK_THROWS_WITH(gospel::infer(networks), contains_text("at least 2"));
}

TEST_CASE("each symmetrisation merges the two coefficients of a pair") {
    const std::vector<gospel::Regression<double>> regressions = {
        {0, {{1, 0.5}, {2, -0.75}}}, {1, {{0, 0.25}, {2, 0.125}}}, {2, {{1, -0.125}}}};
    const auto link_by = [&](Symmetrisation rule) {
        return gospel::detail::link_networks(regressions, rule);
    };
    using Edges = std::vector<Edge<double>>;
    CHECK(link_by(Symmetrisation::either) == Edges{{0, 2, -0.75}, {0, 1, 0.5}, {1, 2, 0.125}});
    CHECK(link_by(Symmetrisation::maximum) == link_by(Symmetrisation::either));
    CHECK(link_by(Symmetrisation::both) == Edges{{0, 1, 0.5}, {1, 2, 0.125}});
    CHECK(link_by(Symmetrisation::mean) == Edges{{0, 1, 0.375}, {0, 2, -0.375}});
    CHECK(link_by(Symmetrisation::minimum) == Edges{{0, 1, 0.25}, {1, 2, -0.125}});
}

TEST_CASE("infer applies the symmetrisation, and regress ignores it") {
    const auto alignments = align_networks(draw_gospel_families(60));
    const gospel::Options options{.symmetrisation = Symmetrisation::minimum};
    const auto result = gospel::infer(alignments, options);
    CHECK(result.edges == gospel::detail::link_networks(result.regressions, Symmetrisation::minimum));
    CHECK(result.edges != gospel::infer(alignments).edges);
    CHECK(get_gospel_links(gospel::regress(alignments, 3, options)) == Links{{3, 4}});
}

TEST_CASE("infer and regress accept lazy views") {
    std::vector<Sparse<double>> networks = draw_gospel_families(60);
    const auto expected = gospel::infer(networks).edges;
    const auto expected_of_first = gospel::regress(networks, 0).edges;
    REQUIRE_FALSE(expected_of_first.empty());

    using RowMajor64 = Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>;
    const auto copies =
        networks | std::views::transform([](const Sparse<double>& network) { return RowMajor64(network); });
    CHECK(gospel::infer(copies).edges == expected);
    CHECK(gospel::regress(copies, 0).edges == expected_of_first);

    networks.insert(networks.begin(), Sparse<double>(3, 3));
    auto filtered = networks | std::views::filter([](const auto& network) { return network.rows() > 3; });
    CHECK(gospel::infer(filtered).edges == expected);
    CHECK(gospel::regress(filtered, 0).edges == expected_of_first);
}

TEST_CASE("a GOSPEL result holds its options without their execution") {
    const auto result = gospel::infer(
        draw_gospel_families(60),
        {.alpha = 0.05, .seed = 5, .execution = {.threads = 1, .progress = [](const Progress&) {}}});
    CHECK(result.options.alpha == 0.05);
    CHECK(result.options.seed == 5);
    CHECK_FALSE(result.options.execution.progress);
}

TEST_CASE("GOSPEL reports the progress of the whole job") {
    const auto simulation = gospel::simulate({.nodes = 40, .predictors = 5});
    check_progress(
        [&](const Execution& execution) { gospel::infer(simulation.networks, {.execution = execution}); });
    check_progress([&](const Execution& execution) {
        gospel::regress(simulation.networks, 0, {.execution = execution});
    });
    check_progress(
        [&](const Execution& execution) { gospel::align_with_noise(simulation, {.execution = execution}); });
}

TEST_CASE("the default simulation of eight predictors gives the ten links among the blend and its parts") {
    CHECK(gospel::infer(gospel::simulate({.predictors = 8}).networks).edges.size() == 10);
}

}  // namespace nonet::test
