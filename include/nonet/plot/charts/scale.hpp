#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/svg/text.hpp>

namespace nonet::plot::detail {

/// Maps values to [0, 1] along an axis. It rounds unspecified limits outwards, and chooses the ticks.
class Scale {
public:
    /// @param values  What the axis must cover.
    /// @param tick_capacity  About how many ticks fit.
    Scale(Axis axis, std::vector<double> values, double tick_capacity) : log_(axis.log) {
        for (const std::optional<double>& end : {axis.low, axis.high})
            check_argument(!end || accepts(*end), "options", "axis '{}' cannot end at {}", axis.label,
                           end.value_or(0));
        if (axis.low && axis.high) {
            check_argument(*axis.low <= *axis.high, "options",
                           "axis '{}' must have low <= high, got {} and {}", axis.label, *axis.low,
                           *axis.high);
            if (is_degenerate(transform(*axis.low), transform(*axis.high))) {
                values = {*axis.low};
                axis.low = axis.high = std::nullopt;
            }
        }
        fit_limits(axis, values);
        tick_capacity = std::max(tick_capacity, 2.0);
        const bool by_decades = log_ && high_ - low_ >= 0.7;
        if (log_) {
            const double padding = 0.03 * (high_ - low_);
            if (!axis.low) low_ -= padding;
            if (!axis.high) high_ += padding;
        }
        if (by_decades) {
            add_log_ticks(tick_capacity);
            return;
        }
        const double step = round_step((invert(high_) - invert(low_)) / tick_capacity, axis.integer_ticks);
        if (!log_ && !axis.low) low_ = std::floor(low_ / step + tolerance) * step;
        if (!log_ && !axis.high) high_ = std::ceil(high_ / step - tolerance) * step;
        const long long last = std::llround(std::floor(invert(high_) / step + tolerance));
        for (long long k = std::llround(std::ceil(invert(low_) / step - tolerance)); k <= last; ++k)
            ticks_.push_back(static_cast<double>(k) * step);
    }

    /// True if the value has a position, perhaps beyond the limits.
    [[nodiscard]] bool accepts(double value) const { return is_drawable(value) && (!log_ || value > 0); }

    /// True if the value lies between the limits.
    [[nodiscard]] bool contains(double value) const {
        return accepts(value) && std::abs(normalise_unclamped(value) - 0.5) <= 0.5 + tolerance;
    }

    /// 0 at the low limit and 1 at the high limit, clamped.
    [[nodiscard]] double normalise(double value) const {
        return log_ && value <= 0 ? 0 : std::clamp(normalise_unclamped(value), 0.0, 1.0);
    }

    [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

    static std::string format_tick(double tick) { return format_number(tick, std::abs(tick) < 1e7 ? 10 : 6); }

    [[nodiscard]] double get_max_label_width() const {
        double max_width = 0;
        for (const double tick : ticks_)
            max_width = std::max(max_width, estimate_text_width(format_tick(tick), 11));
        return max_width;
    }

private:
    static constexpr double tolerance = 1e-6;

    [[nodiscard]] double transform(double value) const { return log_ ? std::log10(value) : value; }
    [[nodiscard]] double invert(double position) const { return log_ ? std::pow(10, position) : position; }
    [[nodiscard]] double normalise_unclamped(double value) const {
        return (transform(value) - low_) / (high_ - low_);
    }

    /// True if an interval is too narrow for distinct ticks.
    [[nodiscard]] bool is_degenerate(double low, double high) const {
        return high - low <= std::max(1e-8 * std::max(std::abs(low), std::abs(high)), log_ ? 1e-8 : 1e-290);
    }

    void fit_limits(const Axis& axis, const std::vector<double>& values) {
        for (const double value : values) {
            if (!accepts(value)) continue;
            low_ = std::min(low_, transform(value));
            high_ = std::max(high_, transform(value));
        }
        if (low_ > high_) low_ = high_ = 0;
        if (axis.low) high_ = std::max(high_, low_ = transform(*axis.low));
        if (axis.high) low_ = std::min(low_, high_ = transform(*axis.high));
        const double size = std::max(std::abs(low_), std::abs(high_));
        if (!is_degenerate(low_, high_)) return;
        // One value only: widen the axis around it, or upwards from zero.
        const double padding =
            log_ || axis.integer_ticks || size < 1e-280 ? std::max(1.0, size / 10) : size / 10;
        if (axis.high || (!axis.low && (size > 0 || log_))) low_ -= padding;
        if (!axis.high) high_ += padding;
    }

    /// The smallest of 1, 2 or 5 times a power of ten that is not below the step.
    static double round_step(double step, bool integer_ticks) {
        const double power = std::pow(10, std::floor(std::log10(step)));
        const double mantissa = step / power - tolerance;
        return std::max(power * (mantissa <= 1   ? 1
                                 : mantissa <= 2 ? 2
                                 : mantissa <= 5 ? 5
                                                 : 10),
                        integer_ticks ? 1.0 : 0.0);
    }

    void add_log_ticks(double tick_capacity) {
        const bool has_minor_ticks = high_ - low_ < 2 || 3 * (high_ - low_) <= tick_capacity + 1;
        const auto stride = static_cast<int>(std::ceil((high_ - low_) / (tick_capacity + 1)));
        for (auto power = static_cast<int>(std::floor(low_)); power <= high_ + tolerance; ++power)
            for (const double mantissa : {1.0, 2.0, 5.0})
                if ((mantissa == 1 || has_minor_ticks) && power % stride == 0 &&
                    contains(mantissa * invert(power)))
                    ticks_.push_back(mantissa * invert(power));
    }

    bool log_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
    std::vector<double> ticks_;
};

}  // namespace nonet::plot::detail
