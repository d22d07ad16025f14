#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/simulate_lineage.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("a child in a lineage has as many edges as its parent, and inherits the given fraction") {
    const auto lineage =
        gospel::simulate_lineage({.nodes = 400, .edges_per_node = 3, .parents = {-1, 0, 1}, .rewired = 0.25});
    REQUIRE(lineage.edges.size() == 2);
    for (const auto& [parent, child, weight] : lineage.edges) {
        CHECK(weight == 0.75);
        CHECK(lineage.networks[child].nonZeros() == 2400);
        CHECK(lineage.networks[child].sum() == 2400);
        // About 1.5% of the 300 new edges coincide with the parent's.
        const double shared = lineage.networks[child].cwiseProduct(lineage.networks[parent]).sum();
        CHECK((shared >= 1800 && shared < 1820));
    }
    CHECK(catch_error([] { gospel::simulate_lineage({.parents = {-1, 1}}); }).argument == "options.parents");
    CHECK(catch_error([] { gospel::simulate_lineage({.rewired = 2}); }).argument == "options.rewired");
    CHECK(catch_error([] { gospel::simulate_lineage({.nodes = 5}); }).argument == "options.edges_per_node");
}

TEMPLATE_TEST_CASE("GOSPEL links exactly the branches of a lineage", "", float, double) {
    const auto lineage = gospel::simulate_lineage<TestType>({.seed = GENERATE(1U, 2U, 3U)});
    const auto result = gospel::infer(lineage.networks);
    const Sparse<TestType> truth = adjacency_matrix(8, lineage.edges);
    CHECK(result.edges.size() == 6);
    for (const auto& [source, target, weight] : result.edges) CHECK(weight * truth.coeff(source, target) > 0);
}

}  // namespace nonet::test
