#include <algorithm>
#include <ranges>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/score_nodes.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

#include "support/networks.hpp"
#include "support/planted_networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("the rankings of nodes retrieve planted nodes, with exact kernels and with a sketch") {
    const Index n = GENERATE(200, 1200);
    RandomStream random(n);
    const auto networks = draw_copies_with_moved_nodes(n, n / 20, 3, random);
    const auto contrast = gospel::contrast(networks, 0, 2);
    CHECK(contrast.names == std::vector<std::string>{"0", "2"});
    CHECK(std::ranges::is_sorted(contrast.nodes, {}, &gospel::NodeScore::similarity));
    CHECK(compute_planted_precision(contrast.nodes, n / 20) >= 0.95);
    const auto unexplained = gospel::find_unexplained_nodes(networks, gospel::infer(networks));
    REQUIRE(unexplained.size() == 3);
    CHECK(compute_planted_precision(unexplained[0].nodes, n / 20) >= 0.95);
}

TEST_CASE("a node's similarity is the cosine between rows of explicitly centred kernels") {
    constexpr Index n = 40;
    RandomStream random;
    const Sparse<double> base = draw_weighted_network(n, 150, random);
    std::vector<Sparse<double>> networks(3);
    for (Sparse<double>& network : networks) network = base + draw_weighted_network(n, 60, random);
    const gospel::Options options{.kernels = {.scaling = Scaling::absolute, .scales = {20}}};
    // Below 250 edges, column v is regressed on two basis functions of the degrees, without row v.
    std::vector<Dense<double>> kernels;
    for (const Sparse<double>& network : networks) {
        const Eigen::ArrayXd degrees = Dense<double>(network).rowwise().sum();
        const Vector<double> has_edges = (degrees > 0).cast<double>();
        const Vector<double> basis = 1 - (degrees / (degrees.sum() / has_edges.sum()) / -4).exp();
        Dense<double> kernel = diffusion_kernel(network, 20.0);
        for (Index v = 0; v < n; ++v) {
            const auto centre_without_row = [&](Vector<double> column) {
                Vector<double> indicator = has_edges;
                indicator[v] = column[v] = 0;
                column -= indicator.dot(column) / indicator.sum() * indicator;
                return column;
            };
            const Vector<double> x = centre_without_row(basis).normalized();
            const Vector<double> y = centre_without_row(kernel.col(v));
            kernel.col(v) = y - x.dot(y) * x;
        }
        kernels.emplace_back(kernel.normalized());
    }
    const auto check_scores = [&](const std::vector<gospel::NodeScore>& scores, const Dense<double>& other) {
        REQUIRE(std::ssize(scores) == n);
        for (const auto& [node, name, similarity] : scores)
            CHECK_THAT(similarity,
                       WithinAbs(kernels[0].row(node).normalized().dot(other.row(node).normalized()), 1e-4));
    };
    check_scores(gospel::contrast(networks, 0, 1, options).nodes, kernels[1]);
    const auto result = gospel::regress(networks, 0, options);
    Dense<double> fitted = Dense<double>::Zero(n, n);
    for (const auto& coefficient : result.regressions[0].coefficients)
        fitted += coefficient.value * kernels[coefficient.predictor];
    check_scores(gospel::find_unexplained_nodes(networks, result)[0].nodes, fitted);
}

TEST_CASE("nodes without edges have no score, nor have those of a network without predictors") {
    RandomStream random;
    auto networks = draw_copies_with_moved_nodes(100, 0, 2, random);
    networks[0].prune([](Index row, Index column, double) { return row != 3 && column != 3; });
    networks[1].prune([](Index row, Index column, double) { return row != 7 && column != 7; });
    networks.push_back(draw_weighted_network(100, 400, random));
    const auto unexplained = gospel::find_unexplained_nodes(networks, gospel::infer(networks));
    for (const auto& scores :
         {gospel::contrast(networks, 0, 1).nodes, unexplained[0].nodes, unexplained[1].nodes}) {
        CHECK(scores.size() == 98);
        for (const Index node : {3, 7}) CHECK(!std::ranges::contains(scores, node, &gospel::NodeScore::node));
    }
    CHECK(unexplained[2].nodes.empty());
}

TEST_CASE("the rankings of nodes take lazy lists, report progress and check their arguments") {
    RandomStream random;
    auto networks = draw_copies_with_moved_nodes(100, 5, 2, random);
    const auto result = gospel::infer(networks);
    const auto get_similarities = [](const std::vector<gospel::NodeScore>& scores) {
        return scores | std::views::transform(&gospel::NodeScore::similarity) |
               std::ranges::to<std::vector>();
    };
    auto lazy = networks | std::views::filter([](const auto&) { return true; }) |
                std::views::transform([](const Sparse<double>& network) { return network; });
    CHECK(get_similarities(gospel::contrast(lazy, 0, 1, {.execution = {.threads = 3}}).nodes) ==
          get_similarities(gospel::contrast(networks, 0, 1, {.execution = {.threads = 1}}).nodes));
    CHECK(get_similarities(gospel::find_unexplained_nodes(lazy, result)[0].nodes) ==
          get_similarities(gospel::find_unexplained_nodes(networks, result)[0].nodes));
    check_progress(
        [&](const Execution& execution) { gospel::contrast(networks, 0, 1, {.execution = execution}); });
    check_progress(
        [&](const Execution& execution) { gospel::find_unexplained_nodes(networks, result, execution); });

    CHECK(catch_error([&] { gospel::contrast(networks, 2, 1); }).argument == "first");
    CHECK(catch_error([&] { gospel::contrast(networks, 1, 1); }).argument == "second");
    CHECK(catch_error([&] { gospel::contrast(networks, 0, 1, {.node_names = {"a"}}); }).argument ==
          "options.node_names");
    networks.emplace_back(100, 100);
    CHECK(catch_error([&] { gospel::contrast(networks, 0, 2); }).argument == "networks[2]");
    CHECK(catch_error([&] { gospel::find_unexplained_nodes(networks, result); }).argument == "networks");
}

}  // namespace nonet::test
