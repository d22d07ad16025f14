#pragma once

#include <cmath>
#include <string_view>

#include <nonet/core/index.hpp>
#include <nonet/generative/arguments.hpp>

namespace nonet::generative {

/// A growth model's genotype: a pair becomes an edge with weight (k + epsilon)^gamma d^-eta.
struct Parameters {
    double eta = 0;    ///< The distance penalty. The Brain Connectivity Toolbox has the opposite sign.
    double gamma = 0;  ///< The exponent of the rule's value k.
};

/// A closed interval.
struct Range {
    double low = 0;   ///< The lower bound.
    double high = 0;  ///< The upper bound. It may equal `low`, which fixes the parameter.

    /// low + fraction (high - low).
    [[nodiscard]] double interpolate(double fraction) const { return low + fraction * (high - low); }
};

/// The parameters that are searched. The default suits the neighbours rule under power laws.
struct Box {
    Range eta = {0, 6};        ///< Of eta.
    Range gamma = {-0.25, 1};  ///< Of gamma.
};

namespace detail {

inline void check_range(const Range& range, std::string_view argument) {
    check_argument(std::isfinite(range.high - range.low) && range.low <= range.high, argument,
                   "must be finite with low <= high, got {} to {}", range.low, range.high);
}

inline void check_box(const Box& box) {
    check_range(box.eta, "options.box.eta");
    check_range(box.gamma, "options.box.gamma");
}

/// The digits of an index, mirrored about the radix point.
inline double radical_inverse(Index index, Index base) {
    double value = 0;
    for (double unit = 1; index > 0; index /= base) {
        unit /= static_cast<double>(base);
        value += unit * static_cast<double>(index % base);
    }
    return value;
}

}  // namespace detail

/// Point 1, 2, ... of the Halton sequence. Every prefix of the sequence covers the box evenly.
inline Parameters halton_point(const Box& box, Index index) {
    return {box.eta.interpolate(detail::radical_inverse(index, 2)),
            box.gamma.interpolate(detail::radical_inverse(index, 3))};
}

}  // namespace nonet::generative
