#include <cmath>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/score_nodes.hpp>
#include <nonet/graph/generate/random_graphs.hpp>

#include "support/planted_networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

/// Points near a grid of 8 x 5 x 4, so that no two are very close.
inline Dense<double> draw_grid_positions(RandomStream& random) {
    Dense<double> positions = 0.15 * draw_normal_matrix(160, 3, random);
    for (Index node = 0; node < positions.rows(); ++node) {
        const Index coordinates[] = {node % 8, node / 8 % 5, node / 40};
        for (Index axis = 0; axis < 3; ++axis)
            positions(node, axis) += static_cast<double>(coordinates[axis]);
    }
    return positions;
}

TEST_CASE("networks that share only a dependence on distance are not linked once it is removed") {
    RandomStream random(GENERATE(1, 2, 3));
    const Dense<double> positions = draw_grid_positions(random);
    const auto networks = draw_spatial_networks(positions, random);
    CHECK(gospel::infer(networks).edges.size() > 5);
    const auto result = gospel::infer(networks, {.node_features = positions});
    REQUIRE(result.edges.size() == 1);
    CHECK(result.edges[0].target == 1);
    CHECK(result.alignments.rows() == 5);
    REQUIRE(result.feature_r_squared.size() == 5);
    for (const double r_squared : result.feature_r_squared) CHECK((r_squared > 0.1 && r_squared < 0.9));

    Dense<double> mixed_units = positions;
    mixed_units.col(0) = 1e200 * positions.col(0).array() + 3e201;
    const auto rescaled = gospel::infer(networks, {.node_features = mixed_units});
    CHECK(rescaled.edges.size() == 1);
    CHECK(max_difference(rescaled.alignments, result.alignments) < 0.02);
    const auto get_median = [](const gospel::Contrast& contrast) { return contrast.nodes[80].similarity; };
    CHECK(get_median(gospel::contrast(networks, 2, 3)) > 0.2);
    CHECK(std::abs(get_median(gospel::contrast(networks, 2, 3, {.node_features = positions}))) < 0.1);
}

TEST_CASE("projecting the alignments equals aligning explicit residuals") {
    RandomStream random;
    Dense<double> kernels = draw_normal_matrix(40, 6, random);
    kernels.col(5) = kernels.col(3) - kernels.col(4);  // A redundant feature network.
    kernels.col(2) = kernels.col(3) + kernels.col(4);  // A network that the features determine.
    kernels.colwise().normalize();
    const auto compute_gram = [](const Dense<double>& columns) -> Dense<double> {
        return columns.transpose() * columns;
    };
    Alignments<double> alignments{
        .names = {"a", "b", "c", "d", "e", "f"},
        .scales = {{.matrix = compute_gram(kernels), .blocks = {compute_gram(kernels.topRows(10))}}}};
    const auto projections = gospel::detail::project_features(alignments, 3);

    const Vector<double> first = kernels.col(3);
    const Vector<double> second = (kernels.col(4) - first.dot(kernels.col(4)) * first).normalized();
    Dense<double> residuals = Dense<double>::Zero(40, 3);
    for (Index k = 0; k < 2; ++k) {
        const Vector<double> fit = first.dot(kernels.col(k)) * first + second.dot(kernels.col(k)) * second;
        residuals.col(k) = (kernels.col(k) - fit).normalized();
        CHECK_THAT(projections[0].r_squared[k], WithinAbs(fit.squaredNorm(), 1e-12));
    }
    CHECK(alignments.zero_kernels == std::vector<Index>{2});
    CHECK(max_difference(alignments.scales[0].matrix, compute_gram(residuals)) < 1e-12);
    CHECK(max_difference(alignments.scales[0].blocks[0], compute_gram(residuals.topRows(10))) < 1e-12);
}

TEST_CASE("a binary feature removes two modules that independent networks share") {
    RandomStream random;
    constexpr Index n = 120;
    Dense<double> features = Dense<double>::Zero(n, 2);  // The second is constant.
    features.col(0).head(n / 2).setOnes();
    std::vector<Sparse<double>> networks;
    for (int k = 0; k < 3; ++k) {
        std::vector<Edge<double>> edges = erdos_renyi(n, 3000, random);
        std::erase_if(edges, [&](const Edge<double>& edge) {
            return features(edge.source, 0) != features(edge.target, 0);
        });
        networks.push_back(adjacency_matrix(n, edges));
    }
    CHECK(gospel::infer(networks).edges.size() == 3);
    CHECK(gospel::infer(networks, {.node_features = features}).edges.empty());
}

TEST_CASE("invalid node features are rejected") {
    RandomStream random;
    Dense<double> positions = draw_grid_positions(random);
    const auto networks = draw_spatial_networks(positions, random);
    const auto get_message = [&](const gospel::Options& options) -> std::string {
        return catch_error([&] { gospel::infer(networks, options); }).what();
    };
    CHECK_THAT(get_message({.node_features = positions.topRows(9)}), contains_text("160 nodes, got 9"));
    CHECK_THAT(get_message({.node_features = Dense<double>::Ones(160, 2)}), contains_text("must differ"));
    CHECK_THAT(get_message({.node_features = positions, .execution = {.memory_limit = 1e5}}),
               contains_text("a dense network of 160 nodes"));
    CHECK(catch_error([&] {
              gospel::infer(align_networks(networks), {.node_features = positions});
          }).argument == "options.node_features");
    positions(4, 1) = std::nan("");
    CHECK_THAT(get_message({.node_features = positions}), contains_text("options.node_features"));
}

}  // namespace nonet::test
