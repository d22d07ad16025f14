#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/core/escape_text.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/index.hpp>

namespace nonet::plot::detail {

using nonet::detail::check_argument;
using nonet::detail::throw_error;

inline constexpr double font_size = 12;

/// True if a value is finite and far enough from overflow to be scaled.
inline bool is_drawable(double value) {
    return std::abs(value) < 1e300;
}

/// A number for display, with a Unicode minus sign and at most `digits` significant digits. Integer digits
/// below 10^7 are never rounded away.
inline std::string format_number(double value, int digits = 3) {
    if (std::isnan(value)) return "–";
    const double magnitude = std::abs(value);
    const char* sign = value < 0 ? "−" : "";
    if (magnitude < 1e7 && magnitude >= std::pow(10, digits) - 0.5)
        return std::format("{}{:.0f}", sign, magnitude);
    return std::format("{}{:.{}g}", sign, magnitude, digits);
}

/// A number for display with exactly two decimals, so that a column of them lines up.
inline std::string format_two_decimals(double value) {
    if (!(std::abs(value) < 1e7)) return format_number(value);
    const long hundredths = std::lround(std::abs(value) * 100);
    return std::format("{}{}.{:02}", value < 0 && hundredths > 0 ? "−" : "", hundredths / 100,
                       hundredths % 100);
}

/// A coordinate, to a tenth of a pixel.
inline std::string format_pixels(double value) {
    const long tenths = std::lround(std::abs(value) * 10);
    std::string text = (value < 0 && tenths > 0 ? "-" : "") + std::to_string(tenths / 10);
    if (tenths % 10 != 0) (text += '.') += static_cast<char>('0' + tenths % 10);
    return text;
}

/// A text's width in the widest of the usual sans-serif fonts, from classes of characters.
inline double estimate_text_width(std::string_view text, double size = font_size) {
    double ems = 0;
    for (const char character : escape_controls(text)) {
        const auto byte = static_cast<unsigned char>(character);
        const auto is_one_of = [&](std::string_view characters) { return characters.contains(character); };
        if (byte >= 0x80)
            ems += byte >= 0xE2 ? 1 : byte >= 0xC0 ? 0.75 : 0;
        else if (is_one_of(" ',./:;Iijl|"))
            ems += 0.32;
        else if (is_one_of("!()-[]frt"))
            ems += 0.4;
        else if (is_one_of("%@MWm"))
            ems += 1;
        else
            ems += is_one_of("#&+<=>w") || (byte >= 'A' && byte <= 'Z') ? 0.78 : 0.63;
    }
    return ems * size;
}

/// The text, with its middle elided if it is wider than `max_width`. Names often differ only at the end.
inline std::string shorten_text(std::string_view name, double max_width, double size = font_size) {
    std::string text = escape_controls(name);
    if (estimate_text_width(text, size) <= max_width) return text;
    const auto is_continuation_byte = [&](std::size_t offset) {
        return (static_cast<unsigned char>(text[offset]) & 0xC0) == 0x80;
    };
    for (std::size_t kept = std::min<std::size_t>(text.size(), 400); kept > 0; --kept) {
        std::size_t head = kept * 3 / 5;
        std::size_t tail = text.size() - (kept - head);
        while (head > 0 && is_continuation_byte(head)) --head;
        while (tail < text.size() && is_continuation_byte(tail)) ++tail;
        std::string elided = text.substr(0, head) + "…" + text.substr(tail);
        if (estimate_text_width(elided, size) <= max_width) return elided;
    }
    return "…";
}

/// An identifier as words: "max_degree" gives "Max degree".
inline std::string format_identifier(std::string_view identifier) {
    std::string text(identifier);
    std::ranges::replace(text, '_', ' ');
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
    return text;
}

}  // namespace nonet::plot::detail
