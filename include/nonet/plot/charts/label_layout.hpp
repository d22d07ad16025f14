#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nonet/plot/svg/canvas.hpp>

namespace nonet::plot::detail {

/// Greedy label placement: no label overlaps another or leaves the bounds. One that has no free position is
/// not drawn.
class LabelLayout {
public:
    explicit LabelLayout(const Rectangle& bounds) : bounds_(bounds) {}

    /// No label may cover this.
    void add_obstacle(const Rectangle& box) { obstacles_.push_back(box); }

    /// Of the free positions, a label takes the one that covers the fewest such points.
    void add_soft_obstacle(Point point) { soft_obstacles_.push_back(point); }

    /// Draws the name around a marker of that radius; false if no position is free.
    bool draw_label(Canvas& canvas, Point position, double radius, const std::string& name, double size) {
        // In order of preference: right, left, above, below, then the corners.
        constexpr std::array<Point, 8> sides = {
            {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}}};
        const double width = estimate_text_width(shorten_text(name, max_label_width, size), size);
        const double height = size + 2;
        std::optional<std::pair<Rectangle, Point>> best;
        auto min_covered = std::numeric_limits<Index>::max();
        for (const Point side : sides) {
            const double gap = radius + 3;
            const double y_offset = side.x == 0 ? gap + height / 2 : std::max(0.7 * radius, height / 2);
            const Point centre{position.x + side.x * (gap + width / 2), position.y + side.y * y_offset};
            const Rectangle box{centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
                                centre.y + height / 2};
            if (!is_free(box)) continue;
            const Index covered = std::ranges::count_if(
                soft_obstacles_, [&](Point point) { return box.overlaps(Rectangle::from_centre(point, 1)); });
            if (covered >= min_covered) continue;
            min_covered = covered;
            best = {box, side};
        }
        if (!best) return false;
        const auto [box, side] = *best;
        obstacles_.push_back({box.left - 2, box.top, box.right + 2, box.bottom});
        const char* anchor = side.x > 0 ? "start" : side.x < 0 ? "end" : "middle";
        canvas.draw_name({box.centre().x - side.x * width / 2, box.centre().y}, name, max_label_width,
                         {.anchor = anchor, .size = size, .halo = true});
        return true;
    }

private:
    static constexpr double max_label_width = 170;

    [[nodiscard]] bool is_free(const Rectangle& box) const {
        return box.left >= bounds_.left && box.right <= bounds_.right && box.top >= bounds_.top &&
               box.bottom <= bounds_.bottom &&
               std::ranges::none_of(obstacles_, [&](const Rectangle& other) { return box.overlaps(other); });
    }

    Rectangle bounds_;
    std::vector<Rectangle> obstacles_;
    std::vector<Point> soft_obstacles_;
};

}  // namespace nonet::plot::detail
