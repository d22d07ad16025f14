#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <nonet/graph/enrichment/enrichment.hpp>

#include "support/networks.hpp"
#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {
namespace {

Sparse<double> make_path_graph(Index nodes) {
    std::vector<Edge<double>> edges;
    for (Index node = 1; node < nodes; ++node) edges.push_back({node - 1, node});
    return adjacency_matrix(nodes, edges);
}

}  // namespace

TEST_CASE("Neighbourhoods and binary enrichment agree with SciPy for every distance") {
    const nlohmann::json stored = reference("enrichment");
    const Eigen::MatrixXd coordinates = to_matrix(stored["coordinates"]);
    Eigen::MatrixXd attribute = to_matrix(stored["attribute"]);
    attribute = (attribute.array() < 0).select(std::nan(""), attribute);
    std::vector<Edge<double>> edges;
    for (const auto& edge : stored["edges"])
        edges.push_back({edge[0].get<Index>(), edge[1].get<Index>(), edge[2].get<double>()});
    const Sparse<double> network = adjacency_matrix(coordinates.rows(), edges);
    const std::map<std::string, NeighbourhoodOptions> options_by_name = {
        {"hops", {Distance::hops}},
        {"line", {Distance::line}},
        {"path by line", {}},
        {"path by log", {.edge_length = EdgeLength::log}},
        {"path by inverse", {.edge_length = EdgeLength::inverse}},
        {"path by weight", {.edge_length = EdgeLength::weight}}};
    for (const auto& expected : stored["cases"]) {
        INFO(expected["name"].get<std::string>());
        NeighbourhoodOptions options = options_by_name.at(expected["name"].get<std::string>());
        options.radius_percentile = expected["percentile"].get<double>();
        const Neighbourhoods balls = neighbourhoods(network, coordinates, options);
        CHECK_THAT(balls.radius, WithinRel(expected["radius"].get<double>(), 1e-12));
        std::vector<Index> sizes(balls.node_count());
        for (Index node = 0; node < balls.node_count(); ++node) sizes[node] = std::ssize(balls[node]);
        CHECK(sizes == expected["sizes"].get<std::vector<Index>>());

        const Eigen::MatrixXd scores = to_matrix(expected["scores"]);
        const EnrichmentResult result = enrichment(balls, attribute, {.alpha = 0.05});
        CHECK(max_difference(result.scores, scores) < 1e-9);
        const std::vector<Index>& enriched = result.attributes[0].enriched;
        REQUIRE(std::ssize(enriched) == (scores.array() > -std::log10(0.05)).count());
        CHECK(result.scores(enriched.at(0), 0) == result.scores.maxCoeff());
    }
}

TEST_CASE("The default distance follows the weights, and the radius is at least one hop") {
    const Sparse<double> path_graph = make_path_graph(5);
    const Neighbourhoods balls = neighbourhoods(path_graph);
    CHECK(balls.distance == Distance::hops);
    CHECK(balls.radius == 1);
    CHECK(balls.mean_size() == 13.0 / 5);
    CHECK(balls[2][0] == 2);
    CHECK(neighbourhoods(path_graph, {.distance = Distance::path}).edge_length == EdgeLength::relative);
    const Sparse<double> probabilities = adjacency_matrix<double>(3, {{0, 1, 0.5}, {1, 2, 1}});
    CHECK(neighbourhoods(probabilities).edge_length == EdgeLength::relative);
    CHECK(neighbourhoods(probabilities, {.radius = 1}).edge_length == EdgeLength::log);
    CHECK(neighbourhoods(probabilities, {.absolute_weights = true}).edge_length == EdgeLength::log);
    CHECK(neighbourhoods(Sparse<double>(2 * probabilities), {.radius = 1}).edge_length ==
          EdgeLength::inverse);
    CHECK(enrich_network(probabilities, Eigen::MatrixXd(), Eigen::MatrixXd{{1}, {0}, {0}}, {}, {.alpha = 0.1})
              .neighbourhoods.edge_length == EdgeLength::log);
    // Too few pairs are connected, so the radius spans each component.
    CHECK(neighbourhoods(adjacency_matrix<double>(9, {{0, 1}, {1, 2}}), {.radius_percentile = 50}).radius ==
          2);
    CHECK(neighbourhoods(Sparse<double>(1, 1)).mean_size() == 1);
}

