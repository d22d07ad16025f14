// Range queries on a network's nodes.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/enrichment/neighbourhood_options.hpp>

namespace nonet::detail {

/// The largest weight, or 1 if there is no edge.
template <Real Scalar>
Scalar get_max_weight(const Sparse<Scalar>& adjacency) {
    return adjacency.nonZeros() > 0 ? adjacency.coeffs().maxCoeff() : 1;
}

/// A network, indexed so that a search from one node can stop at a radius.
template <Real Scalar>
class MetricSpace {
public:
    /// `distance` must not be `automatic`, nor `edge_length` if the distance is `path`.
    MetricSpace(const Sparse<Scalar>& adjacency, const Dense<Scalar>& coordinates, Distance distance,
                EdgeLength edge_length)
        : distance_(distance), node_count_(adjacency.cols()), positions_(coordinates.transpose()) {
        if (distance == Distance::line) {
            sort_along_widest_axis();
            return;
        }
        arc_offsets_.assign(adjacency.outerIndexPtr(), adjacency.outerIndexPtr() + node_count_ + 1);
        arc_targets_.assign(adjacency.innerIndexPtr(), adjacency.innerIndexPtr() + adjacency.nonZeros());
        if (distance == Distance::path) sort_arcs_by_length(adjacency, edge_length);
    }

    [[nodiscard]] Index node_count() const { return node_count_; }

    /// The workspace for one thread's queries.
    class Search {
    public:
        explicit Search(const MetricSpace& space)
            : space_(space), distances_(space.node_count_, unvisited), visited_(space.node_count_ + 1) {}

        /// The nodes within a radius of the source, the source first. Valid until the next call.
        std::span<const int> find_ball(int source, Scalar radius) {
            for (Index i = 0; i < visited_count_; ++i) distances_[visited_[i]] = unvisited;
            visited_count_ = 0;
            relax_distance(source, 0);
            if (space_.distance_ == Distance::hops) run_breadth_first_search(radius);
            if (space_.distance_ == Distance::path) run_dijkstra(source, radius);
            if (space_.distance_ == Distance::line) scan_slab(source, radius);
            return std::span(visited_).first(visited_count_);
        }

        /// From the source of the last ball to one of its nodes.
        [[nodiscard]] Scalar distance(int node) const { return distances_[node]; }

    private:
        static constexpr Scalar unvisited = std::numeric_limits<Scalar>::infinity();

        /// Visits a node, and keeps the minimum of its distances. It has no branch.
        void relax_distance(int node, Scalar distance) {
            visited_[visited_count_] = node;
            visited_count_ += distances_[node] > std::numeric_limits<Scalar>::max() ? 1 : 0;
            distances_[node] = std::min(distances_[node], distance);
        }

        void run_breadth_first_search(Scalar radius) {
            for (Index i = 0; i < visited_count_ && visited_count_ < space_.node_count_; ++i) {
                const int node = visited_[i];
                const Scalar next_distance = distances_[node] + 1;
                if (next_distance > radius) return;
                for (Index arc = space_.arc_offsets_[node]; arc < space_.arc_offsets_[node + 1]; ++arc)
                    relax_distance(space_.arc_targets_[arc], next_distance);
            }
        }

        /// A node's arcs are sorted by length, so only those that end inside the ball are examined.
        void run_dijkstra(int source, Scalar radius) {
            const auto is_farther = [](const auto& a, const auto& b) { return a.first > b.first; };
            heap_.emplace_back(0, source);
            while (!heap_.empty()) {
                std::pop_heap(heap_.begin(), heap_.end(), is_farther);
                const auto [distance, node] = heap_.back();
                heap_.pop_back();
                if (distance > distances_[node]) continue;
                for (Index arc = space_.arc_offsets_[node]; arc < space_.arc_offsets_[node + 1]; ++arc) {
                    const Scalar next_distance = distance + space_.arc_lengths_[arc];
                    if (next_distance > radius) break;
                    const int target = space_.arc_targets_[arc];
                    if (next_distance >= distances_[target]) continue;
                    relax_distance(target, next_distance);
                    // If even its shortest arc leaves the ball, the target need not be expanded.
                    if (next_distance + space_.arc_lengths_[space_.arc_offsets_[target]] > radius) continue;
                    heap_.emplace_back(next_distance, target);
                    std::push_heap(heap_.begin(), heap_.end(), is_farther);
                }
            }
        }

