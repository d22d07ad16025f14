#include <nonet/graph/generate/random_graphs.hpp>
#include <nonet/graph/generate/shuffle_nodes.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("erdos_renyi gives every pair the same probability") {
    RandomStream random;
    Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(6, 6);
    for (int run = 0; run < 3000; ++run)
        for (const auto& edge : erdos_renyi(6, 5, random)) counts(edge.source, edge.target) += 1;
    // Each count is binomial with mean 1000 and standard deviation 26.
    for (Index target = 0; target < 6; ++target)
        for (Index source = 0; source < 6; ++source)
            CHECK_THAT(counts(source, target), source < target ? WithinAbs(1000, 110) : WithinAbs(0, 0));
    CHECK(erdos_renyi(6, 15, random).size() == 15);
    CHECK(erdos_renyi(0, 0, random).empty());
    CHECK_THROWS_AS(erdos_renyi(6, 16, random), Error);
}

TEST_CASE("barabasi_albert has the degree distribution of preferential attachment") {
    RandomStream random;
    const Sparse<double> graph = adjacency_matrix(5000, barabasi_albert(5000, 2, random));
    CHECK(graph.nonZeros() == 2 * 2 * 4998);
    const Eigen::ArrayXd degrees = graph * Eigen::VectorXd::Ones(5000);
    for (const double k : {2.0, 3.0, 4.0})
        CHECK_THAT(static_cast<double>((degrees == k).count()) / 5000,
                   WithinAbs(12 / (k * (k + 1) * (k + 2)), 0.02));
    CHECK_THROWS_AS(barabasi_albert(3, 3, random), Error);
}

TEST_CASE("watts_strogatz rewires the given fraction of a ring's edges") {
    RandomStream random;
    const double rewiring = GENERATE(0.0, 0.2);
    const auto graph = watts_strogatz(1000, 3, rewiring, random);
    CHECK(adjacency_matrix(1000, graph).nonZeros() == 6000);
    double rewired_count = 0;
    for (const auto& [source, target, weight] : graph)
        rewired_count += target - source > 3 && target - source < 997 ? 1 : 0;
    CHECK_THAT(rewired_count / 3000, WithinAbs(rewiring, rewiring / 7));
    CHECK(watts_strogatz(5, 2, 1, random).size() == 10);
    CHECK_THROWS_AS(watts_strogatz(6, 3, 0, random), Error);
}

TEST_CASE("shuffle_nodes draws the same permutation for every matrix type") {
    const Dense<double> path = adjacency_matrix<double>(6, {{0, 1, 1}, {1, 2, 2}, {2, 3, 3}, {3, 4, 4}});
    RandomStream random;
    const Sparse<double> expected = shuffle_nodes(path, random);
    CHECK(expected.sum() == path.sum());
    CHECK(max_difference(expected, path) > 0);
    for_each_matrix_type(path, [&](const auto& matrix) {
        RandomStream same_random;
        CHECK(max_difference(shuffle_nodes(matrix, same_random), expected) == 0);
    });
    CHECK(catch_error([&] { shuffle_nodes(path, random, 1.5); }).argument == "fraction");
}

}  // namespace nonet::test
