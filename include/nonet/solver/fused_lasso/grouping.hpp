#pragma once

#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/pair_graph.hpp>

namespace nonet::detail {

/// A partition of nodes into groups that share one coefficient.
struct FusedGroups {
    static constexpr Index zero_label = -1;  ///< The label of nodes that are fixed at zero.

    std::vector<Index> labels = {};    ///< Each node's group.
    std::vector<Index> members = {};   ///< The nodes that are not fixed at zero, ordered by group.
    std::vector<Index> offsets = {0};  ///< Group g is [offsets[g], offsets[g + 1]) in `members`.

    [[nodiscard]] Index count() const { return std::ssize(offsets) - 1; }
    [[nodiscard]] Index size(Index group) const { return offsets[group + 1] - offsets[group]; }
};

/// The connected components of nodes with equal coefficients and equal directions, by breadth-first search.
///
/// @param directions  Each node's descent direction: -1, 0 or +1. Empty means all 0.
template <Real Scalar>
FusedGroups find_fused_groups(const PairGraph<Scalar>& pairs, const Vector<Scalar>& coefficients,
                              const std::vector<int>& directions = {}) {
    constexpr Index unvisited = -2;
    const auto get_direction = [&](Index node) { return directions.empty() ? 0 : directions[node]; };
    FusedGroups groups{.labels = std::vector<Index>(coefficients.size(), FusedGroups::zero_label)};
    Index unvisited_count = 0;
    for (Index j = 0; j < coefficients.size(); ++j) {
        if (coefficients[j] == 0 && get_direction(j) == 0) continue;
        groups.labels[j] = unvisited;
        ++unvisited_count;
    }
    groups.members.reserve(unvisited_count);
    groups.offsets.reserve(unvisited_count + 1);
    const auto add_member = [&](Index node) {
        groups.labels[node] = groups.count();
        groups.members.push_back(node);
        --unvisited_count;
    };
    for (Index root = 0; root < coefficients.size(); ++root) {
        if (groups.labels[root] != unvisited) continue;
        add_member(root);
        for (Index i = groups.offsets.back(); i < std::ssize(groups.members) && unvisited_count > 0; ++i) {
            const Index j = groups.members[i];
            for (int arc = pairs.offsets[j]; arc < pairs.offsets[j + 1]; ++arc) {
                const Index k = pairs.heads[arc];
                if (coefficients[k] == coefficients[root] && groups.labels[k] == unvisited &&
                    get_direction(k) == get_direction(root))
                    add_member(k);
            }
        }
        groups.offsets.push_back(std::ssize(groups.members));
    }
    return groups;
}

}  // namespace nonet::detail
