#pragma once

#include <ranges>
#include <string>
#include <vector>

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/charts/legend.hpp>
#include <nonet/plot/charts/scale.hpp>
#include <nonet/plot/svg/canvas.hpp>

namespace nonet::plot::detail {

/// The area inside a chart's axes. It maps values to pixels, and draws the axes and guides.
struct Frame : Rectangle {
    static constexpr Font tick_font{.anchor = "middle", .size = 11, .colour = axis_colour};

    /// The x at which the frame starts, right of the vertical axis's labels.
    static double get_left(const Axis& axis, const Scale& scale) {
        return margin + (axis.label.empty() ? 0 : 18) + std::max(scale.get_max_label_width(), 22.0) + 6;
    }

    /// Where a horizontal axis must end for its last label to fit.
    static double get_right(const Canvas& canvas, const Scale& scale) {
        return canvas.width() - std::max(margin + 4, scale.get_max_label_width() / 2 + 4);
    }

    [[nodiscard]] double x(const Scale& scale, double value) const {
        return left + width() * scale.normalise(value);
    }
    [[nodiscard]] double y(const Scale& scale, double value) const {
        return bottom - height() * scale.normalise(value);
    }

    /// Draws grid lines, ticks and the label. Returns the y below them.
    double draw_x_axis(Canvas& canvas, const Axis& axis, const Scale& scale) const {
        for (double min_label_x = 0; const double tick : scale.ticks()) {
            const double position = x(scale, tick);
            const double half_width = estimate_text_width(Scale::format_tick(tick), 11) / 2;
            canvas.draw_line({position, top}, {position, bottom}, {.colour = grid_colour});
            if (position - half_width < min_label_x) continue;
            min_label_x = position + half_width + 4;
            canvas.draw_line({position, bottom}, {position, bottom + 4}, {});
            canvas.draw_text({position, bottom + 13}, Scale::format_tick(tick), tick_font);
        }
        return draw_x_label(canvas, axis.label, bottom + 20);
    }

    double draw_x_label(Canvas& canvas, const std::string& label, double below) const {
        canvas.draw_line({left, bottom}, {right, bottom}, {});
        canvas.draw_name({centre().x, below + 10}, label, 2 * (canvas.width() - centre().x) - 8,
                         {.anchor = "middle"});
        return label.empty() ? below : below + 18;
    }

    void draw_y_axis(Canvas& canvas, const Axis& axis, const Scale& scale) const {
        for (const double tick : scale.ticks()) {
            const double position = y(scale, tick);
            canvas.draw_line({left, position}, {right, position}, {.colour = grid_colour});
            canvas.draw_line({left - 4, position}, {left, position}, {});
            canvas.draw_text({left - 6, position}, Scale::format_tick(tick),
                             {.anchor = "end", .size = 11, .colour = axis_colour});
        }
        canvas.draw_line({left, top}, {left, bottom}, {});
        canvas.draw_name({margin + 5, centre().y}, axis.label, height() + 20,
                         {.anchor = "middle", .angle = -90});
    }

    /// Draws guides that cross the horizontal axis, or else the vertical one, and adds their legend entries.
    void draw_guides(Canvas& canvas, const std::vector<Guide>& guides, const Scale& scale, bool cross_x,
                     std::vector<LegendEntry>& entries) const {
        for (const Guide& guide : guides) {
            if (!scale.contains(guide.value)) continue;
            const auto guide_count = std::ranges::count_if(entries, [](const LegendEntry& entry) {
                return entry.line && entry.line->colour == text_colour;
            });
            const StrokeStyle stroke{
                .colour = text_colour, .width = 1.2, .dashes = 1 + static_cast<int>(guide_count % 3)};
            if (cross_x)
                canvas.draw_line({x(scale, guide.value), top}, {x(scale, guide.value), bottom}, stroke);
            else
                canvas.draw_line({left, y(scale, guide.value)}, {right, y(scale, guide.value)}, stroke);
            entries.push_back({.name = guide.name, .line = stroke});
        }
    }
};

inline std::vector<double> get_guide_values(const std::vector<Guide>& guides) {
    return guides | std::views::transform(&Guide::value) | std::ranges::to<std::vector>();
}

inline void check_height(double height) {
    check_argument(height >= 120 && height <= 1e5, "options.height", "must be in [120, 100000], got {}",
                   height);
}

/// A line between two points with a cap at each end.
inline void draw_error_bar(Canvas& canvas, Point from, Point to, const StrokeStyle& stroke) {
    const Point cap = from.y == to.y ? Point{0, 3} : Point{3, 0};
    std::string commands = format_path_command('M', from) + format_path_command('L', to);
    for (const Point end : {from, to})
        commands += format_path_command('M', {end.x - cap.x, end.y - cap.y}) +
                    format_path_command('L', {end.x + cap.x, end.y + cap.y});
    canvas.draw_path(commands, stroke);
}

}  // namespace nonet::plot::detail
