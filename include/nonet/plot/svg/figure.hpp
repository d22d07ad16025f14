#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include <nonet/plot/svg/text.hpp>

namespace nonet::plot {

/// A finished picture. Every drawing function returns one; stream it to a file ending in .svg.
struct Figure {
    double width = 0;        ///< In pixels.
    double height = 0;       ///< In pixels.
    std::string title = {};  ///< The accessible name.
    std::string body = {};   ///< SVG elements.

    /// A whole SVG document, on a white background of its own so that it reads on a dark page too.
    [[nodiscard]] std::string svg() const { return format_opening_tag() + body + "</svg>\n"; }

    /// Writes the SVG document.
    friend std::ostream& operator<<(std::ostream& stream, const Figure& figure) {
        return stream << figure.format_opening_tag() << figure.body << "</svg>\n";
    }

private:
    [[nodiscard]] std::string format_opening_tag() const {
        const std::string width_text = detail::format_pixels(width);
        const std::string height_text = detail::format_pixels(height);
        const std::string size = "width=\"" + width_text + "\" height=\"" + height_text + '"';
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" " + size + " viewBox=\"0 0 " + width_text + ' ' +
               height_text + R"(" role="img" aria-label=")" + escape_markup(title) +
               "\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n<rect " + size +
               " rx=\"8\" fill=\"#ffffff\"/>\n";
    }
};

/// Figures as the panels of one, `columns` in each row.
inline Figure panels(const std::vector<Figure>& figures, Index columns) {
    detail::check_argument(columns > 0, "columns", "must be positive, got {}", columns);
    Figure combined;
    double left = 0;
    double top = 0;
    for (Index i = 0; i < std::ssize(figures); ++i) {
        if (i % columns == 0) {
            left = 0;
            top = combined.height;
        }
        const Figure& figure = figures[i];
        combined.title += (i > 0 ? "; " : "") + figure.title;
        combined.body += "<g transform=\"translate(" + detail::format_pixels(left) + ' ' +
                         detail::format_pixels(top) + ")\">\n" + figure.body + "</g>\n";
        left += figure.width;
        combined.width = std::max(combined.width, left);
        combined.height = std::max(combined.height, top + figure.height);
    }
    return combined;
}

}  // namespace nonet::plot
