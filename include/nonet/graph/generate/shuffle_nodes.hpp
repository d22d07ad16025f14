#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/build/subnetwork.hpp>

namespace nonet {

/// An isomorphic network, in which a random subset of the nodes is permuted at random.
///
/// @param adjacency  n x n, symmetric, non-negative; the diagonal is ignored.
/// @param random     The source of the draws.
/// @param fraction   Of the nodes, in [0, 1]; 1 leaves no relation to other networks on the same nodes.
/// @throws Error     If an argument breaks these conditions.
template <Matrix Adjacency>
Sparse<ScalarOf<Adjacency>> shuffle_nodes(const Adjacency& adjacency, RandomStream& random,
                                          double fraction = 1) {
    detail::check_argument(fraction >= 0 && fraction <= 1, "fraction", "must be in [0, 1], got {}", fraction);
    const Index node_count = adjacency.rows();
    std::vector<Index> sources = random.permutation(node_count);
    sources.resize(std::lround(fraction * static_cast<double>(node_count)));
    std::vector<Index> destinations = sources;
    random.shuffle(destinations);
    std::vector<Index> order(node_count);
    std::ranges::iota(order, 0);
    for (Index index = 0; index < std::ssize(sources); ++index) order[destinations[index]] = sources[index];
    return subnetwork(sparse_adjacency(adjacency), order);
}

}  // namespace nonet
