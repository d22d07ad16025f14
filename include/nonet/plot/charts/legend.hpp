#pragma once

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include <nonet/plot/svg/canvas.hpp>

namespace nonet::plot::detail {

/// One entry of a legend: a line, a marker, both, or a patch of colour.
struct LegendEntry {
    std::string name = {};
    std::optional<StrokeStyle> line = {};
    std::optional<Marker> marker = {};
    std::optional<Colour> patch = {};
};

/// Draws a title and entries from left to right, on as many lines as they need. Returns the y below them.
inline double draw_legend(Canvas& canvas, double top, std::vector<LegendEntry> entries,
                          const std::string& title = {}) {
    constexpr std::size_t max_entry_count = 35;
    std::erase_if(entries, [](const LegendEntry& entry) { return entry.name.empty(); });
    if (entries.empty()) return top;
    if (entries.size() > max_entry_count) {
        entries[max_entry_count] = {.name = std::format("and {} more", entries.size() - max_entry_count)};
        entries.resize(max_entry_count + 1);
    }
    double line_height = 19;
    for (const LegendEntry& entry : entries)
        if (entry.marker) line_height = std::max(line_height, 2 * entry.marker->radius + 3);
    const double right = canvas.width() - margin;
    Point cursor{margin, top + 3 + line_height / 2};
    canvas.draw_name(cursor, title, right - margin, {.size = 11, .colour = axis_colour});
    if (!title.empty()) cursor.x += estimate_text_width(title, 11) + 8;
    for (const LegendEntry& entry : entries) {
        const double symbol_width = entry.line     ? 24
                                    : entry.marker ? std::max(2 * entry.marker->radius, 10.0)
                                                   : 12;
        const double label_width =
            std::min(estimate_text_width(entry.name, 11), right - margin - symbol_width - 5);
        if (cursor.x + symbol_width + 5 + label_width > right && cursor.x > margin)
            cursor = {margin, cursor.y + line_height};
        const Point centre{cursor.x + symbol_width / 2, cursor.y};
        if (entry.line) canvas.draw_line(cursor, {cursor.x + symbol_width, cursor.y}, *entry.line);
        if (entry.marker) canvas.draw_marker(centre, *entry.marker);
        if (entry.patch) {
            canvas.draw_rectangle(Rectangle::from_centre(centre, 6), *entry.patch);
            canvas.draw_outline(Rectangle::from_centre(centre, 6), {.colour = neutral_colour, .width = 0.6});
        }
        canvas.draw_name({cursor.x + symbol_width + 5, cursor.y}, entry.name, label_width, {.size = 11});
        cursor.x += symbol_width + label_width + 18;
    }
    return cursor.y + line_height / 2;
}

}  // namespace nonet::plot::detail
