#include <vector>

#include <nonet/graph/community/walktrap.hpp>

#include "support/networks.hpp"
#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("Walktrap gives igraph's communities") {
    for (const auto& stored : reference("walktrap")) {
        INFO(stored["name"].get<std::string>());
        const auto expected = stored["membership"].get<std::vector<Index>>();
        std::vector<Edge<double>> edges;
        for (const auto& edge : stored["edges"])
            edges.push_back({edge[0].get<Index>(), edge[1].get<Index>(), edge[2].get<double>()});
        const auto result =
            walktrap(adjacency_matrix(std::ssize(expected), edges), {.steps = stored["steps"].get<Index>()});
        CHECK(result.membership == expected);
        CHECK(result.merges.size() == expected.size() - 1);
        CHECK_THAT(result.modularity, WithinAbs(stored["modularity"].get<double>(), 1e-12));
    }
}

TEST_CASE("Walktrap ends with one community per component") {
    using Labels = std::vector<Index>;
    const auto triangle = walktrap(Eigen::MatrixXd::Ones(3, 3).eval());
    CHECK(triangle.membership == Labels{0, 0, 0});
    CHECK_THAT(triangle.modularity, WithinAbs(0, 1e-15));

    const auto components = walktrap(adjacency_matrix<double>(6, {{0, 2}, {2, 4}, {0, 4}, {1, 5}}));
    CHECK(components.membership == Labels{0, 1, 0, 2, 0, 1});
    CHECK(components.community_count == 3);
    CHECK(components.merges.size() == 3);
    CHECK_THAT(components.modularity, WithinAbs(1 - 9.0 / 16 - 1.0 / 16, 1e-15));

    CHECK(walktrap(Sparse<double>(3, 3)).membership == Labels{0, 1, 2});
    CHECK(walktrap(Sparse<double>(0, 0)).community_count == 0);
}

TEST_CASE("Walktrap does not depend on the weights' unit, the storage or the order of the nodes") {
    RandomStream random(1);
    const Sparse<double> network = draw_weighted_network(200, 400, random);
    const WalktrapResult expected = walktrap(network);
    CHECK(walktrap(Sparse<double>(1e300 * network)).membership == expected.membership);
    CHECK(walktrap(Sparse<double>(1e-12 * network)).membership == expected.membership);
    CHECK(walktrap(Sparse<float>(network.cast<float>())).membership == expected.membership);
    CHECK(walktrap(Eigen::SparseMatrix<long double, Eigen::RowMajor, Index>(network.cast<long double>()))
              .membership == expected.membership);
    const WalktrapResult reversed = walktrap(Eigen::MatrixXd(network.toDense().reverse()));
    CHECK(reversed.community_count == expected.community_count);
    CHECK_THAT(reversed.modularity, WithinAbs(expected.modularity, 1e-12));
}

TEST_CASE("Walktrap rejects invalid input") {
    CHECK_THROWS_WITH(walktrap(Eigen::MatrixXd{{0, -1}, {-1, 0}}), contains_text("not negative"));
    CHECK_THROWS_WITH(walktrap(make_star_network(5), {.steps = 0}),
                      contains_text("options.steps must be at least 1, got 0"));
    CHECK_THROWS_WITH(walktrap(make_star_network(500), {.execution = {.memory_limit = 1e6}}),
                      contains_text("memory"));
}

}  // namespace nonet::test