        /// The ball lies in the slab of nodes within the radius along the sort axis.
        void scan_slab(int source, Scalar radius) {
            const Scalar* const keys = space_.sorted_positions_.col(space_.sort_axis_).data();
            const Scalar* const keys_end = keys + space_.node_count_;
            const Scalar centre = space_.positions_(space_.sort_axis_, source);
            const Scalar* const first =
                std::partition_point(keys, keys_end, [&](Scalar key) { return centre - key > radius; });
            const Scalar* const last =
                std::partition_point(first, keys_end, [&](Scalar key) { return key - centre <= radius; });
            const Index offset = first - keys;
            const Index size = last - first;
            slab_distances_.resize(space_.node_count_);
            auto distances = slab_distances_.head(size).array();
            distances = 0;
            for (Index axis = 0; axis < space_.positions_.rows(); ++axis)
                distances += (space_.sorted_positions_.col(axis).segment(offset, size).array() -
                              space_.positions_(axis, source))
                                 .square();
            distances = distances.sqrt();
            for (Index i = 0; i < size; ++i)
                if (distances[i] <= radius) relax_distance(space_.sorted_nodes_[offset + i], distances[i]);
        }

        const MetricSpace& space_;
        std::vector<Scalar> distances_;
        std::vector<int> visited_;
        Index visited_count_ = 0;
        std::vector<std::pair<Scalar, int>> heap_;
        Vector<Scalar> slab_distances_;
    };

private:
    void sort_arcs_by_length(const Sparse<Scalar>& adjacency, EdgeLength edge_length) {
        arc_lengths_.resize(arc_targets_.size());
        const Scalar max_weight = get_max_weight(adjacency);
        std::vector<std::pair<Scalar, int>> arcs;
        for (Index node = 0; node < node_count_; ++node) {
            arcs.clear();
            for (typename Sparse<Scalar>::InnerIterator edge(adjacency, node); edge; ++edge) {
                Scalar length = edge.value();
                if (edge_length == EdgeLength::line)
                    length = (positions_.col(node) - positions_.col(edge.index())).norm();
                if (edge_length == EdgeLength::log) length = std::abs(std::log(edge.value()));
                if (edge_length == EdgeLength::inverse) length = 1 / edge.value();
                if (edge_length == EdgeLength::relative) length = max_weight / edge.value();
                arcs.emplace_back(length, edge.index());
            }
            std::ranges::sort(arcs);
            for (Index arc = arc_offsets_[node]; const auto& [length, target] : arcs) {
                arc_lengths_[arc] = length;
                arc_targets_[arc++] = target;
            }
        }
    }

    void sort_along_widest_axis() {
        (positions_.rowwise().maxCoeff() - positions_.rowwise().minCoeff()).maxCoeff(&sort_axis_);
        sorted_nodes_.resize(node_count_);
        std::ranges::iota(sorted_nodes_, 0);
        std::ranges::stable_sort(sorted_nodes_, {}, [&](int node) { return positions_(sort_axis_, node); });
        sorted_positions_.resize(node_count_, positions_.rows());
        for (Index i = 0; i < node_count_; ++i) sorted_positions_.row(i) = positions_.col(sorted_nodes_[i]);
    }

    Distance distance_;
    Index node_count_;
    Dense<Scalar> positions_;  ///< d x n.

    // For `hops` and `path`: compressed adjacency lists.
    std::vector<Index> arc_offsets_;
    std::vector<int> arc_targets_;
    std::vector<Scalar> arc_lengths_;

    // For `line`.
    Index sort_axis_ = 0;
    std::vector<int> sorted_nodes_;
    Dense<Scalar> sorted_positions_;  ///< n x d, in the order of `sorted_nodes_`.
};

}  // namespace nonet::detail
