#include <algorithm>
#include <cmath>
#include <vector>

#include <nonet/graph/enrichment/enrichment.hpp>

#include "support/networks.hpp"
#include "support/test.hpp"

namespace nonet::test {
namespace {

/// Binary, normal, log-normal and left-skewed columns in turn, from standard normal ones.
Eigen::MatrixXd transform_marginals(Eigen::MatrixXd values) {
    for (Index column = 0; column < values.cols(); ++column)
        for (double& z : values.col(column)) {
            if (column % 4 == 0) z = z > 1;
            if (column % 4 == 2) z = std::exp(2 * z);
            if (column % 4 == 3) z = -std::exp(-2 * z);
        }
    return values;
}

}  // namespace

TEST_CASE("Random attributes rarely give a discovery") {
    RandomStream random(1);
    const Neighbourhoods balls = neighbourhoods(draw_weighted_network(200, 900, random), {Distance::hops});
    int failed_run_count = 0;
    for (int run = 0; run < 100; ++run)
        failed_run_count += std::ranges::any_of(
            enrichment(balls, transform_marginals(draw_normal_matrix(200, 12, random))).attributes,
            [](const AttributeEnrichment& attribute) { return !attribute.enriched.empty(); });
    CHECK(failed_run_count <= 10);  // The 99th percentile at a rate of 5%.
}

TEST_CASE("Planted attributes are found among null ones, also below the floor of the permutations") {
    RandomStream random(2);
    const Neighbourhoods balls = neighbourhoods(draw_weighted_network(300, 3000, random), {Distance::hops});
    Eigen::MatrixXd values = draw_normal_matrix(300, 200, random);
    for (const int member : balls[0]) values.row(member).head(4).array() += 4;
    values = transform_marginals(values);
    for (const EnrichmentOptions& options : {EnrichmentOptions{}, EnrichmentOptions{.permutations = 19}}) {
        const EnrichmentResult result = enrichment(balls, values, options);
        for (Index column = 0; column < 4; ++column) {
            REQUIRE(std::ranges::contains(result.attributes[column].enriched, 0));
            CHECK(result.attributes[column].min_q == result.q_values.col(column).minCoeff());
        }
        // The best test's q is its p times the number of all tests.
        CHECK_THAT(result.q_values.minCoeff(),
                   WithinRel(300 * 200 * std::pow(10, -result.scores.maxCoeff()), 1e-9));
        Index enriched_count = 0;
        for (const AttributeEnrichment& attribute : result.attributes)
            enriched_count += std::ssize(attribute.enriched);
        CHECK(enriched_count == (result.q_values.array() <= 0.05).count());
    }
    CHECK(enrichment(balls, values.col(1), {.alpha = 0.1, .permutations = 19}).scores.maxCoeff() ==
          std::log10(20));
}

TEST_CASE("Analytic p-values agree with permutations, whatever the offset and the unknown values") {
    RandomStream random(3);
    const Neighbourhoods balls = neighbourhoods(draw_weighted_network(80, 500, random), {Distance::hops});
    Eigen::VectorXd values = draw_normal_matrix(80, 1, random);
    values.head(9).setConstant(std::nan(""));
    const Eigen::MatrixXd scores = enrichment(balls, values).scores;
    const Eigen::MatrixXd permuted = enrichment(balls, values, {.alpha = 0.05}).scores;
    for (Index node = 0; node < 80; ++node)
        CHECK_THAT(std::pow(10, -scores(node)), WithinAbs(std::pow(10, -permuted(node)), 0.02));
    CHECK(max_difference(enrichment(balls, Eigen::VectorXd(1e300 * (values.array() + 1e3))).scores, scores) <
          1e-6);
}

TEST_CASE("The default neighbourhoods do not depend on the weights' unit, even with ties at the radius") {
    RandomStream random(4);
    Sparse<double> network = draw_weighted_network(200, 600, random);
    const double max_weight = network.coeffs().maxCoeff();
    network.coeffs() = (6 * network.coeffs() / max_weight).ceil();  // 1/2 = 1/3 + 1/6 = 1/4 + 1/4, and so on.
    const auto list_members = [](const Neighbourhoods& balls) {
        std::vector<std::vector<int>> lists;
        for (const MemberSet& set : balls.members)
            std::ranges::sort(lists.emplace_back(set.begin(), set.end()));
        return lists;
    };
    for (const double percentile : {0.5, 4.0, 10.0, 20.0}) {
        const NeighbourhoodOptions options{.radius_percentile = percentile};
        const auto expected = list_members(neighbourhoods(network, options));
        for (const double factor : {1000.0, 0.001, 1.0 / 7}) {
            const Sparse<double> scaled = factor * network;
            CHECK(list_members(neighbourhoods(scaled, options)) == expected);
            CHECK(list_members(neighbourhoods(Sparse<float>(scaled.cast<float>()), options)) == expected);
        }
    }
}

TEST_CASE("The neighbourhoods around a hub take one bit for each node") {
    // Node 0 is the hub of the odd nodes, each of which has one further neighbour.
    constexpr int node_count = 3001;
    std::vector<Edge<double>> edges;
    for (Index node = 1; node < node_count; node += 2) {
        edges.push_back({0, node});
        edges.push_back({node, node + 1});
    }
    const Neighbourhoods balls =
        neighbourhoods(adjacency_matrix(node_count, edges), {.execution = {.memory_limit = 2e6}});
    REQUIRE(balls.radius == 2);
    std::vector<int> expected = {63};
    for (int node = 0; node < node_count; ++node)
        if (node != 63 && (node % 2 == 1 || node == 0 || node == 64)) expected.push_back(node);
    CHECK(std::ranges::equal(balls[63], expected));
    CHECK(balls[63][2] == 1);
    CHECK(balls[0].size() == node_count);
    CHECK(std::ranges::equal(balls[64], std::vector{64, 63, 0}));
}

}  // namespace nonet::test
