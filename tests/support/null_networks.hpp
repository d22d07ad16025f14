// Networks that share their degrees, their coverage or their node strengths, but no edges beyond chance.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/generate/random_graphs.hpp>

namespace nonet::test {

/// Ten attempted double-edge swaps per edge. They keep each node's number of edges.
inline Sparse<double> rewire_with_degrees(const Sparse<double>& network, RandomStream& random) {
    std::vector<Edge<double>> edges;
    std::set<std::pair<Index, Index>> pairs;
    detail::for_each_nonzero(network, [&](Index row, Index column, double weight) {
        if (row >= column) return;
        edges.push_back({row, column, weight});
        pairs.emplace(row, column);
    });
    for (Index attempt = 0; attempt < 10 * std::ssize(edges); ++attempt) {
        Edge<double>& a = edges[random.below(std::ssize(edges))];
        Edge<double>& b = edges[random.below(std::ssize(edges))];
        if (random.below(2) == 0) std::swap(b.source, b.target);
        if (a.source == b.target || b.source == a.target || pairs.contains(std::minmax(a.source, b.target)) ||
            pairs.contains(std::minmax(b.source, a.target)))
            continue;
        for (const Edge<double>* edge : {&a, &b}) pairs.erase(std::minmax(edge->source, edge->target));
        std::swap(a.target, b.target);
        for (const Edge<double>* edge : {&a, &b}) pairs.insert(std::minmax(edge->source, edge->target));
    }
    return adjacency_matrix(network.rows(), edges);
}

/// Chung-Lu networks with a mean degree of about 8, in which node i has a weight of (i + 1)^(-1 / (exponent -
/// 1)). Network 1 copies each pair's state from network 0 with probability `shared_fraction`.
inline std::vector<Sparse<double>> draw_power_law_networks(Index count, Index node_count, double exponent,
                                                           double shared_fraction, RandomStream& random) {
    Vector<double> weights(node_count);
    for (Index i = 0; i < node_count; ++i)
        weights[i] = std::pow(static_cast<double>(i + 1), -1 / (exponent - 1));
    weights *= std::sqrt(8 * static_cast<double>(node_count)) / weights.sum();
    std::vector<std::vector<Edge<double>>> edges(count);
    for (Index j = 0; j < node_count; ++j) {
        for (Index i = 0; i < j; ++i) {
            const double first_draw = random.uniform();
            for (Index k = 0; k < count; ++k) {
                const bool uses_first = k == 0 || (k == 1 && random.uniform() < shared_fraction);
                if ((uses_first ? first_draw : random.uniform()) < weights[i] * weights[j])
                    edges[k].push_back({i, j});
            }
        }
    }
    std::vector<Sparse<double>> networks;
    for (const auto& list : edges) networks.push_back(adjacency_matrix(node_count, list));
    return networks;
}

/// Random networks with a mean degree of 8. The first half lie on the same 40% of the nodes.
inline std::vector<Sparse<double>> draw_partly_covering_networks(Index count, Index node_count,
                                                                 RandomStream& random) {
    std::vector<Sparse<double>> networks;
    for (Index k = 0; k < count; ++k) {
        const Index covered_count = 2 * k < count ? node_count * 2 / 5 : node_count;
        networks.push_back(
            adjacency_matrix(node_count, erdos_renyi(covered_count, 4 * covered_count, random)));
    }
    return networks;
}

/// Weights s_i s_j u_ij, with the same log-normal strengths s in all networks, and u uniform on [1 - noise,
/// 1].
inline std::vector<Dense<double>> draw_shared_strength_networks(Index count, Index node_count,
                                                                double log_spread, double noise,
                                                                RandomStream& random) {
    Vector<double> strengths(node_count);
    for (double& strength : strengths) strength = std::exp(log_spread * random.normal());
    std::vector<Dense<double>> networks(count, Dense<double>::Zero(node_count, node_count));
    for (Dense<double>& network : networks)
        for (Index j = 0; j < node_count; ++j)
            for (Index i = 0; i < j; ++i)
                network(i, j) = network(j, i) = strengths[i] * strengths[j] * random.uniform(1 - noise, 1);
    return networks;
}

}  // namespace nonet::test
