#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <nonet/core/random.hpp>
#include <nonet/graph/layout/layout.hpp>
#include <nonet/plot/svg/text.hpp>

namespace nonet::plot {

/// A node to draw.
struct Node {
    std::string name = {};  ///< Its label.
    double size = 0;        ///< From 0 (small) to 1 (large). Larger nodes are labelled first.
    Index group = 0;        ///< Selects the colour and shape; grey if negative.
    std::string note = {};  ///< What the tooltip shows after the name.
};

/// A link to draw.
struct Line {
    Index source = 0;       ///< One end.
    Index target = 0;       ///< The other end.
    double strength = 0.3;  ///< From 0 (thin) to 1 (thick).
    Index kind = 0;         ///< 0 is solid grey; the next are coloured and dashed.
    std::string note = {};  ///< What the tooltip shows after the ends' names.
};

/// A node size or line strength that the legend explains.
struct Level {
    double value = 0;       ///< From 0 to 1.
    std::string name = {};  ///< What it stands for.
};

/// Where a node lies, in any unit; y grows upwards.
using Position = std::array<double, 2>;

/// Options of `network`.
struct NetworkOptions {
    std::string title = {};                ///< Above the picture.
    std::string group_title = {};          ///< What the nodes' colours show.
    std::vector<std::string> groups = {};  ///< The legend's name for each group.
    std::string ungrouped = {};            ///< Its name for grey nodes.
    std::string size_title = {};           ///< What the nodes' sizes show.
    std::vector<Level> sizes = {};         ///< Examples of them.
    std::string strength_title = {};       ///< What the lines' widths show.
    std::vector<Level> strengths = {};     ///< Examples of them.
    std::vector<std::string> kinds = {};   ///< The legend's name for each kind of line.
    std::vector<Position> positions = {};  ///< One for each node, or none for `layout`'s.
    Index labels = 60;                     ///< The maximum number of labelled nodes.
    bool groups_attract = true;            ///< Links within a group are shorter, as suits communities.
    std::size_t min_line_count =
        0;                ///< Line widths are those of at least this many lines, to match other panels.
    double width = 640;   ///< In pixels.
    double height = 520;  ///< The maximum height, without the legend.
    std::uint64_t seed = default_seed;  ///< Of the layout.
};

namespace detail {

inline void check_lines(const std::vector<Line>& lines, Index nodes) {
    for (const Line& line : lines)
        check_argument(std::min(line.source, line.target) >= 0 &&
                           std::max(line.source, line.target) < nodes && std::isfinite(line.strength),
                       "lines", "must have ends in [0, {}) and a finite strength, got ({}, {}) with {}",
                       nodes, line.source, line.target, line.strength);
}

}  // namespace detail

/// The positions at which `network` draws nodes: `compute_layout`, with strong links shorter.
///
/// @throws Error  If an end is not a node.
inline std::vector<Position> layout(const std::vector<Node>& nodes, const std::vector<Line>& lines,
                                    const NetworkOptions& options = {}) {
    detail::check_lines(lines, std::ssize(nodes));
    std::vector<double> degrees(nodes.size());
    for (const Line& line : lines) {
        ++degrees[line.source];
        ++degrees[line.target];
    }
    std::vector<Edge<double>> edges;
    for (const Line& line : lines) {
        // A hub's links are longer, so that its neighbours do not overlap.
        const double length =
            (0.8 + 0.15 * std::sqrt(std::max(degrees[line.source], degrees[line.target]))) *
            (options.groups_attract && nodes[line.source].group != nodes[line.target].group ? 1.5 : 1) *
            (1.15 - 0.3 * std::clamp(line.strength, 0.0, 1.0));
        edges.push_back({line.source, line.target, length});
    }
    std::vector<Position> positions;
    const Dense<double> coordinates = compute_layout(
        std::ssize(nodes), edges, {.aspect_ratio = options.width / options.height, .seed = options.seed});
    for (Index node = 0; node < coordinates.rows(); ++node)
        positions.push_back({coordinates(node, 0), -coordinates(node, 1)});
    return positions;
}

}  // namespace nonet::plot
