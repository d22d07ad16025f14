#include <ranges>
#include <span>
#include <string>
#include <vector>

#include <nonet/graph/metrics/measure_networks.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("measure_networks binarises by signed weight or magnitude, for every matrix type") {
    const Dense<float> weights{{1, 8, -9, 0}, {8, 1, 5, 0}, {-9, 5, 1, 1}, {0, 0, 1, 1}};
    for_each_matrix_type(weights, [](const auto& matrix) {
        const std::span networks(&matrix, 1);
        CHECK(measure_networks(networks, {.density = 0.5}).networks.at(0).transitivity == 0);
        CHECK(measure_networks(networks, {.density = 0.5, .absolute = true}).networks.at(0).transitivity ==
              1);
        const MeasureResult result = measure_networks(networks, {.absolute = true, .node_metrics = true});
        CHECK(result.nodes.at(0).degree == std::vector<Index>{2, 2, 3, 1});
        CHECK(result.nodes.at(0).clustering == std::vector<double>{1, 1, 1.0 / 3, 0});
        CHECK(result.nodes.at(0).betweenness == std::vector<double>{0, 0, 2, 0});
        CHECK(result.precision == "float");
        CHECK(catch_error([&] { measure_networks(networks); }).argument == "networks[0]");
        CHECK(measure_networks(networks, {.density = 1, .names = {"pons"}}).warnings.at(0) ==
              "pons: has only 4 edges, fewer than the 6 of density 1; all are kept");
    });
}

TEST_CASE("measure_networks takes lazy views, collects warnings and reports progress") {
    const auto make_complete = [](Index size) -> Dense<double> { return Dense<double>::Ones(size, size); };
    const auto networks = std::views::iota(9, 12) | std::views::transform(make_complete);
    const MeasureResult result = measure_networks(networks, {.execution = {.memory_limit = 220}});
    CHECK(result.names == std::vector<std::string>{"0", "1", "2"});
    CHECK(result.nodes.empty());
    CHECK(result.options.execution.memory_limit == 0);
    REQUIRE(result.warnings.size() == 2);
    CHECK_THAT(result.warnings[0], contains_text("networks[2]: every pair is linked"));
    CHECK_THAT(result.warnings[1], contains_text("networks[2]: Information Content is left out"));

    const auto has_ten_nodes = [](const Dense<double>& matrix) { return matrix.rows() == 10; };
    CHECK(measure_networks(networks | std::views::filter(has_ten_nodes)).networks.at(0).edges == 45);
    CHECK(catch_error([&] { measure_networks(networks, {.names = {"a"}}); }).argument == "options.names");
    for (const bool node_metrics : {false, true})
        check_progress([&](const Execution& execution) {
            measure_networks(networks, {.node_metrics = node_metrics, .execution = execution});
        });
}

}  // namespace nonet::test
