#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <nonet/graph/layout/geometry.hpp>

namespace nonet::detail {

/// Separates overlapping discs of the given `radii`, and clamps their centres to `bounds`.
inline void remove_overlaps(std::vector<Point>& points, const std::vector<double>& radii,
                            const Rectangle& bounds) {
    if (points.empty()) return;
    const double max_radius = *std::ranges::max_element(radii);
    std::vector<std::size_t> order(points.size());
    std::ranges::iota(order, 0);
    bool moved = true;
    for (int iteration = 0; iteration < 30 && std::exchange(moved, false); ++iteration) {
        std::ranges::stable_sort(order, [&](auto i, auto j) { return points[i].x < points[j].x; });
        for (auto i = order.begin(); i != order.end(); ++i) {
            Point& a = points[*i];
            for (auto j = i + 1; j != order.end() && points[*j].x - a.x < radii[*i] + max_radius; ++j) {
                Point& b = points[*j];
                const Point offset{b.x - a.x, b.y - a.y + 1e-3};
                const double min_distance = radii[*i] + radii[*j];
                const double square = offset.x * offset.x + offset.y * offset.y;
                if (square >= 0.98 * min_distance * min_distance || square == 0) continue;
                const double push = (min_distance / std::sqrt(square) - 1) / 2;
                a = {a.x - push * offset.x, a.y - push * offset.y};
                b = {b.x + push * offset.x, b.y + push * offset.y};
                moved = true;
            }
        }
        for (Point& point : points)
            point = {std::clamp(point.x, bounds.left, bounds.right),
                     std::clamp(point.y, bounds.top, bounds.bottom)};
    }
}

}  // namespace nonet::detail
