// Layout by stress minimisation with stochastic gradient descent.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include <nonet/core/random.hpp>
#include <nonet/graph/layout/geometry.hpp>

namespace nonet::detail {

struct NodeDistance {
    Index node = 0;
    double distance = 0;
};

/// For each node, its neighbours and the lengths of the edges to them.
using WeightedAdjacencyList = std::vector<std::vector<NodeDistance>>;

/// Dijkstra's search, which can stop early and then costs only what it visited.
class NearestNodes {
public:
    explicit NearestNodes(const WeightedAdjacencyList& graph)
        : graph_(graph), distances_(graph.size(), unreached) {}

    /// Up to `max_count` nodes, nearest first, starting with the source. Of a hub with more neighbours than
    /// that, it follows a random contiguous range.
    std::vector<NodeDistance> find_nearest(Index source, Index max_count, RandomStream& random) {
        using Entry = std::pair<double, Index>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        std::vector<Index> touched = {source};
        std::vector<NodeDistance> found;
        queue.emplace(distances_[source] = 0, source);
        while (!queue.empty() && std::ssize(found) < max_count) {
            const auto [distance, node] = queue.top();
            queue.pop();
            if (distance > distances_[node]) continue;
            found.push_back({node, distance});
            const Index degree = std::ssize(graph_[node]);
            const Index first = degree > max_count ? random.below(degree) : 0;
            for (Index k = 0; k < std::min(degree, max_count); ++k) {
                const auto [next, length] = graph_[node][first + k - (first + k < degree ? 0 : degree)];
                if (distance + length >= distances_[next]) continue;
                touched.push_back(next);
                queue.emplace(distances_[next] = distance + length, next);
            }
        }
        for (const Index node : touched) distances_[node] = unreached;
        return found;
    }

    [[nodiscard]] const WeightedAdjacencyList& graph() const { return graph_; }

private:
    static constexpr double unreached = std::numeric_limits<double>::infinity();

    const WeightedAdjacencyList& graph_;
    std::vector<double> distances_;
};

/// Two nodes that should lie a distance apart.
struct Spring {
    Index node = 0;
    Index other = 0;
    double length = 0;
    double weight = 0;
    double other_step = 1;  ///< 1 if the other node moves too, and 0 for a pivot.
};

/// The springs of one connected component: all pairs if it is small. Otherwise each node gets its
/// nearest nodes, and pivots that represent the far ones.
inline std::vector<Spring> build_springs(const std::vector<NodeDistance>& component, NearestNodes& nearest,
                                         RandomStream& random) {
    constexpr Index pivot_count = 50;
    const Index size = std::ssize(component);
    const bool all_pairs = size <= 400;
    std::vector<Spring> springs;
    for (const NodeDistance& member : component)
        for (const auto& [other, length] : nearest.find_nearest(member.node, all_pairs ? size : 30, random))
            if (all_pairs ? other > member.node : other != member.node)
                springs.push_back({member.node, other, length, 1 / (length * length)});
    for (Index k = 0; k < pivot_count && !all_pairs; ++k) {
        const Index pivot = component[random.below(size)].node;
        const std::vector<NodeDistance> by_distance = nearest.find_nearest(pivot, size, random);
        // A pivot represents size / pivot_count nodes, but only those within half the distance.
        for (Index i = 1, near_count = 0; i < size; ++i) {
            while (near_count < size / pivot_count &&
                   by_distance[near_count].distance <= by_distance[i].distance / 2)
                ++near_count;
            const double length = by_distance[i].distance;
            springs.push_back(
                {by_distance[i].node, pivot, length, static_cast<double>(near_count) / (length * length), 0});
        }
    }
    return springs;
}

/// Lowers the stress, the sum of weight (distance - length)^2, by stochastic gradient descent with a decaying
/// step. Returns the final stress.
inline double minimise_stress(std::vector<Spring>& springs, std::vector<Point>& points,
                              RandomStream& random) {
    constexpr int iteration_count = 30;
    double min_weight = 1;
    for (const Spring& spring : springs) min_weight = std::min(min_weight, spring.weight);
    double stress = 0;
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        const double rate = std::pow(0.02 * min_weight, iteration / (iteration_count - 1.0)) / min_weight;
        if (iteration == 0 || springs.size() < 20'000) random.shuffle(springs);
        stress = 0;
        for (const Spring& spring : springs) {
            Point& a = points[spring.node];
            Point& b = points[spring.other];
            const Point offset{a.x - b.x, a.y - b.y};
            const double distance = std::sqrt(offset.x * offset.x + offset.y * offset.y) + 1e-9;
            const double excess = distance - spring.length;
            const double step = std::min(rate * spring.weight, 1.0) * excess / (2 * distance);
            stress += spring.weight * excess * excess;
            a = {a.x - step * offset.x, a.y - step * offset.y};
            b = {b.x + spring.other_step * step * offset.x, b.y + spring.other_step * step * offset.y};
        }
    }
    return stress;
}

}  // namespace nonet::detail
