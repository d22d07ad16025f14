#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/charts/colour_scale.hpp>
#include <nonet/plot/charts/frame.hpp>
#include <nonet/plot/charts/label_layout.hpp>
#include <nonet/plot/svg/figure.hpp>

namespace nonet::plot {

/// How a series is drawn.
enum class Marks {
    line_and_points,  ///< Markers, joined.
    line,             ///< A line alone.
    points,           ///< A scatter.
};

/// Points that belong together. One that is not finite leaves a gap.
struct Series {
    std::string name = {};                 ///< For the legend; none if empty.
    std::vector<double> x = {};            ///< Horizontal.
    std::vector<double> y = {};            ///< Vertical; one for each x.
    std::vector<double> errors = {};       ///< Half the height of each error bar, or none.
    Marks marks = Marks::line_and_points;  ///< How to draw it.
    bool dashed = false;                   ///< A dashed line, as for published values beside measured ones.
    std::optional<Index> group = {};       ///< Selects the colour and shape; by default its index.
    std::vector<std::string> labels = {};  ///< A name for each point, or none. Drawn where they fit.
};

/// A rectangle of a chart, coloured by a value.
struct Tile {
    double x_low = 0;   ///< Its left side.
    double x_high = 0;  ///< Its right side.
    double y_low = 0;   ///< Its lower side.
    double y_high = 0;  ///< Its upper side.
    double value = 0;   ///< What its colour shows.
};

/// Options of `chart`.
struct ChartOptions {
    std::string title = {};            ///< Above the chart.
    Axis x = {};                       ///< The horizontal axis.
    Axis y = {};                       ///< The vertical axis.
    std::vector<Guide> x_guides = {};  ///< Vertical lines.
    std::vector<Guide> y_guides = {};  ///< Horizontal lines.
    std::vector<Tile> tiles = {};      ///< A map behind the series. The tiles may differ in size.
    Axis colour = {};                  ///< The tiles' scale.
    bool draw_labels = true;           ///< If false, only the tooltip shows the points' names.
    double width = 480;                ///< In pixels.
    double height = 320;               ///< In pixels, before the legend.
};

namespace detail {

struct CoordinateSystem {
    Frame frame;
    Scale x;
    Scale y;

