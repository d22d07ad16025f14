#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include <nonet/graph/layout/overlaps.hpp>
#include <nonet/plot/charts/frame.hpp>
#include <nonet/plot/charts/label_layout.hpp>
#include <nonet/plot/charts/network_layout.hpp>
#include <nonet/plot/svg/figure.hpp>

namespace nonet::plot {
namespace detail {

/// Marker radii and line widths, which decrease with the density of the picture.
class NetworkStyle {
public:
    NetworkStyle(std::size_t nodes, std::size_t lines, double area)
        : spacing_(std::sqrt(area / static_cast<double>(nodes + 1))),
          line_scale_(std::clamp(std::sqrt(area / static_cast<double>(lines + 1)) / 70, 0.05, 1.0)) {}

    [[nodiscard]] double get_radius(double size) const {
        return std::lerp(std::clamp(spacing_ / 14, 1.3, 7.0), std::clamp(spacing_ / 7, 6.5, 16.0),
                         size > 0 ? std::min(size, 1.0) : 0);
    }

    [[nodiscard]] StrokeStyle get_stroke(double strength, Index kind) const {
        return {
            .colour = kind <= 0 ? axis_colour : group_colour(4 + kind),
            .width = std::max(line_scale_ > 0.15 ? 0.8 : 0.5,
                              line_scale_ * std::lerp(1.0, 6.0, strength > 0 ? std::min(strength, 1.0) : 0)),
            .dashes = kind <= 0           ? 0
                      : line_scale_ < 0.6 ? 2
                                          : 1,
            .opacity = std::min(2.5 * line_scale_, 0.65)};
    }

