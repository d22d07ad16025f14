#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <string>
#include <vector>

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/charts/frame.hpp>
#include <nonet/plot/charts/quantile.hpp>
#include <nonet/plot/svg/figure.hpp>

namespace nonet::plot {

/// One group's samples.
struct BoxGroup {
    std::string name = {};                          ///< For the legend; none if empty.
    std::vector<std::vector<double>> samples = {};  ///< One sample for each category; it may be empty.
};

/// Options of `boxes`.
struct BoxOptions {
    std::string title = {};  ///< Above the chart.
    std::vector<std::string> categories =
        {};                          ///< Along the bottom. With none, the groups are the categories.
    std::string x_label = {};        ///< What the categories are.
    Axis y = {};                     ///< The values' axis.
    std::vector<Guide> guides = {};  ///< Horizontal lines.
    double width = 480;              ///< In pixels.
    double height = 320;             ///< In pixels, before the legend.
};

namespace detail {

/// Quartiles, whiskers to the last value within 1.5 box heights, and the values themselves.
inline void draw_box(Canvas& canvas, const Frame& frame, const Scale& scale, std::vector<double> sample,
                     double x, double half_width, Index group) {
    sample = sort_drawable(std::move(sample));
    if (sample.empty()) return;
    const auto y = [&](double value) { return frame.y(scale, value); };
    if (sample.size() == 1) {
        canvas.draw_marker({x, y(sample[0])}, Marker::for_group(group, std::clamp(half_width, 2.0, 6.0)),
                           format_number(sample[0]));
        return;
    }
    const double lower = interpolate_quantile(sample, 0.25);
    const double median = interpolate_quantile(sample, 0.5);
    const double upper = interpolate_quantile(sample, 0.75);
    const double lower_whisker =
        *std::lower_bound(sample.begin(), sample.end(), lower - 1.5 * (upper - lower));
    const double upper_whisker =
        *(std::upper_bound(sample.begin(), sample.end(), upper + 1.5 * (upper - lower)) - 1);
    const Colour colour = group_colour(group);
    const Rectangle box{x - half_width, y(upper), x + half_width, y(lower)};
    canvas.draw_line({x, y(lower_whisker)}, {x, y(upper_whisker)}, {.colour = colour, .width = 1.2});
    canvas.draw_rectangle(box, interpolate_colours(colour, background_colour, 0.8),
                          std::format("median {}, quartiles {} and {}, n = {}", format_number(median),
                                      format_number(lower), format_number(upper), sample.size()));
    canvas.draw_outline(box, {.colour = colour});
    for (double phase = 0.5; const double value : sample) {
        // Steps of the golden ratio spread neighbouring values evenly across the box.
        const double offset = (2 * phase - 1) * 0.75 * half_width;
        phase = std::fmod(phase + std::numbers::phi, 1);
        if (scale.contains(value) && (sample.size() <= 120 || value < lower_whisker || value > upper_whisker))
            canvas.draw_marker({x + offset, y(value)}, Marker::for_group(group, half_width > 16 ? 2.4 : 1.6));
    }
    canvas.draw_line({box.left, y(median)}, {box.right, y(median)}, {.colour = text_colour, .width = 2});
}

}  // namespace detail

/// Box plots with their points, by category and group. A large sample shows only its outliers.
///
/// @throws Error  If a group does not have one sample for each category (just one, without categories).
inline Figure boxes(const std::vector<BoxGroup>& groups, const BoxOptions& options = {}) {
    using namespace detail;
    const bool by_group = options.categories.empty();
    std::vector<std::string> slots = options.categories;
    std::vector<double> values = get_guide_values(options.guides);
    for (const BoxGroup& group : groups) {
        check_argument(group.samples.size() == (by_group ? 1 : options.categories.size()), "groups",
                       "must have one sample for each category, got {} in group '{}'", group.samples.size(),
                       group.name);
        for (const std::vector<double>& sample : group.samples)
            values.insert(values.end(), sample.begin(), sample.end());
        if (by_group) slots.push_back(group.name);
    }
    check_height(options.height);
    Canvas canvas(options.width, options.title);
    const double base = options.height - margin - 38;
    const Scale scale(options.y, values, (base - canvas.top()) / 32);
    const Frame frame{{Frame::get_left(options.y, scale), canvas.top() + 4, options.width - margin, base}};
    frame.draw_y_axis(canvas, options.y, scale);

    const double slot_width = frame.width() / std::max(1.0, static_cast<double>(slots.size()));
    const auto get_slot_centre = [&](Index index) {
        return frame.left + slot_width * (static_cast<double>(index) + 0.5);
    };
    for (Index i = 0; i < std::ssize(slots); ++i)
        canvas.draw_name({get_slot_centre(i), base + 13}, slots[i], slot_width - 4,
                         {.anchor = "middle", .size = 11});
    const double bottom = frame.draw_x_label(canvas, options.x_label, base + 20);

    const double boxes_per_slot = by_group ? 1 : static_cast<double>(groups.size());
    const double box_pitch = std::min(0.8 * slot_width / boxes_per_slot, 72.0);
    std::vector<LegendEntry> entries;
    for (Index group = 0; group < std::ssize(groups); ++group) {
        const double shift =
            by_group ? 0 : box_pitch * (static_cast<double>(group) - (boxes_per_slot - 1) / 2);
        for (Index i = 0; i < std::ssize(groups[group].samples); ++i)
            draw_box(canvas, frame, scale, groups[group].samples[i],
                     get_slot_centre(by_group ? group : i) + shift, 0.42 * box_pitch, group);
        if (!by_group)
            entries.push_back({.name = groups[group].name, .marker = Marker::for_group(group, 4.5)});
    }
    frame.draw_guides(canvas, options.guides, scale, false, entries);
    return canvas.finish_figure(draw_legend(canvas, bottom, entries));
}

}  // namespace nonet::plot
