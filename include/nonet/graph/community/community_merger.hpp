// Walktrap's agglomerative clustering.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/community/walk_distributions.hpp>

namespace nonet::detail {

/// Merges adjacent communities, lowest cost first. A community's index is that of its lowest node.
///
/// A merge changes the cost of every link of the new community, so that community moves those links into
/// a heap of its own, and the global queue needs one entry per community.
template <Real Scalar>
class CommunityMerger {
public:
    /// Two communities, first < second, and the total weight of the edges between them.
    struct Merge {
        Index first;
        Index second;
        Scalar weight;
    };

    CommunityMerger(const Sparse<Scalar>& adjacency, Index step_count, const Execution& execution)
        : distributions_(adjacency, step_count, execution),
          communities_(adjacency.cols()),
          link_to_(adjacency.cols(), -1) {
        for_each_nonzero(adjacency, [&](Index row, Index column, Scalar weight) {
            if (row < column) return;
            const auto link_index = static_cast<int>(links_.size());
            links_.push_back({static_cast<int>(column), static_cast<int>(row), weight,
                              distributions_.compute_merge_cost(column, row)});
            communities_[row].links.push_back(link_index);
            communities_[column].links.push_back(link_index);
            communities_[column].heap.emplace_back(links_.back().cost, link_index);
        });
        for (int node = 0; node < adjacency.cols(); ++node) build_heap(node);
    }

    /// Performs the merge of lowest cost. Returns nothing if no communities are adjacent.
    std::optional<Merge> merge_next_pair() {
        while (!queue_.empty()) {
            const auto [cost, index, version] = queue_.top();
            queue_.pop();
            Community& community = communities_[index];
            if (version != community.version) continue;
            const int link_index = community.heap.front().second;
            std::pop_heap(community.heap.begin(), community.heap.end(), std::greater());
            community.heap.pop_back();
            if (Link& link = links_[link_index]; link.owner == index) {
                if (link.is_exact) return contract_link(link);
                link.cost = distributions_.compute_merge_cost(link.owner, link.other);
                link.is_exact = true;
                community.heap.emplace_back(link.cost, link_index);
                std::push_heap(community.heap.begin(), community.heap.end(), std::greater());
            }
            enqueue_community(index);
        }
        return std::nullopt;
    }

private:
    static constexpr int removed = -1;

    /// All edges between two communities.
    struct Link {
        int owner;  ///< The community that was formed last, or `removed`.
        int other;
        Scalar weight;
        Scalar cost;
        bool is_exact = true;  ///< An estimated cost is recomputed when it reaches the front of the queue.
    };

    struct Community {
        std::vector<int> links = {};
        /// (cost, link) of the links that it owns. An entry is stale if the link's owner has changed.
        std::vector<std::pair<Scalar, int>> heap = {};
        int version = 0;  ///< Queue entries of another version are stale.
    };

    void enqueue_community(int index) {
        const Community& community = communities_[index];
        if (!community.heap.empty()) queue_.emplace(community.heap.front().first, index, community.version);
    }

    void build_heap(int index) {
        std::make_heap(communities_[index].heap.begin(), communities_[index].heap.end(), std::greater());
        enqueue_community(index);
    }

    /// Costs follow the Lance–Williams update for Ward's method. For a neighbour of only one of the two
    /// communities, the contracted link's cost replaces the missing one, so the result is an estimate.
    Merge contract_link(Link& contracted) {
        const int a = std::min(contracted.owner, contracted.other);
        const int b = std::max(contracted.owner, contracted.other);
        contracted.owner = removed;
        const Scalar merged_size = distributions_.size(a) + distributions_.size(b);
        Community merged{.version = communities_[a].version + 1};
        merged.links.reserve(communities_[a].links.size() + communities_[b].links.size());
        for (const int part : {a, b}) {
            for (const int link_index : communities_[part].links) {
                Link& link = links_[link_index];
                if (link.owner == removed) continue;
                const int neighbour = link.owner == part ? link.other : link.owner;
                const Scalar neighbour_size = distributions_.size(neighbour);
                const Scalar cost_change = (distributions_.size(part) + neighbour_size) /
                                           (merged_size + neighbour_size) * (link.cost - contracted.cost);
                if (link_to_[neighbour] < 0) {
                    link_to_[neighbour] = link_index;
                    merged.links.push_back(link_index);
                    link = {a, neighbour, link.weight, contracted.cost + cost_change, link.is_exact};
                    continue;
                }
                Link& parallel = links_[link_to_[neighbour]];
                parallel.weight += link.weight;
                parallel.cost += cost_change;
                parallel.is_exact = parallel.is_exact && link.is_exact;
                link_to_[neighbour] = -1;
                link.owner = removed;
            }
        }
        merged.heap.reserve(merged.links.size());
        for (const int link_index : merged.links) {
            Link& link = links_[link_index];
            if (std::exchange(link_to_[link.other], -1) >= 0)
                link.is_exact = false;  // It had no parallel link.
            merged.heap.emplace_back(link.cost, link_index);
        }
        distributions_.merge_communities(a, b);
        communities_[a] = std::move(merged);
        communities_[b] = {.version = removed};
        build_heap(a);
        return {a, b, contracted.weight};
    }

    using QueueEntry = std::tuple<Scalar, int, int>;  // Cost, community, version.

    WalkDistributions<Scalar> distributions_;
    std::vector<Link> links_;
    std::vector<Community> communities_;
    std::vector<int> link_to_;  ///< During a merge: the link already found to each community, or -1.
    std::priority_queue<QueueEntry, std::vector<QueueEntry>, std::greater<>> queue_;
};

}  // namespace nonet::detail
