#include <algorithm>
#include <cmath>
#include <format>
#include <sstream>
#include <string>
#include <vector>

#include "cli/program.hpp"
#include "support/networks.hpp"
#include "support/planted_networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

/// A network as lines of "node node weight", each after the given prefix.
inline std::string format_gospel_edges(const Sparse<double>& network, const std::string& prefix = "") {
    std::string text;
    detail::for_each_nonzero(network, [&](Index row, Index column, double weight) {
        if (row < column) text += std::format("{}g{} g{} {:g}\n", prefix, row, column, weight);
    });
    return text;
}

TEST_CASE("nonet gospel --demo finds the simulation's true links") {
    const Program program;
    const auto result = program.run({"gospel", "--demo", "--json"}).parse_json();
    CHECK(result["edges"].size() == 6);
    for (auto edge : result["edges"]) {
        CHECK(edge["weight"] > 0);
        edge.erase("weight");
        CHECK(std::ranges::count(result["truth"]["edges"], edge) == 1);
    }
    CHECK(result["options"]["centring"] == "degree_corrected");
    CHECK_THAT(program.run({"gospel", "--demo", "--precision", "float"}).out,
               contains_text("Found 6 of the 6 branches, and 0 other links") &&
                   contains_text("Degree-corrected centring"));
    CHECK_THAT(program.run({"gospel", "--demo", "--centring", "unbiased", "--columns", "128"}).out,
               contains_text("Unbiased centring; alignments from a sketch of 128 columns"));
    CHECK_THAT(program.run({"gospel", "--demo", "--response", "root"}).out,
               contains_text("What explains root"));
    CHECK_THAT(program.run({"gospel", "--demo", "--response", "unrelated"}).out,
               contains_text("No other network explains"));
    CHECK(program.run({"gospel", "--demo", "--paper", "--json"}).parse_json()["options"]["criterion"] ==
          "bic");
    const auto averaged = program.run({"gospel", "--demo", "--symmetrise", "mean", "--json"}).parse_json();
    CHECK(averaged["options"]["symmetrisation"] == "mean");
    CHECK(averaged["edges"] != result["edges"]);
    CHECK_THAT(program.run({"gospel", "--demo", "--scales", "4,1"}).get_error_message(),
               contains_text("scales"));
}

TEST_CASE("nonet gospel gives one result for a directory, files in any order, a multiplex and any threads") {
    const Program program;
    RandomStream random;
    const Sparse<double> shared = draw_weighted_network(60, 200, random);
    const std::vector<Sparse<double>> networks = {shared, shared + draw_weighted_network(60, 100, random),
                                                  draw_weighted_network(60, 200, random)};
    std::string multiplex;
    for (int k = 0; k < 3; ++k) {
        program.write(std::format("nets/n{}.txt", k), format_gospel_edges(networks[k]));
        multiplex += format_gospel_edges(networks[k], std::format("{} ", k + 1));
    }
    program.write("all.txt", multiplex);
    program.write("layers.txt", "1 n0\n2 n1\n3 n2\n");
    const auto edges = program.run({"gospel", "nets", "--json", "--threads", "1"}).parse_json()["edges"];
    REQUIRE(edges.size() == 1);
    CHECK(program.run({"gospel", "nets", "--json", "--threads", "4"}).parse_json()["edges"] == edges);
    CHECK(program.run({"gospel", "--multiplex", "all.txt", "--layers", "layers.txt", "--json"})
              .parse_json()["edges"] == edges);
    const auto reordered =
        program.run({"gospel", "nets/n2.txt", "nets/n0.txt", "nets/n1.txt", "--json"}).parse_json()["edges"];
    CHECK_THAT(reordered.at(0)["weight"].get<double>(), WithinAbs(edges[0]["weight"].get<double>(), 1e-12));

    CHECK_THAT(program.run({"gospel", "nets/n0.txt"}).get_error_message(), contains_text("at least 2"));
    CHECK_THAT(program.run({"gospel", "nets", "--response", "n9"}).get_error_message(),
               contains_text("'n9'"));
    program.write("tiny.txt", "a b\nb c\n");
    CHECK_THAT(program.run({"gospel", "tiny.txt", "tiny.txt"}).get_error_message(),
               contains_text("at least 4 nodes"));
}

TEST_CASE("nonet gospel takes correlation matrices only with --absolute or --density") {
    const Program program;
    RandomStream random;
    const Eigen::MatrixXd signals = draw_normal_matrix(30, 40, random);
    for (const std::string name : {"a", "b"}) {
        const Eigen::MatrixXd noisy =
            (signals + 0.3 * draw_normal_matrix(30, 40, random)).colwise().normalized();
        Eigen::MatrixXd correlations = noisy.transpose() * noisy;
        program.write(name + ".txt", (std::ostringstream() << correlations << '\n').str());
        correlations.diagonal().setConstant(std::nan(""));
        program.write("blank/" + name + ".txt", (std::ostringstream() << correlations << '\n').str());
    }
    CHECK_THAT(program.run({"gospel", "a.txt", "b.txt"}).get_error_message(),
               contains_text("a.txt") && contains_text("--absolute"));
    for (const std::string flag : {"--absolute", "--density=0.2"}) {
        const auto edges = program.run({"gospel", "a.txt", "b.txt", flag, "--json"}).parse_json()["edges"];
        CHECK(edges.size() == 1);
        CHECK(program.run({"gospel", "blank", flag, "--json"}).parse_json()["edges"] == edges);
    }
}

