#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/unweighted_graph.hpp>

namespace nonet {

/// Each node's number of neighbours.
template <GraphLike Graph = UnweightedGraph>
Vector<double> degree(const Graph& network) {
    const UnweightedGraph& graph = network;
    Vector<double> degrees(graph.nodes());
    for (Index node = 0; node < graph.nodes(); ++node)
        degrees[node] = static_cast<double>(graph.degree(node));
    return degrees;
}

/// The largest degree; 0 without nodes.
template <GraphLike Graph = UnweightedGraph>
Index max_degree(const Graph& network) {
    const UnweightedGraph& graph = network;
    Index largest = 0;
    for (Index node = 0; node < graph.nodes(); ++node) largest = std::max(largest, graph.degree(node));
    return largest;
}

/// The Shannon entropy of the degree distribution, in bits.
template <GraphLike Graph = UnweightedGraph>
double degree_entropy(const Graph& network) {
    const UnweightedGraph& graph = network;
    std::vector<double> counts(max_degree(graph) + 1);
    for (Index node = 0; node < graph.nodes(); ++node) ++counts[graph.degree(node)];
    const auto node_count = static_cast<double>(graph.nodes());
    double entropy = 0;
    for (const double count : counts)
        if (count > 0) entropy += count / node_count * std::log2(node_count / count);
    return entropy;
}

}  // namespace nonet
