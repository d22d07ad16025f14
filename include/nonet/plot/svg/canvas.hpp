#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <string_view>
#include <utility>

#include <nonet/graph/layout/geometry.hpp>
#include <nonet/plot/svg/colour.hpp>
#include <nonet/plot/svg/figure.hpp>
#include <nonet/plot/svg/text.hpp>

namespace nonet::plot::detail {

// In pixels; y grows downwards.
using nonet::detail::Point;
using nonet::detail::Rectangle;

inline constexpr double margin = 14;

struct StrokeStyle {
    Colour colour = axis_colour;
    double width = 1;
    int dashes = 0;  // 0 is solid; the next three are patterns.
    double opacity = 1;
};

struct Marker {
    Colour colour = neutral_colour;
    Index shape = 0;  // Circle, square, triangle, diamond, inverted triangle.
    double radius = 4;

    /// Of a polygon that looks as large as the circle.
    [[nodiscard]] double circumradius() const {
        return radius * (shape == 0 ? 1 : shape % 2 == 1 ? 1.22 : 1.36);
    }

    /// Neighbouring groups differ in both colour and shape, and 35 groups in at least one.
    static Marker for_group(Index group, double radius) {
        return {group_colour(group), std::max<Index>(group, 0) % 5, radius};
    }
};

struct Font {
    const char* anchor = "start";
    double size = font_size;
    Colour colour = text_colour;
    bool bold = false;
    double angle = 0;
    bool halo = false;  // A white outline, for text over lines.
};

/// "M x y" or "L x y", for a path.
inline std::string format_path_command(char command, Point to) {
    return command + format_pixels(to.x) + ' ' + format_pixels(to.y);
}

/// Collects SVG elements. All text is escaped here, so no name can become markup.
class Canvas {
public:
    Canvas(double width, std::string title) : figure_{.width = width, .title = std::move(title)} {
        check_argument(width >= 200 && width <= 1e5, "options.width", "must be in [200, 100000], got {}",
                       width);
        if (figure_.title.empty()) return;
        draw_text({margin, margin + 6}, shorten_text(figure_.title, width - 2 * margin, 14.5),
                  {.size = 13, .bold = true});
    }

    [[nodiscard]] double width() const { return figure_.width; }

    /// Where the content may start, below any title.
    [[nodiscard]] double top() const { return figure_.title.empty() ? margin : margin + 26; }

    void draw_path(const std::string& commands, const StrokeStyle& stroke, std::string_view tooltip = {}) {
        constexpr std::array patterns = {"6 4", "2 3", "9 3 2 3"};
        if (commands.empty()) return;
        figure_.body += "<path";
        append_attribute("d", commands);
        append_attribute("fill", "none");
        append_attribute("stroke", stroke.colour.hex());
        if (stroke.width != 1) append_attribute("stroke-width", format_pixels(stroke.width));
        if (stroke.dashes % 4 != 0) append_attribute("stroke-dasharray", patterns.at(stroke.dashes % 4 - 1));
        if (stroke.opacity != 1) append_attribute("stroke-opacity", format_number(stroke.opacity, 2));
        close_element("path", tooltip);
    }

    void draw_line(Point from, Point to, const StrokeStyle& stroke, std::string_view tooltip = {}) {
        draw_path(format_path_command('M', from) + format_path_command('L', to), stroke, tooltip);
    }

    void draw_outline(const Rectangle& box, const StrokeStyle& stroke) {
        draw_path(format_path_command('M', {box.left, box.top}) + 'H' + format_pixels(box.right) + 'V' +
                      format_pixels(box.bottom) + 'H' + format_pixels(box.left) + 'Z',
                  stroke);
    }

    void draw_rectangle(const Rectangle& box, Colour fill, std::string_view tooltip = {}) {
        // Rounding the sides, not the sizes, leaves no seams between neighbours.
        const auto snap = [](double value) { return std::round(value * 10) / 10; };
        figure_.body += "<rect";
        append_attribute("x", format_pixels(std::min(box.left, box.right)));
        append_attribute("y", format_pixels(std::min(box.top, box.bottom)));
        append_attribute("width", format_pixels(std::abs(snap(box.right) - snap(box.left))));
        append_attribute("height", format_pixels(std::abs(snap(box.bottom) - snap(box.top))));
        append_attribute("fill", fill.hex());
        close_element("rect", tooltip);
    }

