#include <algorithm>
#include <ranges>
#include <vector>

#include <nonet/graph/build/subnetwork.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("subnetwork keeps the given nodes in the given order") {
    const Eigen::MatrixXd dense{{0, 1, 2}, {1, 0, 3}, {2, 3, 9}};
    const Eigen::MatrixXd expected{{9, 2}, {2, 0}};
    CHECK(subnetwork(dense, {2, 0}) == expected);
    for_each_matrix_type(
        dense, [&](const auto& matrix) { CHECK(max_difference(subnetwork(matrix, {2, 0}), expected) == 0); });
    const auto descending = std::views::iota(0, 3) | std::views::reverse;
    CHECK(subnetwork(dense, descending | std::views::filter([](int node) { return node != 1; })) == expected);
    CHECK(subnetwork(dense, std::views::iota(0, 2) |
                                std::views::transform([](int k) { return 2 - 2 * k; })) == expected);
    CHECK_THROWS_WITH(subnetwork(dense, {3}), "nodes must be in [0, 3), got 3");
    CHECK_THROWS_WITH(subnetwork(dense, {1, 1}), contains_text("repeated"));
}

TEST_CASE("A sparse subnetwork equals the dense one, with sorted indices and no stored zeros") {
    RandomStream random;
    Dense<double> dense = draw_normal_matrix(150, 150, random);
    for (Index column = 0; column < 150; ++column)
        for (double& entry : dense.col(column))
            if (random.below(150) >= column) entry = 0;
    Sparse<double> sparse = dense.sparseView();
    sparse.coeffRef(7, 0) = 0;
    for (const Index size : {0, 1, 64, 150}) {
        std::vector<Index> nodes = random.permutation(150);
        nodes.resize(size);
        const Sparse<double> expected = subnetwork(dense, nodes).sparseView();
        const Sparse<double> actual = subnetwork(sparse, nodes);
        REQUIRE(actual.nonZeros() == expected.nonZeros());
        CHECK(std::equal(actual.innerIndexPtr(), actual.innerIndexPtr() + actual.nonZeros(),
                         expected.innerIndexPtr()));
        CHECK(Dense<double>(actual) == Dense<double>(expected));
    }
}

}  // namespace nonet::test