TEST_CASE("Permutation p-values approach the hypergeometric ones, whatever the offset") {
    RandomStream random(1);
    const Neighbourhoods balls = neighbourhoods(draw_weighted_network(60, 200, random), {Distance::hops});
    Eigen::MatrixXd values(60, 3);
    for (Index node = 0; node < 60; ++node) values(node, 0) = node % 7 == 0 ? std::nan("") : node % 3 == 0;
    values.col(1) = 0.1 * values.col(0);
    values.col(2) = values.col(0).array() + 1e6;
    const EnrichmentResult result = enrichment(balls, values, {.alpha = 0.001});
    const Eigen::MatrixXd p = (-std::log(10) * result.scores.array()).exp();
    CHECK(max_difference(p.col(1), p.col(0)) < 0.02);  // four standard errors
    CHECK(p.col(1) == p.col(2));
    CHECK(enrichment(balls, values).scores.col(2) == result.scores.col(0));  // Exact without permutations.
    CHECK_FALSE(result.attributes[0].numeric);
    CHECK(result.attributes[1].numeric);
    CHECK(result.attributes[1].known_count == 51);
}

TEST_CASE("Enrichment gives the same bits on any number of threads, from dense or sparse input") {
    RandomStream random(2);
    const Sparse<double> network = draw_weighted_network(300, 900, random);
    Eigen::MatrixXd values = draw_normal_matrix(300, 3, random);
    values.leftCols(2) = (values.leftCols(2).array() > 1).cast<double>();
    const auto compute_scores = [&](const auto& adjacency, int threads) {
        const Neighbourhoods balls =
            neighbourhoods(adjacency, {.radius_percentile = 3, .execution = {threads}});
        return enrichment(balls, values, {.permutations = 300, .execution = {threads}}).scores;
    };
    const Eigen::MatrixXd expected = compute_scores(network, 1);
    CHECK(compute_scores(network, 2) == expected);
    CHECK(compute_scores(Eigen::MatrixXf(network.toDense().cast<float>()), 4) == expected);
}

TEST_CASE("Enrichment takes coordinates and attributes of any scalar and matrix type") {
    RandomStream random(3);
    const Sparse<double> network = draw_weighted_network(40, 90, random);
    const Eigen::MatrixXd table = draw_normal_matrix(40, 4, random).array().round().max(0);
    const auto compute_scores = [&](const auto& coordinates, const auto& attributes) {
        return enrich_network(network, coordinates, attributes, {.radius = 1}, {.permutations = 50}).scores;
    };
    const Eigen::MatrixXd expected =
        enrichment(neighbourhoods(network, table, {.radius = 1}), table, {.permutations = 50}).scores;
    const Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> row_major =
        table.cast<long double>();
    const Eigen::SparseMatrix<float, Eigen::RowMajor, Index> sparse = table.cast<float>().sparseView();
    CHECK(compute_scores(row_major, sparse) == expected);
    CHECK(compute_scores(sparse, row_major) == expected);
    CHECK(compute_scores(Eigen::MatrixXd::Map(table.data(), 40, 4), table.rightCols(2)) ==
          expected.rightCols(2));
}

TEST_CASE("Neighbourhoods and enrichment report the progress of the whole job") {
    const Sparse<double> network = make_path_graph(200);
    Eigen::MatrixXd values = Eigen::MatrixXd::Identity(200, 3);
    values.rightCols(2) *= 2;
    check_progress([&](const Execution& execution) { neighbourhoods(network, {.execution = execution}); });
    check_progress(
        [&](const Execution& execution) { neighbourhoods(network, {.radius = 2, .execution = execution}); });
    for (const Eigen::MatrixXd& attributes :
         std::vector<Eigen::MatrixXd>{values, values.leftCols(1), values.rightCols(2)})
        check_progress([&](const Execution& execution) {
            const EnrichmentResult result = enrich_network(network, Eigen::MatrixXd(), attributes, {},
                                                           {.permutations = 200, .execution = execution});
            CHECK_FALSE(result.options.execution.progress);
            CHECK_FALSE(result.neighbourhoods.options.execution.progress);
        });
}

