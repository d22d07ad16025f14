// Points and rectangles in the plane, with y growing downwards.
#pragma once

#include <algorithm>
#include <span>

namespace nonet::detail {

struct Point {
    double x = 0;
    double y = 0;
};

struct Rectangle {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    [[nodiscard]] double width() const { return right - left; }
    [[nodiscard]] double height() const { return bottom - top; }
    [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    [[nodiscard]] bool overlaps(const Rectangle& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
    void extend_to(Point point) {
        *this = {std::min(left, point.x), std::min(top, point.y), std::max(right, point.x),
                 std::max(bottom, point.y)};
    }
    static Rectangle from_centre(Point centre, double half_side) {
        return {centre.x - half_side, centre.y - half_side, centre.x + half_side, centre.y + half_side};
    }
};

inline Rectangle compute_bounding_box(std::span<const Point> points) {
    if (points.empty()) return {};
    Rectangle box = Rectangle::from_centre(points[0], 0);
    for (const Point point : points) box.extend_to(point);
    return box;
}

}  // namespace nonet::detail
