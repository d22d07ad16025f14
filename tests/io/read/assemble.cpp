// The label table, the batched label look-ups and the sparse assembly.
#include <map>
#include <numeric>

#include "io/reading.hpp"

using namespace nonet;

TEST_CASE("Labels keeps labels of every length distinct across rehashing") {
    std::vector<std::string> names{""};
    for (std::size_t length = 1; length <= 20; ++length) {
        names.emplace_back(length, 'a');
        for (std::size_t offset = 0; offset < length; ++offset)
            for (const char byte : {'b', '\0', '\xC3'}) names.emplace_back(length, 'a')[offset] = byte;
    }
    io::detail::Labels labels;
    for (int index = 0; index < std::ssize(names); ++index) REQUIRE(labels.add(names[index]) == index);
    for (int index = 0; index < std::ssize(names); ++index) REQUIRE(labels.find(names[index]) == index);
    CHECK(labels.find("c") == -1);
}

TEST_CASE("assemble_sparse averages repeated links and drops self-loops and zeros") {
    const int node_count = GENERATE(1, 2, 7, 150);
    const int link_count = GENERATE(0, 1, 40, 5000);
    io::Network<double> network{.nodes = io::detail::make_unlabelled_nodes(node_count)};
    std::vector<int> rank(node_count);
    std::iota(rank.rbegin(), rank.rend(), 0);
    io::detail::Links links;
    std::map<std::pair<int, int>, std::vector<double>> weights;
    for (int index = 0; index < link_count; ++index) {
        const int source = index * index % 1009 % node_count;
        const int target = (index * 31 + 1) % 997 % node_count;
        links.add(source, target, index % 5 - 1);
        if (source != target) weights[std::minmax(rank[source], rank[target])].push_back(index % 5 - 1);
    }
    Dense<double> expected = Dense<double>::Zero(node_count, node_count);
    for (const auto& [pair, values] : weights)
        expected(pair.first, pair.second) = expected(pair.second, pair.first) =
            std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());

    io::detail::assemble_sparse("links", std::move(links), rank, network);
    CHECK(network.sparse.nonZeros() == (expected.array() != 0).count());
    Dense<double> actual(node_count, node_count);
    for (Index column = 0; column < node_count; ++column)
        for (Index row = 0; row < node_count; ++row)
            actual(row, column) = network.sparse.coeff(row, column);  // A binary search of sorted rows.
    CHECK(actual == expected);
}

TEST_CASE("an edge list with short, long and real-valued labels is complete across batches") {
    std::string text;
    for (int node = 1; node <= 200; ++node)
        text += std::format("{}{}\t{}\t{}\n", node, node % 3 == 0 ? ".0" : "",
                            node % 45 == 0 ? 1234567890 : 0, node);
    const auto network = io::read_network(test::SampleFile(text), {.header = false});
    REQUIRE(network.nodes.size() == 202);
    CHECK(network.sparse.nonZeros() == 400);
    for (int node = 1; node <= 200; ++node)
        CHECK(network.sparse.coeff(node, node % 45 == 0 ? 201 : 0) == node);
}
