#include <string>
#include <vector>

#include <nonet/io/read/references.hpp>

#include "support/small_results.hpp"
#include "support/temporary_directory.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("read_references matches the networks to an ontology, positions and a stored result") {
    const TemporaryDirectory directory;
    gospel::Result<double> stored = make_small_gospel_result("left_lobe");
    stored.regressions.push_back({.response = 3});
    directory.write("autism/result.json", io::to_json(stored, make_small_study("left_lobe"), {}).dump());
    const std::vector<std::string> names = {"left_lobe", "pons", "midbrain"};
    const io::References result =
        io::read_references({.ontology = directory.write("terms.tsv", "Left lobe\tbrain\nPONS\tbrain\n"),
                             .positions = directory.write("positions.tsv", "0\t0\n50\t0\n9\t0\n0\t1\n"),
                             .networks = {directory.path() / "autism"},
                             .position_names = {"midbrain", "unused", "left_lobe", "pons"}},
                            names);

    REQUIRE(result.references.size() == 3);
    CHECK(result.references[0].names == std::vector<std::string>{"left_lobe", "pons"});
    CHECK(result.references[0].links.nonZeros() == 2);
    CHECK_THAT(result.warnings.at(0), contains_text("leaves out 1 network") && contains_text("midbrain"));
    CHECK(max_difference(result.references[1].links, adjacency_matrix<double>(3, {{1, 2}})) == 0);
    CHECK(result.references[2].name == "autism");
    CHECK(max_difference(result.references[2].links, adjacency_matrix<double>(3, {{1, 2, 0.8}})) == 0);
    REQUIRE(result.results.size() == 1);
    CHECK(result.results[0].study.value().find_tissue("pons")->mean_score == 1.5);

    const Error error =
        catch_error([&] { io::read_references({.positions = directory.path() / "positions.tsv"}, names); });
    CHECK_THAT(error.location, contains_text("positions.tsv"));
    CHECK_THAT(error.cause, contains_text("3 rows, one per network, got 4"));
}

}  // namespace nonet::test