TEST_CASE("Attributes rank by their number of enriched nodes, and then by index") {
    const EnrichmentResult result{
        .attributes = {{.enriched = {0}}, {}, {.enriched = {0, 1}}, {.enriched = {1}}}};
    CHECK(rank_attributes(result, 9) == std::vector<Index>{2, 0, 3, 1});
    CHECK(rank_attributes(result, 2) == std::vector<Index>{2, 0});
}

TEST_CASE("Enrichment warns of attributes that cannot be enriched") {
    const Neighbourhoods balls = neighbourhoods(make_path_graph(4));
    const double unknown = std::nan("");
    const Eigen::MatrixXd values{
        {0, unknown, 2, 1}, {0, unknown, 2, 0}, {0, unknown, 2, 0}, {0, unknown, 2, 0}};
    const auto result =
        enrichment(balls, values, {.alpha = 0.5, .permutations = 1, .names = {"a", "b", "c", "d"}});
    CHECK(result.scores.leftCols(3).isZero(0));
    REQUIRE(result.warnings.size() == 2);
    CHECK_THAT(result.warnings[0], contains_text("'a' (2 in all)"));
    CHECK_THAT(result.warnings[1], contains_text("1 permutations cannot give p < 0.5"));
    CHECK(result.attributes[3].enriched.empty());  // p is exactly 0.5 at node 0
}

TEST_CASE("Neighbourhoods and enrichment reject invalid input") {
    const Sparse<double> path_graph = make_path_graph(400);
    const auto check_error = [&](const NeighbourhoodOptions& options, const std::string& text) {
        CHECK_THROWS_WITH(neighbourhoods(Sparse<double>(2 * path_graph), options), contains_text(text));
    };
    check_error({.distance = Distance::line}, "coordinates must be given");
    check_error({.edge_length = EdgeLength::log}, "at most 1");
    check_error({Distance::hops, EdgeLength::weight},
                "options.edge_length applies only if options.distance is 'path'");
    check_error({.radius = 0.5}, "at least 1 hop");
    check_error({.names = {"a"}}, "options.names");
    check_error({.radius_percentile = 0}, "options.radius_percentile must be in (0, 100], got 0");
    check_error({.radius = 400, .execution = {.memory_limit = 1e5}}, "memory");
    CHECK_THROWS_WITH(neighbourhoods(path_graph, Eigen::MatrixXd(Eigen::MatrixXd::Zero(3, 2))),
                      contains_text("a row for each of 400"));

    CHECK_THROWS_WITH(neighbourhoods(Eigen::MatrixXd{{0, -2}, {-2, 0}}, {.names = {"a", "b"}}),
                      contains_text("between 'a' and 'b' has weight -2"));

    const Neighbourhoods balls = neighbourhoods(make_path_graph(2));
    CHECK_THROWS_WITH(enrichment(balls, Eigen::MatrixXd{{1, 0}}), contains_text("a row for each of 2"));
    CHECK_THROWS_WITH(enrichment(balls, Eigen::MatrixXd{{1, 0}, {0, HUGE_VAL}}),
                      contains_text("'1' is infinite at node 1"));
    CHECK_THROWS_WITH(enrichment(balls, Eigen::MatrixXd{{1, 0}, {0, 1}}, {.alpha = 1}),
                      contains_text("options.alpha"));
    CHECK_THROWS_WITH(enrichment(balls, Eigen::MatrixXd{{1, 0}, {0, 1}}, {.fdr = 0}),
                      contains_text("options.fdr must be in (0, 1), got 0"));
}

}  // namespace nonet::test
