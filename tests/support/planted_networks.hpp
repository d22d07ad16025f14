// Networks with a known answer for GOSPEL's rankings of nodes and its node features.
#pragma once

#include <cmath>
#include <vector>

#include <nonet/core/random.hpp>
#include <nonet/gospel/node_scores.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet::test {

/// Noisy copies of one network with modules of 50 nodes and a mean degree of about 12. Each copy keeps an
/// edge with probability 0.85. In the first, the edges of nodes [0, moved_count) lead to another module
/// instead.
template <Real Scalar = double>
std::vector<Sparse<Scalar>> draw_copies_with_moved_nodes(Index node_count, Index moved_count,
                                                         Index copy_count, RandomStream& random) {
    constexpr Index module_size = 50;
    const Index module_count = node_count / module_size;
    const auto draw_member = [&](Index node) {
        return node % module_count + module_count * random.below(module_size);
    };
    std::vector<Edge<Scalar>> base;
    for (Index node = 0; node < node_count; ++node)
        for (int edge = 0; edge < 6; ++edge)
            if (const Index other = edge == 0 ? random.below(node_count) : draw_member(node); other != node)
                base.push_back({node, other});
    std::vector<Sparse<Scalar>> copies;
    for (Index copy = 0; copy < copy_count; ++copy) {
        std::vector<Edge<Scalar>> edges;
        for (Edge<Scalar> edge : base) {
            if (copy == 0 && edge.source < moved_count)
                edge.target = draw_member(edge.source + 1);
            else if (copy == 0 && edge.target < moved_count)
                edge.source = draw_member(edge.target + 1);
            if (random.uniform() < 0.85 && edge.source != edge.target) edges.push_back(edge);
        }
        copies.push_back(adjacency_matrix(node_count, edges));
    }
    return copies;
}

/// The average precision with which a ranking retrieves nodes [0, planted_count).
inline double compute_planted_precision(const std::vector<gospel::NodeScore>& scores, Index planted_count) {
    double sum = 0;
    double hit_count = 0;
    for (double rank = 0; const gospel::NodeScore& score : scores) {
        ++rank;
        if (score.node < planted_count) sum += ++hit_count / rank;
    }
    return sum / static_cast<double>(planted_count);
}

/// Five networks with a mean degree of about 16, whose edges are drawn in proportion to distance^-3. They are
/// independent, except that the second copies a fifth of the pairs from the first.
template <Real Scalar = double>
std::vector<Sparse<Scalar>> draw_spatial_networks(const Dense<double>& positions, RandomStream& random) {
    const Index n = positions.rows();
    Dense<double> weights = Dense<double>::Zero(n, n);
    for (Index v = 0; v < n; ++v)
        for (Index u = 0; u < v; ++u)
            weights(u, v) = std::pow((positions.row(u) - positions.row(v)).norm(), -3);
    for (int iteration = 0; iteration < 20; ++iteration)
        weights *= 8 * static_cast<double>(n) / weights.cwiseMin(1).sum();
    std::vector<Sparse<Scalar>> networks;
    for (int k = 0; k < 5; ++k) {
        std::vector<Edge<Scalar>> edges;
        for (Index v = 0; v < n; ++v)
            for (Index u = 0; u < v; ++u)
                if (k == 1 && random.uniform() < 0.2 ? networks[0].coeff(u, v) != 0
                                                     : random.uniform() < weights(u, v))
                    edges.push_back({u, v});
        networks.push_back(adjacency_matrix(n, edges));
    }
    return networks;
}

}  // namespace nonet::test
