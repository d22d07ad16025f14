#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <nonet/plot/charts/scale.hpp>
#include <nonet/plot/svg/canvas.hpp>

namespace nonet::plot::detail {

/// Colours for numbers: one hue, or two around zero if the values lie on both sides of it.
class ColourScale {
public:
    ColourScale(const Axis& axis, const std::vector<double>& values)
        : label_(axis.label),
          bound_(get_diverging_bound(axis, values)),
          scale_(axis, bound_ > 0 ? std::vector{-bound_, bound_} : values, 4) {
        for (std::size_t level = 0; level <= max_level; ++level)
            levels_[level] = get_colour(static_cast<double>(level) / max_level);
    }

    /// One of 65 levels, so that neighbouring cells can be merged; grey for a missing value.
    Colour operator()(double value) const {
        return scale_.accepts(value)
                   ? levels_[(static_cast<std::size_t>(2 * max_level * scale_.normalise(value)) + 1) / 2]
                   : missing_colour;
    }

    /// Draws the bar and its ticks. Returns the y below them.
    double draw_colour_bar(Canvas& canvas, double top) const {
        constexpr int slice_count = 48;
        const double length = std::min(200.0, canvas.width() - 2 * margin - 40);
        const double label_width = std::min(estimate_text_width(label_, 11), canvas.width() - 2 * margin);
        const bool is_label_inline = label_width + length + 40 <= canvas.width() - 2 * margin;
        canvas.draw_name({margin, top + 15}, label_, label_width, {.size = 11, .colour = axis_colour});
        const double left = margin + (is_label_inline ? label_width : 0) + 14;
        top += is_label_inline ? 10 : 26;
        canvas.begin_tiles();
        for (int i = 0; i < slice_count; ++i)
            canvas.draw_rectangle(
                {left + length * i / slice_count, top, left + length * (i + 1) / slice_count, top + 10},
                get_colour((i + 0.5) / slice_count));
        canvas.end_tiles();
        canvas.draw_outline({left, top, left + length, top + 10}, {.colour = neutral_colour, .width = 0.6});
        for (double min_label_x = 0; const double tick : scale_.ticks()) {
            const double x = left + length * scale_.normalise(tick);
            const double half_width = estimate_text_width(Scale::format_tick(tick), 10) / 2;
            if (x - half_width < min_label_x) continue;
            min_label_x = x + half_width + 4;
            canvas.draw_line({x, top + 10}, {x, top + 13}, {});
            canvas.draw_text({x, top + 20}, Scale::format_tick(tick),
                             {.anchor = "middle", .size = 10, .colour = axis_colour});
        }
        return top + 24;
    }

private:
    static constexpr std::size_t max_level = 64;

    static double get_diverging_bound(const Axis& axis, const std::vector<double>& values) {
        if (axis.low && axis.high && *axis.low == -*axis.high) return *axis.high;
        if (axis.low || axis.high || axis.log) return 0;
        double below = 0;
        double above = 0;
        for (const double value : values) {
            if (!is_drawable(value)) continue;
            below = std::max(below, -value);
            above = std::max(above, value);
        }
        return std::min(below, above) > 0 ? std::max(below, above) : 0;
    }

    [[nodiscard]] Colour get_colour(double fraction) const {
        return bound_ > 0 ? diverging_colour(fraction) : sequential_colour(fraction);
    }

    std::string label_;
    double bound_;
    Scale scale_;
    std::array<Colour, max_level + 1> levels_;
};

}  // namespace nonet::plot::detail
