#include <nonet/io/read/node_features.hpp>

#include "support/temporary_directory.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("read_node_features matches rows by label, by number or by order") {
    const TemporaryDirectory directory;
    const auto read_values = [&](const char* text, const io::Nodes& nodes) {
        return io::read_node_features(directory.write("features.csv", text), nodes).values;
    };
    const Dense<double> expected{{0.5}, {1.5}, {2.5}};
    const io::Nodes named{.labels = {"a", "b", "c"}};
    const io::Nodes numbered{.labels = {"17", "230", "4000"}};
    const io::Nodes unlabelled{.labels = {"1", "2", "3"}, .labelled = false, .rows = {0, 1, 2}};
    CHECK(max_difference(read_values("gene,size\nc,2.5\nx,NA\na,0.5\nb,1.5\n", named), expected) == 0);
    CHECK(max_difference(read_values("4000,2.5\n17,0.5\n230,1.5\n", numbered), expected) == 0);
    CHECK(max_difference(read_values("0.5\n1.5\n2.5\n", unlabelled), expected) == 0);
    CHECK(max_difference(read_values("0,0.5\n1,1.5\n2,2.5\n", unlabelled), expected) == 0);
    CHECK(read_values("7,0.5\n7,1.5\n9,2.5\n", unlabelled).cols() == 2);
    CHECK_THROWS_WITH(read_values("gene,size\na,0.5\nb,NA\nc,2.5\n", named), contains_text("line 3"));
    CHECK_THROWS_WITH(read_values("gene,size\na,0.5\nb,1.5\n", named), contains_text("has no row"));
}

}  // namespace nonet::test
