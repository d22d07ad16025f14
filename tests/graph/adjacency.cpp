#include <cmath>
#include <ranges>
#include <vector>

#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/laplacian.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEMPLATE_TEST_CASE("the Laplacian ignores the diagonal and follows the storage", "", float, double,
                   long double) {
    const Dense<TestType> adjacency{{9, 1, 0}, {1, 0, 2}, {0, 2, -4}};
    const Dense<TestType> expected{{1, -1, 0}, {-1, 3, -2}, {0, -2, 2}};
    const Dense<TestType> dense = laplacian(adjacency);
    const Sparse<TestType> sparse = laplacian(Sparse<TestType>(adjacency.sparseView()));
    CHECK(dense == expected);
    CHECK(max_difference(sparse, expected) == 0);
}

TEST_CASE("sparse_adjacency averages rounding errors and rejects larger asymmetry") {
    Eigen::MatrixXd adjacency{{std::nan(""), 1, 0}, {1 + 2e-7, 0, 2}, {0, 2, 1}};
    const Sparse<double> checked = sparse_adjacency(adjacency);
    CHECK(checked.nonZeros() == 4);
    CHECK(checked.coeff(0, 1) == checked.coeff(1, 0));
    CHECK_THAT(checked.coeff(0, 1), WithinAbs(1 + 1e-7, 1e-15));
    adjacency(2, 0) = 1;
    CHECK_THROWS_WITH(sparse_adjacency(adjacency, "pons"),
                      contains_text("entries (0, 2) and (2, 0): pons must be symmetric"));
    CHECK_THROWS_WITH(adjacency_matrix<double>(3, {{0, 3}}), contains_text("(0, 3)"));
}

TEST_CASE("any entry that differs from its transposed entry is rejected") {
    const Dense<double> ring = adjacency_matrix<double>(5, {{0, 1}, {1, 2}, {2, 3}, {3, 0}});
    for (Index row = 0; row < 5; ++row) {
        for (Index column = 0; column < 5; ++column) {
            if (row == column) continue;
            Dense<double> changed = ring;
            changed(row, column) = 1 - ring(row, column);
            CHECK_THROWS_WITH(sparse_adjacency(changed), contains_text("must be symmetric"));
            CHECK_THROWS_WITH(sparse_adjacency(Sparse<double>(changed.sparseView())),
                              contains_text("must be symmetric"));
        }
    }
}

TEST_CASE("adjacency_matrix sorts edges in any order, sums duplicates and ignores self-loops") {
    RandomStream random;
    for (const Index count : {0, 20, 400}) {
        std::vector<Edge<double>> edges;
        Dense<double> expected = Dense<double>::Zero(12, 12);
        while (std::ssize(edges) < count) {
            const Edge<double> edge =
                edges.emplace_back(Edge<double>{random.below(12), random.below(12), random.uniform()});
            if (edge.source != edge.target)
                expected(edge.target, edge.source) = expected(edge.source, edge.target) += edge.weight;
        }
        const Sparse<double> matrix = adjacency_matrix(12, edges);
        CHECK(Dense<double>(matrix) == expected);
        CHECK(matrix.isCompressed());
        CHECK(matrix.nonZeros() == (expected.array() != 0).count());
        CHECK(max_difference(sparse_adjacency(matrix), expected) == 0);
    }
    CHECK_THROWS_WITH(adjacency_matrix<double>(-1, {}), "node_count must be in [0, 2^31 - 1), got -1");
}

TEST_CASE("a symmetric sparse matrix is still checked, and loses its zeros and its diagonal") {
    const auto make_path = [](double weight) {
        return adjacency_matrix<double>(3, {{0, 1}, {1, 2, weight}});
    };
    CHECK(sparse_adjacency(make_path(0)).nonZeros() == 2);
    for (const double weight : {-1.0, HUGE_VAL, std::nan("")})
        CHECK_THROWS_WITH(laplacian(make_path(weight)), contains_text("finite and not negative"));
    Sparse<double> looped = make_path(2);
    looped.insert(2, 2) = 5;
    CHECK(sparse_adjacency(looped).nonZeros() == 4);
    looped.makeCompressed();
    CHECK(sparse_adjacency(looped).nonZeros() == 4);
    CHECK(laplacian(looped).coeff(2, 2) == 2);
}

TEST_CASE("adjacency_matrix takes any range of edges") {
    const auto path = std::views::iota(0, 3) |
                      std::views::transform([](Index node) { return Edge<float>{node, node + 1, 2}; });
    CHECK(adjacency_matrix(4, path).sum() == 12);
    const auto is_inner = [](const Edge<float>& edge) { return edge.source == 1; };
    CHECK(adjacency_matrix(4, path | std::views::filter(is_inner)).coeff(2, 1) == 2);
    CHECK(adjacency_matrix<double>(0, {}).size() == 0);
}

TEST_CASE("sparse_adjacency and laplacian take every matrix type") {
    const Dense<double> adjacency{{0, 1, 0}, {1, 0, 2}, {0, 2, 0}};
    const Dense<double> expected{{1, -1, 0}, {-1, 3, -2}, {0, -2, 2}};
    for_each_matrix_type(adjacency, [&](const auto& matrix) {
        CHECK(max_difference(sparse_adjacency(matrix), adjacency) == 0);
        CHECK(max_difference(laplacian(matrix), expected) == 0);
    });
    CHECK(laplacian(Sparse<double>(0, 0)).size() == 0);
}

}  // namespace nonet::test
