// Force-directed layout.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/layout/stress.hpp>

namespace nonet::detail {

/// The Barnes-Hut sum of a repulsion that falls as 1 / distance; a far cell is one body. The bodies of a leaf
/// traverse the tree together, so that its branches are taken once and the arithmetic is vectorised.
class RepulsionTree {
public:
    struct Body {
        Point position = {};
        double mass = 0;
        std::size_t node = 0;
    };

    /// Reorders the bodies, which must outlive the tree.
    explicit RepulsionTree(std::span<Body> bodies) { add_cell(bodies); }

    /// Sets the force on a unit mass at each body, by its node.
    NONET_LAZY void compute_forces(std::vector<Point>& forces) const {
        for (const Cell& cell : cells_)
            if (!cell.leaf.empty()) compute_leaf_forces(cell, forces);
    }

private:
    static constexpr std::size_t lanes = 16;

    struct Cell {
        Body body;
        Rectangle box;
        std::span<const Body> leaf = {};  // Its bodies, if it has no descendants.
        std::size_t end = 0;              // Its descendants follow it, up to here.
    };

    static double squared_norm(double x, double y) { return x * x + y * y; }

    NONET_LAZY void compute_leaf_forces(const Cell& current, std::vector<Point>& forces) const {
        using Lanes = Eigen::Array<float, lanes, 1>;
        Lanes x = Lanes::Zero();
        Lanes y = x;
        Lanes force_x = x;
        Lanes force_y = x;
        for (Index lane = 0; const Body& body : current.leaf) {
            x[lane] = static_cast<float>(body.position.x);
            y[lane++] = static_cast<float>(body.position.y);
        }
        const auto repel = [&](const Body& body) {
            const Lanes dx = x - static_cast<float>(body.position.x);
            const Lanes dy = y - static_cast<float>(body.position.y);
            const Lanes repulsive = static_cast<float>(body.mass) / (dx * dx + dy * dy + 1e-6F);
            force_x += repulsive * dx;
            force_y += repulsive * dy;
        };
        for (std::size_t i = 0; i < cells_.size();) {
            const Cell& cell = cells_[i];
            const Point position = cell.body.position;
            const double squared_distance =
                squared_norm(position.x - std::clamp(position.x, current.box.left, current.box.right),
                             position.y - std::clamp(position.y, current.box.top, current.box.bottom));
            const bool is_near = squared_distance < squared_norm(cell.box.width(), cell.box.height());
            for (const Body& body : is_near ? cell.leaf : std::span(&cell.body, 1)) repel(body);
            i = is_near ? i + 1 : cell.end;
        }
        for (Index lane = 0; const Body& body : current.leaf) {
            forces[body.node] = {force_x[lane], force_y[lane]};
            ++lane;
        }
    }

    void add_cell(std::span<Body> bodies) {
        Rectangle box = Rectangle::from_centre(bodies[0].position, 0);
        Body sum;
        for (const auto& [position, mass, node] : bodies) {
            box.extend_to(position);
            sum = {{sum.position.x + mass * position.x, sum.position.y + mass * position.y}, sum.mass + mass};
        }
        const std::size_t current = cells_.size();
        cells_.push_back({{{sum.position.x / sum.mass, sum.position.y / sum.mass}, sum.mass}, box});
        if (bodies.size() <= lanes) {
            cells_[current].leaf = bodies;
        } else {
            const bool split_x = box.width() > box.height();
            auto middle = std::partition(bodies.begin(), bodies.end(), [&](const Body& body) {
                return split_x ? body.position.x < box.centre().x : body.position.y < box.centre().y;
            });
            // Coincident bodies are split by index.
            if (middle == bodies.begin() || middle == bodies.end())
                middle = bodies.begin() + std::ssize(bodies) / 2;
            add_cell({bodies.begin(), middle});
            add_cell({middle, bodies.end()});
        }
        cells_[current].end = cells_.size();
    }

    std::vector<Cell> cells_;
};

/// A component's edges, with its nodes numbered in its own order.
inline WeightedAdjacencyList extract_component(const std::vector<NodeDistance>& component,
                                               const WeightedAdjacencyList& graph) {
    std::unordered_map<Index, Index> index_in_component;
    WeightedAdjacencyList links;
    for (const NodeDistance& member : component) {
        index_in_component[member.node] = std::ssize(links);
        links.push_back(graph[member.node]);
    }
    for (std::vector<NodeDistance>& neighbours : links)
        for (NodeDistance& neighbour : neighbours) neighbour.node = index_in_component[neighbour.node];
    return links;
}

/// Moves the nodes of a connected graph to an equilibrium of three forces: attraction proportional to each
/// edge's length, repulsion proportional to the degrees, and gravity towards the origin, which bounds long
/// paths. The result has a few units of area per node.
NONET_LAZY void apply_forces(std::vector<Point>& points, const WeightedAdjacencyList& links) {
    constexpr int iteration_count = 120;
    const auto count = static_cast<double>(points.size());
    const auto normalise = [&](double radius) {
        Point mean;
        double squares = 0;
        for (const auto [x, y] : points) mean = {mean.x + x / count, mean.y + y / count};
        for (const auto [x, y] : points) squares += std::pow(x - mean.x, 2) + std::pow(y - mean.y, 2);
        const double factor = radius / std::sqrt(squares / count);
        for (Point& point : points) point = {(point.x - mean.x) * factor, (point.y - mean.y) * factor};
    };
    std::vector<RepulsionTree::Body> bodies(points.size());
    double total_mass = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        bodies[i] = {.mass = static_cast<double>(links[i].size()), .node = i};
        total_mass += bodies[i].mass;
    }
    normalise(1);
    std::vector<Point> velocities(points.size());
    std::vector<Point> repulsions(points.size());
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        for (RepulsionTree::Body& body : bodies) body.position = points[body.node];
        RepulsionTree(bodies).compute_forces(repulsions);
        const double max_speed = 0.3 * std::pow(0.02, 1.0 * iteration / iteration_count);
        for (std::size_t i = 0; i < points.size(); ++i) {
            // Per unit of mass, so that every node's step is about its distance from equilibrium.
            constexpr double repulsion = 0.1;
            constexpr double gravity = 0.04;
            Point& point = points[i];
            const Point repulsive = repulsions[i];
            Point force{repulsion * repulsive.x / total_mass - gravity * point.x,
                        repulsion * repulsive.y / total_mass - gravity * point.y};
            for (const NodeDistance& neighbour : links[i]) {
                const double attraction =
                    1 / (std::max(neighbour.distance, 1.0) * static_cast<double>(links[i].size()));
                force = {force.x + attraction * (points[neighbour.node].x - point.x),
                         force.y + attraction * (points[neighbour.node].y - point.y)};
            }
            Point& velocity = velocities[i];
            velocity = {0.7 * velocity.x + 0.7 * force.x, 0.7 * velocity.y + 0.7 * force.y};
            const double clamp_factor =
                max_speed / std::max(max_speed, std::sqrt(velocity.x * velocity.x + velocity.y * velocity.y));
            velocity = {clamp_factor * velocity.x, clamp_factor * velocity.y};
            point = {point.x + velocity.x, point.y + velocity.y};
        }
    }
    normalise(0.5 * std::sqrt(count));
}

}  // namespace nonet::detail
