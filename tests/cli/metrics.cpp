#include <format>
#include <string>

#include "cli/program.hpp"

namespace nonet::test {

TEST_CASE("nonet metrics measures each network on its own nodes") {
    const Program program;
    program.write("kite.txt", "a b 9\nb c 1\nc a 1\nc =1+1 1\nc c 1\n");
    program.write("apart.txt", "x y\nz 100000000\n");
    const auto networks = program.run({"metrics", "kite.txt", "apart.txt", "--json", "--out", "result"})
                              .parse_json()["networks"];
    CHECK(networks[0]["name"] == "kite");
    CHECK(networks[0]["nodes"] == 4);
    CHECK(networks[0]["edges"] == 4);
    CHECK(networks[0]["max_degree"] == 3);
    CHECK(networks[0]["transitivity"] == 0.6);
    CHECK(networks[0]["degree_entropy"] == 1.5);
    CHECK_THAT(networks[0]["mean_clustering"].get<double>(), WithinRel(7.0 / 12, 1e-12));
    CHECK_THAT(networks[0]["efficiency"].get<double>(), WithinRel(5.0 / 6, 1e-12));
    CHECK(networks[1]["nodes"] == 4);
    CHECK(networks[1]["mean_path_length"] == 1);
    CHECK(networks[1]["small_worldness"] == 0);
    CHECK_THAT(program.read("result/metrics_nodes.tsv"),
               contains_text("kite\t'=1+1\t1\t0\t0\n") && contains_text("\t2\n"));
    CHECK_THAT(program.read("result/report.html"), contains_text("apart"));
    CHECK_THAT(program.run({"metrics", "kite.txt"}).out, contains_text("0.600"));
}

TEST_CASE("nonet metrics binarises correlations, and reports when it cannot") {
    const Program program;
    program.write("r.txt", "NaN 0.8 -0.9 0\n0.8 Inf 0.5 0\n-0.9 0.5 1 0.1\n0 0 0.1000000001 0\n");
    CHECK_THAT(program.run({"metrics", "r.txt"}).get_error_message(), contains_text("--density"));
    const auto measure_network = [&](const std::string& density, const std::string& flag) {
        return program.run({"metrics", "r.txt", "--density", density, flag, "--json"})
            .parse_json()["networks"][0];
    };
    CHECK(measure_network("0.5", "--precision=float")["transitivity"] == 0);
    CHECK(measure_network("0.5", "--absolute")["transitivity"] == 1);
    CHECK(measure_network("0.01", "--absolute")["edges"] == 0);
    CHECK_THAT(program.run({"metrics", "r.txt", "--density", "1"}).err, contains_text("r: has only 4 edges"));
    CHECK_THAT(program.run({"metrics", "r.txt", "--density", "10"}).get_error_message(),
               contains_text("--density must be in (0, 1]"));
}

TEST_CASE("nonet metrics suggests a density for a complete network, and stores its precision") {
    const Program program;
    std::string edges;
    for (int j = 0; j < 11; ++j)
        for (int i = 0; i < j; ++i) edges += std::format("n{} n{}\n", i, j);
    program.write("complete.txt", edges);
    const auto result = program.run({"metrics", "complete.txt", "--precision=float", "--json"}).parse_json();
    CHECK(result["options"]["precision"] == "float");
    CHECK(result["warnings"][0] == "complete: every pair is linked and weights are ignored; try --density");
}

TEST_CASE("nonet metrics agrees with igraph on a tissue network") {
    const auto tissues = find_public_data("brain_tissues");
    if (!tissues) return;
    const auto pons = Program()
                          .run({"metrics", (*tissues / "pons.edgelist").string(), "--json"})
                          .parse_json()["networks"][0];
    CHECK(pons["edges"] == 7156);
    CHECK_THAT(pons["transitivity"].get<double>(), WithinRel(0.1669692462487423, 1e-12));
    CHECK_THAT(pons["mean_path_length"].get<double>(), WithinRel(2.7999045866557624, 1e-12));
}

}  // namespace nonet::test
