#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <nonet/plot/svg/text.hpp>

namespace nonet::plot::detail {

/// The drawable values, in increasing order.
inline std::vector<double> sort_drawable(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !is_drawable(value); });
    std::ranges::sort(values);
    return values;
}

/// A quantile of sorted values, of which there is at least one, interpolated as in R and NumPy.
inline double interpolate_quantile(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     position - std::floor(position));
}

}  // namespace nonet::plot::detail