    [[nodiscard]] Point to_pixels(double x_value, double y_value) const {
        return {frame.x(x, x_value), frame.y(y, y_value)};
    }
    [[nodiscard]] bool contains(double x_value, double y_value) const {
        return x.contains(x_value) && y.contains(y_value);
    }
};

inline CoordinateSystem fit_axes(const Canvas& canvas, const std::vector<Series>& series_list,
                                 ChartOptions options) {
    std::vector<double> xs = get_guide_values(options.x_guides);
    std::vector<double> ys = get_guide_values(options.y_guides);
    for (const Series& series : series_list) {
        const std::size_t size = series.x.size();
        check_argument(series.y.size() == size && (series.errors.empty() || series.errors.size() == size) &&
                           (series.labels.empty() || series.labels.size() == size),
                       "series",
                       "'{}' must have y, and any errors and labels, for each of {} x, got {}, {} and {}",
                       series.name, size, series.y.size(), series.errors.size(), series.labels.size());
        xs.insert(xs.end(), series.x.begin(), series.x.end());
        ys.insert(ys.end(), series.y.begin(), series.y.end());
        for (std::size_t i = 0; i < series.errors.size(); ++i)
            ys.insert(ys.end(), {series.y[i] - series.errors[i], series.y[i] + series.errors[i]});
    }
    for (const Tile& tile : options.tiles) {
        check_argument(is_drawable(tile.x_low + tile.x_high + tile.y_low + tile.y_high), "options.tiles",
                       "must have finite sides");
        xs.insert(xs.end(), {tile.x_low, tile.x_high});
        ys.insert(ys.end(), {tile.y_low, tile.y_high});
    }
    // A map fills its axes.
    for (const auto& [axis, values] : {std::pair{&options.x, &xs}, std::pair{&options.y, &ys}}) {
        if (options.tiles.empty()) break;
        std::erase_if(*values, [](double value) { return !is_drawable(value); });
        axis->low = axis->low.value_or(*std::ranges::min_element(*values));
        axis->high = axis->high.value_or(*std::ranges::max_element(*values));
    }
    check_height(options.height);
    const double bottom = options.height - margin - 38;
    const Scale x(options.x, xs, (options.width - 80) / 55);
    const Scale y(options.y, ys, (bottom - canvas.top()) / 32);
    return {{{Frame::get_left(options.y, y), canvas.top() + 4, Frame::get_right(canvas, x), bottom}}, x, y};
}

inline LegendEntry draw_series(Canvas& canvas, const CoordinateSystem& axes, const Series& series,
                               Index group) {
    const StrokeStyle stroke{.colour = group_colour(group), .width = 2, .dashes = series.dashed ? 1 : 0};
    LegendEntry entry{.name = series.name};
    if (series.marks != Marks::points) {
        entry.line = stroke;
        std::string commands;
        std::optional<Point> last;
        for (std::size_t i = 0; i < series.x.size(); ++i) {
            if (!axes.x.contains(series.x[i]) || !axes.y.accepts(series.y[i])) {
                last.reset();
                continue;
            }
            const Point position = axes.to_pixels(series.x[i], series.y[i]);
            if (last && std::hypot(position.x - last->x, position.y - last->y) < 0.5) continue;
            commands += format_path_command(last ? 'L' : 'M', position);
            last = position;
        }
        canvas.draw_path(commands, stroke);
    }
    if (series.marks != Marks::line) entry.marker = Marker::for_group(group, 4);
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const double x = series.x[i];
        const double y = series.y[i];
        if (!axes.contains(x, y)) continue;
        if (!series.errors.empty() && is_drawable(series.errors[i]) && series.errors[i] > 0)
            draw_error_bar(canvas, axes.to_pixels(x, y - series.errors[i]),
                           axes.to_pixels(x, y + series.errors[i]), {.colour = stroke.colour});
        if (entry.marker)
            canvas.draw_marker(axes.to_pixels(x, y), Marker::for_group(group, series.x.size() > 300 ? 2 : 4),
                               (series.labels.empty() ? "" : series.labels[i] + ": ") + format_number(x) +
                                   ", " + format_number(y));
    }
    return entry;
}

inline void draw_point_labels(Canvas& canvas, const CoordinateSystem& axes,
                              const std::vector<Series>& series_list) {
    LabelLayout layout(axes.frame);
    std::vector<std::pair<Point, const std::string*>> named;
    for (const Series& series : series_list) {
        for (std::size_t i = 0; i < series.labels.size(); ++i) {
            if (!axes.contains(series.x[i], series.y[i])) continue;
            const Point position = axes.to_pixels(series.x[i], series.y[i]);
            layout.add_obstacle(Rectangle::from_centre(position, 4));
            if (!series.labels[i].empty()) named.emplace_back(position, &series.labels[i]);
        }
    }
    for (const auto& [position, name] : named) layout.draw_label(canvas, position, 4, *name, 11);
}

}  // namespace detail

/// Lines and scatters on two axes of numbers, over an optional map of coloured tiles.
///
/// @throws Error  If the lengths within a series differ, or an axis or the size is impossible.
inline Figure chart(const std::vector<Series>& series, const ChartOptions& options = {}) {
    detail::Canvas canvas(options.width, options.title);
    const detail::CoordinateSystem axes = detail::fit_axes(canvas, series, options);
    axes.frame.draw_y_axis(canvas, options.y, axes.y);
    double bottom = axes.frame.draw_x_axis(canvas, options.x, axes.x);
    if (!options.tiles.empty()) {
        std::vector<double> values;
        for (const Tile& tile : options.tiles) values.push_back(tile.value);
        const detail::ColourScale colour(options.colour, values);
        canvas.begin_tiles();
        for (const Tile& tile : options.tiles) {
            const detail::Point low = axes.to_pixels(tile.x_low, tile.y_low);
            const detail::Point high = axes.to_pixels(tile.x_high, tile.y_high);
            canvas.draw_rectangle({low.x, high.y, high.x, low.y}, colour(tile.value));
        }
        canvas.end_tiles();
        canvas.draw_outline(axes.frame, {});
        bottom = colour.draw_colour_bar(canvas, bottom);
    }
    std::vector<detail::LegendEntry> entries;
    for (Index i = 0; i < std::ssize(series); ++i)
        entries.push_back(detail::draw_series(canvas, axes, series[i], series[i].group.value_or(i)));
    axes.frame.draw_guides(canvas, options.x_guides, axes.x, true, entries);
    axes.frame.draw_guides(canvas, options.y_guides, axes.y, false, entries);
    if (options.draw_labels) detail::draw_point_labels(canvas, axes, series);
    return canvas.finish_figure(detail::draw_legend(canvas, bottom, entries));
}

}  // namespace nonet::plot
