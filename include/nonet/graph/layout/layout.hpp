#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/layout/forces.hpp>
#include <nonet/graph/layout/packing.hpp>
#include <nonet/graph/layout/stress.hpp>

namespace nonet {
namespace detail {

/// Centres the points and rotates their principal axis onto x.
inline void align_principal_axis(std::vector<Point>& points) {
    const auto count = static_cast<double>(points.size());
    Point mean;
    for (const auto [x, y] : points) mean = {mean.x + x / count, mean.y + y / count};
    double variance_difference = 0;
    double covariance = 0;
    for (Point& point : points) {
        point = {point.x - mean.x, point.y - mean.y};
        variance_difference += point.x * point.x - point.y * point.y;
        covariance += 2 * point.x * point.y;
    }
    const double angle = std::atan2(covariance, variance_difference) / 2;
    for (Point& point : points)
        point = {point.x * std::cos(angle) + point.y * std::sin(angle),
                 point.y * std::cos(angle) - point.x * std::sin(angle)};
}

/// One connected component's positions. A small one gets the best of several starts; in a large one,
/// stress gives the rough shape and forces then separate the clusters.
NONET_LAZY std::vector<Point> lay_out_component(const std::vector<NodeDistance>& component,
                                                NearestNodes& nearest, std::vector<Point>& scratch,
                                                RandomStream& random) {
    std::vector<Spring> springs = build_springs(component, nearest, random);
    std::vector<Point> best(component.size());
    double min_stress = std::numeric_limits<double>::infinity();
    for (int start = 0; start < (component.size() > 4 && component.size() <= 60 ? 8 : 1); ++start) {
        for (const NodeDistance& member : component)
            scratch[member.node] = {random.uniform(), random.uniform()};
        const double stress = minimise_stress(springs, scratch, random);
        if (stress >= min_stress) continue;
        min_stress = stress;
        for (std::size_t i = 0; i < component.size(); ++i) best[i] = scratch[component[i].node];
    }
    if (component.size() > 60) apply_forces(best, extract_component(component, nearest.graph()));
    align_principal_axis(best);
    return best;
}

/// Positions whose distances follow the path lengths, with the components packed side by side,
/// tallest first, into an area about `aspect_ratio` times as wide as it is high.
NONET_LAZY std::vector<Point> lay_out_graph(const WeightedAdjacencyList& graph, double aspect_ratio,
                                            std::uint64_t seed) {
    struct Component {
        std::vector<NodeDistance> nodes;
        std::vector<Point> points;
        Rectangle box;
    };
    RandomStream random(seed);
    NearestNodes nearest(graph);
    std::vector<Point> positions(graph.size());
    std::vector<bool> seen(graph.size());
    std::vector<Component> components;
    for (Index node = 0; node < std::ssize(graph); ++node) {
        if (seen[node]) continue;
        Component component{nearest.find_nearest(node, std::ssize(graph), random), {}, {}};
        for (const NodeDistance& member : component.nodes) seen[member.node] = true;
        component.points = lay_out_component(component.nodes, nearest, positions, random);
        const Rectangle box = compute_bounding_box(component.points);
        component.box = {box.left - 0.55, box.top - 0.4, box.right + 0.55, box.bottom + 0.4};
        components.push_back(std::move(component));
    }
    // Heights are rounded, so that components of one shape keep their order.
    const auto get_sort_key = [](const Component& component) {
        return std::pair(std::round(2 * component.box.height()), component.nodes.size());
    };
    std::ranges::stable_sort(components, [&](const Component& a, const Component& b) {
        return get_sort_key(a) > get_sort_key(b);
    });
    std::vector<Rectangle> boxes(components.size());
    std::ranges::transform(components, boxes.begin(),
                           [](const Component& component) { return component.box; });
    const std::vector<Point> origins = pack_rectangles(boxes, aspect_ratio);
    for (std::size_t k = 0; k < components.size(); ++k)
        for (std::size_t i = 0; i < components[k].nodes.size(); ++i)
            positions[components[k].nodes[i].node] = {components[k].points[i].x + origins[k].x,
                                                      components[k].points[i].y + origins[k].y};
    return positions;
}

NONET_PRECOMPILE(std::vector<Point> lay_out_graph(const WeightedAdjacencyList&, double, std::uint64_t))

}  // namespace detail

/// Options of `compute_layout`.
struct LayoutOptions {
    double aspect_ratio = 1;            ///< Width / height of the area into which the components are packed.
    std::uint64_t seed = default_seed;  ///< Of the initial positions.
};

/// Positions in the plane whose distances follow the path lengths, with the components side by side. Time
/// and memory are about linear in the size of the network.
///
/// @param node_count  n.
/// @param edges       Each weight is the edge's target length: positive, and best near 1.
/// @param options     See `LayoutOptions`.
/// @return            n x 2.
/// @throws Error      If an end is not a node, or a length or the aspect ratio is not positive.
template <Real Scalar>
Dense<Scalar> compute_layout(Index node_count, const std::vector<Edge<Scalar>>& edges,
                             const LayoutOptions& options = {}) {
    detail::check_argument(node_count >= 0, "node_count", "must not be negative, got {}", node_count);
    detail::check_argument(options.aspect_ratio > 0 && std::isfinite(options.aspect_ratio),
                           "options.aspect_ratio", "must be positive and finite, got {}",
                           options.aspect_ratio);
    detail::WeightedAdjacencyList graph(node_count);
    for (const auto& [source, target, length] : edges) {
        detail::check_argument(std::min(source, target) >= 0 && std::max(source, target) < node_count &&
                                   length > 0 && std::isfinite(length),
                               "edges",
                               "must have ends in [0, {}) and a positive length, got ({}, {}) with {}",
                               node_count, source, target, length);
        graph[source].push_back({target, static_cast<double>(length)});
        graph[target].push_back({source, static_cast<double>(length)});
    }
    Dense<Scalar> positions(node_count, 2);
    for (Index node = 0;
         const auto [x, y] : detail::lay_out_graph(graph, options.aspect_ratio, options.seed)) {
        positions(node, 0) = static_cast<Scalar>(x);
        positions(node++, 1) = static_cast<Scalar>(y);
    }
    return positions;
}

}  // namespace nonet
