#pragma once

#include <numeric>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet::detail {

/// Weighted pairs as arcs in both directions, in compressed rows by tail.
template <Real Scalar>
struct PairGraph {
    std::vector<int> offsets;       ///< The arcs from node j are [offsets[j], offsets[j + 1]).
    std::vector<int> heads;         ///< The head of each arc.
    std::vector<int> reverse_arcs;  ///< The opposite of each arc.
    std::vector<Scalar> weights;    ///< Positive.

    PairGraph() = default;

    /// Self-loops and pairs of weight zero are omitted.
    explicit PairGraph(Index node_count, const std::vector<Edge<Scalar>>& pairs = {})
        : offsets(node_count + 1) {
        const auto is_penalised = [](const Edge<Scalar>& pair) {
            return pair.source != pair.target && pair.weight > 0;
        };
        for (const Edge<Scalar>& pair : pairs) {
            if (!is_penalised(pair)) continue;
            ++offsets[pair.source + 1];
            ++offsets[pair.target + 1];
        }
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        if (offsets.back() == 0) return;
        heads.resize(offsets.back());
        reverse_arcs.resize(offsets.back());
        weights.resize(offsets.back());
        std::vector<int> next_arcs = offsets;
        for (const Edge<Scalar>& pair : pairs) {
            if (!is_penalised(pair)) continue;
            const int forward = next_arcs[pair.source]++;
            const int backward = next_arcs[pair.target]++;
            heads[forward] = static_cast<int>(pair.target);
            heads[backward] = static_cast<int>(pair.source);
            reverse_arcs[forward] = backward;
            reverse_arcs[backward] = forward;
            weights[forward] = weights[backward] = pair.weight;
        }
    }
};

}  // namespace nonet::detail
