#include <limits>
#include <sstream>

#include <nonet/io/results/json.hpp>

#include "support/temporary_directory.hpp"
#include "support/test.hpp"

namespace nonet::test {

enum class StoredShape { round, square };

struct StoredSample {
    StoredShape shape = StoredShape::round;
    std::optional<Index> count = {};
    std::vector<std::string> names = {};
    std::vector<bool> kept = {};
    std::array<double, 2> range = {0, 1};
    Dense<float> matrix = {};
    Vector<double> vector = {};
    std::uint64_t seed = 7;
};

}  // namespace nonet::test

template <>
struct nonet::io::EnumNames<nonet::test::StoredShape> {
    using Shape = nonet::test::StoredShape;
    static constexpr EnumEntry<Shape> list[] = {{Shape::round, "round"}, {Shape::square, "square"}};
};

template <>
struct nonet::io::Fields<nonet::test::StoredSample> {
    static void visit(auto& sample, auto field) {
        field("shape", sample.shape);
        field("count", sample.count);
        field("names", sample.names);
        field("kept", sample.kept);
        field("range", sample.range);
        field("matrix", sample.matrix);
        field("vector", sample.vector);
        field("seed", sample.seed);
    }
};

namespace nonet::test {
namespace {

StoredSample parse_stored_sample(const std::string& text) {
    return io::decode<StoredSample>(io::Json::parse(text));
}

}  // namespace

TEST_CASE("a struct is stored as the JSON that its fields describe, and round-trips exactly") {
    const double infinity = std::numeric_limits<double>::infinity();
    StoredSample sample{StoredShape::square, 3, {"<i>\"a\"\n"}, {true, false}, {-infinity, infinity}};
    sample.matrix = Dense<float>{{0.1F, 2, 3}, {4, 5, 7.038531e-26F}};
    sample.vector = Vector<double>{{1.0 / 3, std::nan("")}};
    sample.seed = std::numeric_limits<std::uint64_t>::max();

    const std::string text = io::encode(sample).dump();
    CHECK_THAT(text,
               contains_text(R"({"shape":"square","count":3,"names":["<i>\"a\"\n"],"kept":[true,false],)"
                             R"("range":["-inf","inf"],"matrix":[[0.1,2.0,3.0],[4.0,5.0,)"));
    CHECK_THAT(text, contains_text(R"("vector":[0.3333333333333333,null],"seed":18446744073709551615})"));
    const StoredSample decoded = parse_stored_sample(text);
    CHECK(decoded.matrix == sample.matrix);
    CHECK(decoded.vector[0] == sample.vector[0]);
    CHECK(std::isnan(decoded.vector[1]));
    CHECK(io::encode(decoded).dump() == text);
}

TEST_CASE("stored keys may be missing or unknown") {
    const StoredSample sample =
        parse_stored_sample(R"({"from_a_later_release": 1, "count": null, "matrix": []})");
    CHECK(sample.seed == 7);
    CHECK(!sample.count);
    CHECK(sample.matrix.size() == 0);
}

TEST_CASE("a stored value of the wrong type is rejected with its key") {
    CHECK_THROWS_WITH(parse_stored_sample(R"({"shape": "oval"})"),
                      "shape: must be one of round, square, got 'oval'");
    CHECK_THROWS_WITH(parse_stored_sample(R"({"count": 1.5})"), contains_text("count: expected an integer"));
    CHECK_THROWS_WITH(parse_stored_sample(R"({"seed": -1})"),
                      "seed: expected an integer in [0, 18446744073709551615], got -1");
    CHECK_THROWS_WITH(parse_stored_sample(R"({"names": [1]})"), "names: expected a string, got number");
    CHECK_THROWS_WITH(parse_stored_sample(R"({"range": [1]})"), "range: expected 2 elements, got 1");
    CHECK_THROWS_WITH(parse_stored_sample(R"({"vector": ["x"]})"), "vector: expected a number, got string");
    CHECK_THROWS_WITH(parse_stored_sample(R"({"matrix": [[1], [2, 3]]})"),
                      "matrix: expected 1 elements in every row, got 2");
    CHECK_THROWS_WITH(parse_stored_sample("[]"), "expected an object, got array");
    CHECK_THROWS_WITH(io::get_elements(io::Json::object(), "edges"), "the key \"edges\" is missing");
    CHECK(io::NameIndex({"a", "b"})["b"] == 1);
    CHECK_THROWS_WITH(io::NameIndex({"a", "b"})["c"], contains_text("'c' is not among"));
    CHECK_THROWS_WITH(io::NameIndex({"a", "b", "a"}), contains_text("'a' occurs twice"));
}

TEST_CASE("a result is written in its envelope, one record per line") {
    std::ostringstream text;
    io::write_json(text, io::make_envelope("gospel", {{"level", 0.5}}, 9,
                                           io::Json::parse(R"({"nodes": 4, "edges": [{"a": 1}, {"a": 2}]})"),
                                           {"a stray \xFF byte"}));
    CHECK(text.str() == "{\n  \"format\": 1,\n  \"version\": \"" + std::string(version) + R"(",
  "command": "gospel",
  "seed": 9,
  "options": {"level":0.5},
  "nodes": 4,
  "edges": [
    {"a":1},
    {"a":2}
  ],
  "warnings": ["a stray � byte"]
}
)");
}

TEST_CASE("reading a stored result names the file and the cause") {
    const TemporaryDirectory directory;
    const auto decode_nodes = [](const io::Json& json) { return io::decode<int>(json, "nodes"); };
    const auto read_text = [&](const std::string& text) {
        return io::read_result(directory.write("result.json", text), "gospel", decode_nodes);
    };
    CHECK(read_text(R"({"format": 1, "command": "gospel", "nodes": 4})") == 4);
    CHECK(io::read_result(directory.path(), "gospel", decode_nodes) == 4);
    CHECK_THROWS_WITH(
        read_text(R"({"format": 1, "command": "labnet"})"),
        contains_text("result.json: holds a result of 'labnet', but one of 'gospel' is needed"));
    CHECK_THROWS_WITH(read_text(R"({"format": 2, "command": "gospel"})"),
                      contains_text("format 2 by a newer nonet"));
    CHECK_THROWS_WITH(read_text(R"({"format": 1, "command": "gospel"})"),
                      contains_text("json: the key \"nodes\""));
    const Error error = catch_error([&] { read_text(R"({"format": 1, "command": "gospel", "nodes": []})"); });
    CHECK(error.location == (directory / "result.json").string() + ": nodes");
    CHECK(error.cause == "expected an integer, got array");
    CHECK_THROWS_WITH(read_text("[1]"), contains_text("not a nonet result"));
    CHECK_THROWS_WITH(read_text("{\n\"format\": 1,\n\"comm"),
                      contains_text("result.json: parse error at line 3"));
    CHECK_THROWS_WITH(io::read_result(directory / "none", "gospel", decode_nodes),
                      contains_text("none: cannot open"));
}

}  // namespace nonet::test
