#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <nonet/graph/layout/geometry.hpp>

namespace nonet::detail {

struct ShelfPacking {
    std::vector<Point> origins;  // The translation of each box.
    double width = 0;
    double height = 0;
};

/// Next-fit shelf packing: rows of at most `width`, in the given order.
inline ShelfPacking pack_next_fit(const std::vector<Rectangle>& boxes, double width) {
    ShelfPacking packing{std::vector<Point>(boxes.size())};
    for (std::size_t first = 0, last = 0; first < boxes.size(); first = last) {
        double used = 0;
        double height = 0;
        for (; last < boxes.size() && (last == first || used + boxes[last].width() <= width); ++last) {
            used += boxes[last].width();
            height = std::max(height, boxes[last].height());
        }
        double left = -used / 2;
        for (std::size_t i = first; i < last; left += boxes[i++].width())
            packing.origins[i] = {left - boxes[i].left, packing.height + height / 2 - boxes[i].centre().y};
        packing.width = std::max(packing.width, used);
        packing.height += height;
    }
    return packing;
}

/// Of a range of shelf widths, the one that fits a picture of that aspect at the largest scale.
inline std::vector<Point> pack_rectangles(const std::vector<Rectangle>& boxes, double aspect_ratio) {
    double area = 0;
    for (const Rectangle& box : boxes) area += box.width() * box.height();
    const auto get_extent = [&](const ShelfPacking& packing) {
        return std::max(packing.width, aspect_ratio * packing.height);
    };
    ShelfPacking best = pack_next_fit(boxes, std::sqrt(area * aspect_ratio));
    for (int step = 1; step <= 10; ++step) {
        ShelfPacking wider = pack_next_fit(boxes, (1 + 0.06 * step) * std::sqrt(area * aspect_ratio));
        if (get_extent(wider) < get_extent(best)) best = std::move(wider);
    }
    return best.origins;
}

}  // namespace nonet::detail