    void draw_marker(Point position, const Marker& marker, std::string_view tooltip = {}) {
        if (marker.shape == 0) {
            figure_.body += "<circle";
            append_attribute("cx", format_pixels(position.x));
            append_attribute("cy", format_pixels(position.y));
            append_attribute("r", format_pixels(marker.radius));
        } else {
            const int corners = marker.shape % 2 == 1 ? 4 : 3;
            const double circumradius = marker.circumradius();
            const double first = marker.shape == 1 ? 0.25 : marker.shape == 2 ? 1 : 0;
            figure_.body += "<path d=\"";
            for (int corner = 0; corner < corners; ++corner) {
                const double angle = std::numbers::pi * (first + 2.0 * corner / corners);
                figure_.body += format_path_command(corner == 0 ? 'M' : 'L',
                                                    {position.x + circumradius * std::sin(angle),
                                                     position.y + circumradius * std::cos(angle)});
            }
            figure_.body += "Z\"";
        }
        append_attribute("fill", marker.colour.hex());
        if (marker.radius >= 3) {
            append_attribute("stroke", background_colour.hex());
            append_attribute("stroke-width", marker.radius >= 6 ? "1.5" : "0.6");
        }
        close_element(marker.shape == 0 ? "circle" : "path", tooltip);
    }

    /// Text that is vertically centred on the point.
    void draw_text(Point position, std::string_view text, const Font& font = {},
                   std::string_view tooltip = {}) {
        if (text.empty()) return;
        figure_.body += "<text";
        append_attribute("x", format_pixels(position.x));
        append_attribute("y", format_pixels(position.y + 0.35 * font.size));
        append_attribute("fill", font.colour.hex());
        if (font.anchor != std::string_view("start")) append_attribute("text-anchor", font.anchor);
        if (font.size != font_size) append_attribute("font-size", format_pixels(font.size));
        if (font.bold) append_attribute("font-weight", "bold");
        if (font.angle != 0)
            append_attribute("transform", "rotate(" + format_pixels(font.angle) + ' ' +
                                              format_pixels(position.x) + ' ' + format_pixels(position.y) +
                                              ')');
        if (font.halo)
            figure_.body +=
                R"( stroke="#ffffff" stroke-width="3" stroke-linejoin="round" paint-order="stroke")";
        figure_.body += '>' + escape_markup(text) + format_tooltip(tooltip) + "</text>\n";
    }

    /// A name shortened to `max_width`, with the full name as its tooltip if they differ.
    void draw_name(Point position, std::string_view name, double max_width, const Font& font = {}) {
        const std::string shown = shorten_text(name, max_width, font.size);
        draw_text(position, shown, font, shown == name ? std::string_view() : name);
    }

    /// Until `end_tiles`, shapes get hard edges, so that cells meet without hairlines.
    void begin_tiles() { figure_.body += "<g shape-rendering=\"crispEdges\">\n"; }
    void end_tiles() { figure_.body += "</g>\n"; }

    /// The figure, whose content ends at y = `bottom`.
    Figure finish_figure(double bottom) {
        figure_.height = std::ceil(bottom + margin);
        return std::move(figure_);
    }

private:
    void append_attribute(std::string_view key, std::string_view value) {
        figure_.body.append(" ").append(key).append("=\"").append(value) += '"';
    }

    static std::string format_tooltip(std::string_view tooltip) {
        return tooltip.empty() ? "" : "<title>" + escape_markup(tooltip) + "</title>";
    }

    void close_element(const std::string& element, std::string_view tooltip) {
        figure_.body += tooltip.empty() ? "/>\n" : '>' + format_tooltip(tooltip) + "</" + element + ">\n";
    }

    Figure figure_;
};

}  // namespace nonet::plot::detail