    [[nodiscard]] double label_size() const { return spacing_ > 70 ? 12 : 10; }

private:
    double spacing_;
    double line_scale_;
};

/// Scales positions into the area, and raises its bottom to the height that they need.
inline std::vector<Point> fit_to_area(const std::vector<Position>& positions, Rectangle& area,
                                      double max_scale) {
    std::vector<Point> points;
    for (const auto& [x, y] : positions) {
        check_argument(is_drawable(x) && is_drawable(y), "options.positions", "must be finite, got ({}, {})",
                       x, y);
        points.push_back({x, -y});
    }
    const Rectangle box = nonet::detail::compute_bounding_box(points);
    const double scale = std::min({max_scale, area.width() / std::max(box.width(), 1e-290),
                                   area.height() / std::max(box.height(), 1e-290)});
    area.bottom = std::min(area.bottom, area.top + scale * box.height() + 20);
    for (Point& point : points)
        point = {area.centre().x + scale * (point.x - box.centre().x),
                 area.centre().y + scale * (point.y - box.centre().y)};
    return points;
}

inline double draw_network_legend(Canvas& canvas, double top, const NetworkStyle& style,
                                  const NetworkOptions& options) {
    std::vector<LegendEntry> groups;
    std::vector<LegendEntry> sizes;
    std::vector<LegendEntry> lines;
    for (Index group = 0; group < std::ssize(options.groups); ++group)
        groups.push_back({.name = options.groups[group], .marker = Marker::for_group(group, 5.5)});
    groups.push_back({.name = options.ungrouped, .marker = Marker::for_group(-1, 5.5)});
    for (const auto& [value, name] : options.sizes)
        sizes.push_back({.name = name, .marker = Marker{.radius = style.get_radius(value)}});
    for (const auto& [value, name] : options.strengths)
        lines.push_back({.name = name, .line = style.get_stroke(value, 0)});
    for (Index kind = 0; kind < std::ssize(options.kinds); ++kind) {
        StrokeStyle stroke = style.get_stroke(0, kind);
        stroke.width = 2;
        lines.push_back({.name = options.kinds[kind], .line = stroke});
    }
    top = draw_legend(canvas, top, groups, options.group_title);
    top = draw_legend(canvas, top, sizes, options.size_title);
    return draw_legend(canvas, top, lines, options.strength_title);
}

inline void draw_node_labels(Canvas& canvas, LabelLayout labels, const std::vector<Node>& nodes,
                             const std::vector<Point>& points, const NetworkStyle& style,
                             Index max_label_count) {
    std::vector<Index> order(nodes.size());
    std::ranges::iota(order, 0);
    const auto radius = [&](Index node) {
        return Marker::for_group(nodes[node].group, style.get_radius(nodes[node].size)).circumradius();
    };
    std::ranges::stable_sort(order, [&](Index a, Index b) {
        return style.get_radius(nodes[a].size) > style.get_radius(nodes[b].size);
    });
    for (Index rank = 0; rank < std::ssize(order); ++rank) {
        if (rank < max_label_count)
            labels.add_obstacle(Rectangle::from_centre(points[order[rank]], radius(order[rank])));
        else
            labels.add_soft_obstacle(points[order[rank]]);
    }
    for (Index rank = 0; rank < std::min(max_label_count, std::ssize(order)); ++rank)
        labels.draw_label(canvas, points[order[rank]], radius(order[rank]), nodes[order[rank]].name,
                          style.label_size());
}

}  // namespace detail

/// A network with labels that never overlap. A tooltip shows every node's name.
///
/// @throws Error  If an end is not a node, or the positions do not fit the nodes.
inline Figure network(const std::vector<Node>& nodes, const std::vector<Line>& lines,
                      const NetworkOptions& options = {}) {
    using namespace detail;
    check_lines(lines, std::ssize(nodes));
    const bool has_positions = !options.positions.empty();
    check_argument(!has_positions || options.positions.size() == nodes.size(), "options.positions",
                   "must be empty or have one for each of {} nodes, got {}", nodes.size(),
                   options.positions.size());
    check_height(options.height);
    Canvas canvas(options.width, options.title);
    const double side_margin = nodes.size() <= 60 ? std::min(64.0, options.width / 8) : 30;
    Rectangle area{side_margin, canvas.top() + 24, options.width - side_margin, options.height - 24};
    const NetworkStyle style(nodes.size(), std::max(lines.size(), options.min_line_count),
                             area.width() * area.height());
    std::vector<Point> points = fit_to_area(has_positions ? options.positions : layout(nodes, lines, options),
                                            area, has_positions ? 1e290 : 110);
    std::vector<double> radii(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i)
        radii[i] =
            style.get_radius(nodes[i].size) * 1.15 + (nodes.size() <= 60 ? 10 : style.get_radius(0) / 3);
    nonet::detail::remove_overlaps(points, radii, area);

    LabelLayout labels({4, canvas.top() - 8, options.width - 4, area.bottom + 32});
    for (const Line& line : lines) {
        const Point from = points[line.source];
        const Point to = points[line.target];
        const bool has_few_lines = lines.size() <= 2000;
        const StrokeStyle stroke = style.get_stroke(line.strength, line.kind);
        canvas.draw_line(from, to, stroke,
                         has_few_lines ? nodes[line.source].name + " – " + nodes[line.target].name +
                                             (line.note.empty() ? "" : ": " + line.note)
                                       : "");
        // Labels avoid lines, the thick ones most.
        const int steps =
            has_few_lines ? static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) * stroke.width / 5) : 0;
        for (int k = 1; k < steps; ++k)
            labels.add_soft_obstacle(
                {std::lerp(from.x, to.x, 1.0 * k / steps), std::lerp(from.y, to.y, 1.0 * k / steps)});
    }
    for (std::size_t i = 0; i < nodes.size(); ++i)
        canvas.draw_marker(points[i], Marker::for_group(nodes[i].group, style.get_radius(nodes[i].size)),
                           nodes[i].name + (nodes[i].note.empty() ? "" : ": " + nodes[i].note));
    draw_node_labels(canvas, labels, nodes, points, style, options.labels);
    return canvas.finish_figure(draw_network_legend(canvas, area.bottom + 32, style, options));
}

}  // namespace nonet::plot
