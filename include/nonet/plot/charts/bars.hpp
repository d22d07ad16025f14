#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/charts/frame.hpp>
#include <nonet/plot/svg/figure.hpp>

namespace nonet::plot {

/// One named quantity.
struct Bar {
    std::string name = {};  ///< Left of the bar.
    double value = 0;       ///< Its length from zero.
    double error = 0;       ///< Half the length of its error bar; 0 or NaN for none.
    Index group = 0;        ///< Selects the colour; grey if negative.
    std::string note = {};  ///< Right of the bar, instead of its value.
};

/// Options of `bars`.
struct BarOptions {
    std::string title = {};                ///< Above the chart.
    Axis axis = {};                        ///< The values' axis.
    std::vector<std::string> groups = {};  ///< The legend's name for each group.
    std::vector<Guide> guides = {};        ///< Vertical lines.
    double name_width = 0;                 ///< Of the names, to align panels; 0 fits the longest.
    double width = 480;                    ///< In pixels. The height follows from the number of bars.
};

/// Horizontal bars with their names, values and errors, the first on top.
inline Figure bars(const std::vector<Bar>& items, const BarOptions& options = {}) {
    using namespace detail;
    constexpr double row_height = 20;
    const auto get_note = [](const Bar& bar) {
        return bar.note.empty() ? format_number(bar.value) : bar.note;
    };
    Canvas canvas(options.width, options.title);
    std::vector<double> values = get_guide_values(options.guides);
    values.push_back(0);
    double name_width = options.name_width;
    double note_width = 36;
    for (const Bar& bar : items) {
        values.insert(values.end(), {bar.value, bar.value - bar.error, bar.value + bar.error});
        if (options.name_width == 0) name_width = std::max(name_width, estimate_text_width(bar.name));
        note_width = std::max(note_width, estimate_text_width(get_note(bar), 11));
    }
    name_width = std::min(name_width, 0.42 * options.width);
    note_width = std::min(note_width, 0.25 * options.width);
    const Frame frame{{margin + name_width + 8, canvas.top(), options.width - margin - note_width - 8,
                       canvas.top() + row_height * static_cast<double>(items.size()) + 6}};
    const Scale scale(options.axis, values, frame.width() / 45);
    const double bottom = frame.draw_x_axis(canvas, options.axis, scale);

    const double zero = frame.x(scale, 0);
    for (double y = frame.top + 3 - row_height / 2; const Bar& bar : items) {
        y += row_height;
        canvas.draw_name({frame.left - 8, y}, bar.name, name_width, {.anchor = "end"});
        canvas.draw_name({options.width - margin, y}, get_note(bar), note_width,
                         {.anchor = "end", .size = 11, .colour = axis_colour});
        if (!is_drawable(bar.value)) continue;
        canvas.draw_rectangle({zero, y - 6.5, frame.x(scale, bar.value), y + 6.5},
                              interpolate_colours(group_colour(bar.group), background_colour, 0.2),
                              bar.name + ": " + get_note(bar));
        if (is_drawable(bar.error) && bar.error > 0)
            draw_error_bar(canvas, {frame.x(scale, bar.value - bar.error), y},
                           {frame.x(scale, bar.value + bar.error), y}, {.colour = text_colour, .width = 1.2});
    }
    canvas.draw_line({zero, frame.top}, {zero, frame.bottom}, {});
    std::vector<LegendEntry> entries;
    for (Index group = 0; group < std::ssize(options.groups); ++group)
        entries.push_back({.name = options.groups[group],
                           .patch = interpolate_colours(group_colour(group), background_colour, 0.2)});
    frame.draw_guides(canvas, options.guides, scale, true, entries);
    return canvas.finish_figure(draw_legend(canvas, bottom, entries));
}

}  // namespace nonet::plot