TEST_CASE("nonet gospel --density does not make tied networks alike") {
    const Program program;
    RandomStream random;
    for (const std::string name : {"a.txt", "b.txt"})
        program.write(name, format_gospel_edges(adjacency_matrix(100, erdos_renyi(100, 4000, random))));
    CHECK(program.run({"gospel", "a.txt", "b.txt", "--density", "0.1", "--json"})
              .parse_json()["edges"]
              .empty());
    CHECK_THAT(program.run({"gospel", "a.txt", "b.txt", "--density", "1"}).err,
               contains_text("a: has only 4000"));
}

TEST_CASE("nonet gospel --contrast and --out rank the nodes by name") {
    const Program program;
    RandomStream random;
    const auto networks = draw_copies_with_moved_nodes(200, 1, 2, random);
    program.write("in/a,1.txt", format_gospel_edges(networks[0]));
    program.write("in/b.txt", format_gospel_edges(networks[1]) + "g5 only_in_b 1\n");
    const auto result =
        program.run({"gospel", "in", "--contrast", "a,1,b", "--out", "out", "--json"}).parse_json();
    const auto& nodes = result["contrast"]["nodes"];
    REQUIRE(nodes.size() == 200);
    CHECK(nodes[0]["name"] == "g0");
    CHECK(nodes[0]["similarity"] < nodes[1]["similarity"]);
    CHECK(nlohmann::json::parse(program.read("out/gospel_unexplained.json"))["b"].at(0)["name"] == "g0");
    CHECK(program.read("out/gospel_contrast.tsv").starts_with("node\tsimilarity\ng0\t"));
    CHECK_THAT(program.read("out/gospel_unexplained.tsv"), contains_text("b\tg0\t"));
    CHECK_THAT(program.read("out/report.html"),
               contains_text("Nodes that differ between a,1 and b") && contains_text("explain least"));
    for (const std::string pair : {"b", "b,b", "b,c"})
        CHECK_THAT(program.run({"gospel", "in", "--contrast", pair}).get_error_message(),
                   contains_text("--contrast"));
}

TEST_CASE("nonet gospel --node-features matches rows by label, and reports what they explain") {
    const Program program;
    RandomStream random;
    const Dense<double> positions = draw_normal_matrix(120, 4, random);
    for (int k = 0; const auto& network : draw_spatial_networks(positions, random))
        program.write(std::format("in/n{}.txt", k++), format_gospel_edges(network));
    std::string rows;
    for (const Index node : random.permutation(120))
        rows += std::format("g{},{},{},{},{}\n", node, positions(node, 0), positions(node, 1),
                            positions(node, 2), positions(node, 3));
    program.write("features.csv", "gene,a,b,c,d\n" + rows + "absent,0,0,0,0\n");
    const auto result =
        program.run({"gospel", "in", "--node-features", "features.csv", "--out", "out", "--json"})
            .parse_json();
    CHECK(result["feature_r_squared"]["n3"] > 0.1);
    CHECK(result["edges"].size() < program.run({"gospel", "in", "--json"}).parse_json()["edges"].size());
    CHECK_THAT(program.read("out/gospel_networks.tsv"), contains_text("feature_r_squared"));
    CHECK_THAT(program.read("out/report.html"), contains_text("Explained by the node features"));
    program.write("short.csv", rows.substr(rows.find('\n') + 1));
    CHECK_THAT(program.run({"gospel", "in", "--node-features", "short.csv"}).get_error_message(),
               contains_text("has no row for 1 of"));
}

TEST_CASE("nonet gospel recovers the fifteen true predictors of the authors' data") {
    const auto directory = find_public_data("gospel_authors");
    if (!directory) return;
    const auto result =
        Program().run({"gospel", directory->string(), "--response", "y", "--json"}).parse_json();
    const auto& coefficients = result["regressions"].at(0)["coefficients"];
    CHECK(coefficients.size() == 15);
    for (const auto& item : coefficients.items()) CHECK(item.key() <= "x15");
}

TEST_CASE("nonet gospel links midbrain and substantia nigra most strongly") {
    const auto directory = find_public_data("brain_tissues");
    if (!directory) return;
    const auto result = Program().run({"gospel", directory->string(), "--json"}).parse_json();
    CHECK(result["nodes"] == 2716);
    CHECK(result["edges"].at(0)["source"] == "midbrain");
    CHECK(result["edges"].at(0)["target"] == "substantia_nigra");
}

}  // namespace nonet::test
