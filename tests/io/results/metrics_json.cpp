#include <cmath>
#include <filesystem>
#include <fstream>

#include <nonet/io/results/metrics_json.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("a result of measure_networks round-trips through JSON") {
    const MeasureResult result{
        .networks = {{.nodes = 70000, .efficiency = 0.25, .information_content = std::nan("")}},
        .precision = "float",
        .names = {"big"},
        .warnings = {"big: left out"},
        .options = {.density = 0.1, .random_graphs = 3, .seed = 7}};
    io::Json json = io::to_json(result);
    CHECK(json["warnings"][0] == "big: left out");
    CHECK(json["options"].dump() == R"({"density":0.1,"random_graphs":3,"precision":"float"})");
    const MeasureResult restored = io::metrics_from_json(json);
    CHECK(restored.networks.at(0).nodes == 70000);
    CHECK(restored.networks.at(0).efficiency == 0.25);
    CHECK(std::isnan(restored.networks.at(0).information_content));
    CHECK(restored.options.seed == 7);
    CHECK(io::to_json(restored) == json);
    json["command"] = "gospel";
    CHECK_THROWS_WITH(io::metrics_from_json(json), contains_text("'gospel'"));
}

TEST_CASE("metrics in format 1 are restored whole") {
    const io::Json stored = io::Json::parse(std::ifstream(std::filesystem::path(NONET_SOURCE_DIR) / "tests" /
                                                          "io" / "format_1" / "metrics.json"));
    const io::Json rewritten = io::to_json(io::metrics_from_json(stored));
    for (const char* key : {"command", "seed", "networks", "warnings"}) CHECK(rewritten[key] == stored[key]);
}

}  // namespace nonet::test
