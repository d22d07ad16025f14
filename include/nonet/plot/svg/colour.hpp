#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <format>
#include <span>
#include <string>

#include <nonet/core/index.hpp>

namespace nonet::plot {

/// A colour, as 0xRRGGBB.
struct Colour {
    std::uint32_t rgb = 0;  ///< Eight bits each of red, green and blue.

    /// Red, green or blue (0, 1 or 2), from 0 to 255.
    [[nodiscard]] constexpr double channel(int index) const { return (rgb >> (16 - 8 * index)) & 0xFFU; }

    /// As "#rrggbb".
    [[nodiscard]] std::string hex() const { return std::format("#{:06x}", rgb); }

    /// True if white text has more contrast on it than black.
    [[nodiscard]] constexpr bool is_dark() const {
        return 0.299 * channel(0) + 0.587 * channel(1) + 0.114 * channel(2) < 140;
    }

    /// Equal in every channel.
    friend bool operator==(const Colour&, const Colour&) = default;
};

inline constexpr Colour text_colour{0x1f2933};        ///< Text.
inline constexpr Colour axis_colour{0x5f6b76};        ///< Axes and secondary text.
inline constexpr Colour neutral_colour{0xa9b1b9};     ///< Marks that belong to no group.
inline constexpr Colour grid_colour{0xe7eaed};        ///< Grid lines.
inline constexpr Colour missing_colour{0xd0d4d8};     ///< A cell without a value.
inline constexpr Colour background_colour{0xffffff};  ///< The background.

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
inline constexpr std::array<Colour, 7> palette = {
    {{0x0072b2}, {0xe69f00}, {0x009e73}, {0xcc79a7}, {0x56b4e9}, {0xd55e00}, {0xf0e442}}};

/// The colour of a group; grey for a negative one. Past the palette, markers differ in shape.
constexpr Colour group_colour(Index group) {
    return group < 0 ? neutral_colour : palette.at(group % std::ssize(palette));
}

/// Linear interpolation between two colours.
inline Colour interpolate_colours(Colour from, Colour to, double fraction) {
    Colour mixed;
    for (int index = 0; index < 3; ++index)
        mixed.rgb = (mixed.rgb << 8) | static_cast<std::uint32_t>(std::lround(
                                           std::lerp(from.channel(index), to.channel(index), fraction)));
    return mixed;
}

namespace detail {

inline Colour interpolate_stops(std::span<const Colour> stops, double fraction) {
    const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return interpolate_colours(stops[first], stops[first + 1], position - static_cast<double>(first));
}

}  // namespace detail

/// From nearly white at 0 to dark blue at 1, monotonic in lightness, so that it is also legible in greyscale.
inline Colour sequential_colour(double fraction) {
    constexpr std::array<Colour, 5> stops = {{{0xf6fafd}, {0xb9dcf0}, {0x56a8d8}, {0x0f68a8}, {0x0a2a52}}};
    return detail::interpolate_stops(stops, fraction);
}

/// From dark orange at 0 through nearly white to dark blue at 1.
inline Colour diverging_colour(double fraction) {
    constexpr std::array<Colour, 5> stops = {{{0x8a3a00}, {0xf0a04b}, {0xfafafa}, {0x56a8d8}, {0x0a3d73}}};
    return detail::interpolate_stops(stops, fraction);
}

}  // namespace nonet::plot
