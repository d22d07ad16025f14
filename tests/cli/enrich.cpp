#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "cli/program.hpp"

namespace nonet::test {
namespace {

/// Ten cliques of five, the first of which holds g0 to g4.
std::string make_clique_edge_list() {
    std::string lines;
    for (int j = 0; j < 50; ++j)
        for (int i = j / 5 * 5; i < j; ++i) lines += std::format("g{}\tg{}\n", i, j);
    return lines;
}

}  // namespace

TEST_CASE("nonet enrich finds the clique that holds a list") {
    const Program program;
    program.write("net.tsv", make_clique_edge_list());
    program.write("risk.txt", "g0\ng1\ng2\ng3\ng4\nelsewhere\n");
    const nlohmann::json result =
        program.run({"enrich", "net.tsv", "--attributes", "risk.txt", "--json"}).parse_json();
    CHECK(result["mean_neighbourhood"] == 5);
    CHECK(result["distance"] == "hops");
    CHECK(result["attributes"][0]["name"] == "risk");
    CHECK(result["attributes"][0]["enriched"].get<std::vector<std::string>>() ==
          std::vector<std::string>{"g0", "g1", "g2", "g3", "g4"});
    CHECK_THAT(result["attributes"][0]["scores"][0].get<double>(),
               WithinRel(std::log10(2118760), 1e-12));  // C(50, 5)
    CHECK_THAT(result["attributes"][0]["q"][0].get<double>(), WithinRel(10.0 / 2118760, 1e-12));
    CHECK(result["options"]["fdr"] == 0.05);
    CHECK(result["options"]["alpha"].is_null());
    CHECK(program.run({"enrich", "net.tsv", "--attributes", "risk.txt", "--fdr", "1e-6", "--json"})
              .parse_json()["attributes"][0]["enriched"]
              .empty());
    CHECK_THAT(result["warnings"].dump(), contains_text("elsewhere"));
    CHECK_THAT(program.run({"enrich", "net.tsv", "--attributes", "risk.txt"}).out,
               contains_text("within 1 hop; 5.0 nodes"));
}

TEST_CASE("nonet enrich tests a numeric attribute, and keeps its name as text") {
    const Program program;
    program.write("net.tsv", make_clique_edge_list());
    std::string table = "node\t=1+1<i>\n";
    for (int node = 0; node < 50; ++node)
        table += std::format("g{}\t{}\n", node, node == 7 ? "NA" : node >= 45 ? "2.5" : "0.5");
    program.write("levels.tsv", table);
    const nlohmann::json result =
        program.run({"enrich", "net.tsv", "--attributes", "levels.tsv", "--out", "out", "--json"})
            .parse_json();
    CHECK(result["attributes"][0]["numeric"] == true);
    CHECK(result["attributes"][0]["known"] == 49);
    CHECK(result["attributes"][0]["enriched"].size() == 5);
    CHECK(result["attributes"][0]["enriched"][0] == "g45");
    CHECK(program.read("out/enrich_scores.tsv").starts_with("node\t'=1+1<i>\ng0\t0\n"));
    CHECK_THAT(program.read("out/report.html"), contains_text("=1+1&lt;i&gt;") && contains_text("q ≤ 0.05"));
}

TEST_CASE("nonet enrich stores the precision that it computes in, which is always double") {
    const Program program;
    program.write("net.tsv", make_clique_edge_list());
    program.write("risk.txt", "g0\ng1\n");
    const nlohmann::json result =
        program.run({"enrich", "net.tsv", "--attributes", "risk.txt", "--precision", "float", "--json"})
            .parse_json();
    CHECK(result["options"]["precision"] == "double");
}

TEST_CASE("nonet enrich rejects invalid usage and input") {
    const Program program;
    program.write("net.tsv", make_clique_edge_list());
    program.write("signed.tsv", "g0\tg1\t0.5\ng1\tg2\t-0.5\n");
    program.write("risk.txt", "g0\ng1\n");
    program.write("symbols.txt", "SHANK3\nCHD8\n");
    const auto run_invalid = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "enrich");
        return program.run(arguments).get_error_message();
    };
    CHECK_THAT(run_invalid({"net.tsv"}), contains_text("--attributes"));
    CHECK_THAT(run_invalid({"net.tsv", "--attributes", "symbols.txt"}),
               contains_text("SHANK3") && contains_text("g0"));
    CHECK_THAT(run_invalid({"signed.tsv", "--attributes", "risk.txt"}),
               contains_text("'g1' and 'g2' has weight -0.5"));
    CHECK_THAT(run_invalid({"net.tsv", "--attributes", "risk.txt", "--distance", "line"}),
               contains_text("--coordinates"));
    CHECK_THAT(
        run_invalid({"net.tsv", "--attributes", "risk.txt", "--radius", "1", "--radius-percentile", "1"}),
        contains_text("excludes --radius"));
    CHECK_THAT(run_invalid({"net.tsv", "--attributes", "risk.txt", "--fdr", "0.1", "--alpha", "0.1"}),
               contains_text("excludes"));
    CHECK_THAT(run_invalid({"net.tsv", "--attributes", "risk.txt", "--fdr", "2"}),
               contains_text("--fdr must be in (0, 1), got 2"));
}

TEST_CASE("nonet enrich gives SAFE's reference values on the yeast network") {
    const auto yeast = find_public_data("yeast");
    if (!yeast) return;
    const auto run_enrich = [&](const char* distance, const char* radius, const char* alpha) {
        return Program()
            .run({"enrich", *yeast / "edges.tsv", "--attributes", *yeast / "go_terms.tsv", "--coordinates",
                  *yeast / "coordinates.tsv", "--distance", distance, "--radius", radius, "--alpha", alpha,
                  "--json"})
            .parse_json();
    };
    const auto check_sizes = [](const nlohmann::json& result, double mean, double deviation) {
        CHECK_THAT(result["mean_neighbourhood"].get<double>(), WithinAbs(mean, 0.005));
        CHECK_THAT(result["neighbourhood_deviation"].get<double>(), WithinAbs(deviation, 0.005));
    };
    const nlohmann::json paths = run_enrich("path", "336.0622", "0.001");
    check_sizes(paths, 37.50, 56.74);
    check_sizes(run_enrich("line", "336.0622", "0.001"), 148.44, 40.99);
    check_sizes(run_enrich("hops", "1", "0.001"), 15.20, 18.32);
    CHECK(paths["attributes"][0]["name"] == "DNA repair");
    CHECK(paths["attributes"][0]["enriched"].size() == 291);
    CHECK(run_enrich("path", "336.0622", "0.05")["attributes"][0]["enriched"].size() == 418);
}

}  // namespace nonet::test
