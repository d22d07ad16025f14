#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <nonet/graph/build/binarise.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("the strongest edges are ranked by signed value or magnitude, and never include a zero") {
    const Dense<double> weights{{1, 0.5, -0.9, 0}, {0.5, 1, 0.2, 0}, {-0.9, 0.2, 1, -0.1}, {0, 0, -0.1, 1}};
    using Edges = std::vector<Edge<double>>;
    CHECK(strongest_edges(weights, {.density = 0.3}) == Edges{{0, 1, 0.5}, {1, 2, 0.2}});
    CHECK(strongest_edges(weights, {.density = 0.3, .absolute = true}) == Edges{{0, 2, 0.9}, {0, 1, 0.5}});
    CHECK(strongest_edges(weights, {.density = 1}) ==
          Edges{{0, 1, 0.5}, {1, 2, 0.2}, {2, 3, -0.1}, {0, 2, -0.9}});
    CHECK(strongest_edges(weights, {.density = 0.01}).empty());
    CHECK(binarise(weights, {.density = 0.5}).sum() == 6);
    CHECK_THAT(keep_strongest(weights, {.density = 1}).sum(), WithinAbs(1.4, 1e-15));
}

TEST_CASE("binarising ignores the diagonal, rounding, scale and the matrix type") {
    RandomStream random;
    const Dense<double> noise = draw_normal_matrix(40, 40, random);
    const Dense<double> weights = noise + noise.transpose();
    const Sparse<double> expected = binarise(weights);
    CHECK(expected.nonZeros() == 2 * 78);
    for (const double diagonal :
         {0.0, 1.0, std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
        Dense<double> other = 1e9 * (weights + 1e-9 * noise);
        other.diagonal().setConstant(diagonal);
        CHECK(max_difference(binarise(other), expected) == 0);
        CHECK(max_difference(binarise(Sparse<double>(other.sparseView())), expected) == 0);
    }
    CHECK(max_difference(binarise(Dense<float>(weights.cast<float>()).transpose()), expected) == 0);
    const Eigen::SparseMatrix<double, Eigen::RowMajor> row_major = weights.sparseView();
    CHECK(max_difference(binarise(row_major), expected) == 0);
}

TEST_CASE("tied weights favour no node, and densities are nested") {
    const Dense<double> ties = Dense<double>::Ones(10, 10);
    Vector<double> degrees = Vector<double>::Zero(10);
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        const auto sparsest = strongest_edges(ties, {.density = 0.2, .seed = seed});
        REQUIRE(std::equal(sparsest.begin(), sparsest.end(),
                           strongest_edges(ties, {.density = 0.6, .seed = seed}).begin()));
        for (const auto& edge : sparsest) {
            ++degrees[edge.source];
            ++degrees[edge.target];
        }
    }
    CHECK((degrees.array() - 900).abs().maxCoeff() < 100);  // Four standard deviations.
}

TEST_CASE("binarising rejects a matrix that is not square, finite and symmetric") {
    const Dense<double> directed{{0, 0}, {1, 0}};
    CHECK_THROWS_WITH(binarise(directed, {.name = "pons"}), contains_text("entries (0, 1) and (1, 0): pons"));
    CHECK_THROWS_WITH(binarise(Sparse<double>(directed.sparseView())), contains_text("symmetric"));
    CHECK_THROWS_WITH(binarise(Dense<double>(directed / 0.0)), contains_text("nodes 0 and 1"));
    CHECK_THROWS_WITH(binarise(Dense<double>(2, 3)), contains_text("square"));
    CHECK_THROWS_WITH(binarise(Dense<double>{{0, 1}, {1, 0}}, {.density = 10}),
                      contains_text("options.density"));
    CHECK(edges_at_density(100000, 0.5) == 2499975000);
}

TEST_CASE("the strongest edges of a large matrix are those of a full sort") {
    RandomStream random;
    const Dense<double> noise = draw_normal_matrix(200, 200, random);
    Dense<double> weights = noise + noise.transpose();
    std::vector<Edge<double>> sorted;
    for (Index j = 0; j < 200; ++j)
        for (Index i = 0; i < j; ++i) sorted.push_back({i, j, weights(i, j)});
    std::ranges::sort(sorted, std::greater(), &Edge<double>::weight);
    for (const double density : {1.0, 0.6, 0.1, 0.001}) {
        sorted.resize(edges_at_density(200, density));
        CHECK(strongest_edges(weights, {.density = density}) == sorted);
        CHECK(max_difference(
                  Dense<double>(Dense<double>(binarise(weights, {.density = density})).cwiseProduct(weights)),
                  adjacency_matrix(200, sorted)) == 0);
    }

    weights(190, 3) += 0.01;
    CHECK_THROWS_WITH(binarise(weights), contains_text("entries (3, 190)"));
    weights(150, 70) = std::numeric_limits<double>::quiet_NaN();
    CHECK_THROWS_WITH(binarise(weights), contains_text("nodes 70 and 150"));
}

TEST_CASE("a tie too small to overlap another network's is ordered by the seed alone") {
    const std::vector<Edge<double>> tied{{0, 1}, {2, 3}, {4, 5}, {6, 7}};
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        std::vector<Edge<double>> expected = tied;
        std::ranges::sort(expected, {}, [&](const Edge<double>& edge) {
            return RandomStream(seed).fork(edge.source * 200 + edge.target).bits();
        });
        CHECK(strongest_edges(adjacency_matrix(200, tied), {.seed = seed}) == expected);
    }
}

TEMPLATE_TEST_CASE("ties are broken alike for every scalar and matrix type", "", float, long double) {
    RandomStream random;
    Dense<double> weights = Dense<double>::Zero(20, 20);
    for (Index j = 0; j < 20; ++j)
        for (Index i = 0; i < j; ++i)
            weights(i, j) = weights(j, i) = 0.1 * static_cast<double>(random.below(4));
    const Sparse<double> expected = binarise(weights, {.density = 0.35});
    CHECK(max_difference(expected.cwiseProduct(weights),
                         adjacency_matrix(20, strongest_edges(weights, {.density = 0.35}))) == 0);
    for_each_matrix_type<TestType>(weights.cast<TestType>(), [&](const auto& matrix) {
        CHECK(max_difference(binarise(matrix, {.density = 0.35}), expected) == 0);
    });
}

}  // namespace nonet::test
