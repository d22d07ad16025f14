#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include <nonet/plot/charts/network.hpp>
#include <nonet/plot/charts/quantile.hpp>

namespace nonet::plot::detail {

/// Values binned at quantiles, for sizes and widths that a legend can list.
class QuantileBins {
public:
    /// @param values  What will be drawn.
    /// @param fractions  The quantiles at which bins meet.
    /// @param zero_count  Zeros that are not drawn but count, unless they would fill the first bin.
    QuantileBins(std::vector<double> values, const std::vector<double>& fractions, std::size_t zero_count = 0)
        : sorted_(sort_drawable(std::move(values))) {
        if (sorted_.empty()) return;
        // Values that would get the same label in the legend must share a bin.
        for (double& value : sorted_) value = round_to_label(value);
        std::vector<double> population = sorted_;
        if (static_cast<double>(zero_count) <
            fractions[0] * static_cast<double>(zero_count + population.size()))
            population.insert(population.begin(), zero_count, 0.0);
        for (const double fraction : fractions) cuts_.push_back(interpolate_quantile(population, fraction));
    }

    /// From 0 for the lowest bin, or for NaN, to 1 for the highest.
    [[nodiscard]] double get_level(double value) const {
        if (cuts_.empty() || !is_drawable(value)) return 0;
        value = round_to_label(value);
        // A value on a cut goes to the upper bin, unless it is the minimum, so that ties leave two bins.
        const auto below = std::ranges::count_if(
            cuts_, [&](double cut) { return cut < value || (cut == value && value > sorted_[0]); });
        return static_cast<double>(below) / static_cast<double>(cuts_.size());
    }

    /// The bins that are not empty, each named by the range of its values.
    [[nodiscard]] std::vector<Level> get_legend() const {
        std::vector<Level> levels;
        for (auto first = sorted_.begin(), last = first; first != sorted_.end(); first = last) {
            last = std::find_if(first, sorted_.end(),
                                [&](double value) { return get_level(value) > get_level(*first); });
            const std::string min_text = format_two_decimals(*first);
            const std::string max_text = format_two_decimals(*(last - 1));
            levels.push_back({get_level(*first),
                              min_text == max_text ? min_text : std::format("{}–{}", min_text, max_text)});
        }
        return levels;
    }

private:
    static double round_to_label(double value) { return std::round(value * 100) / 100; }

    std::vector<double> sorted_;
    std::vector<double> cuts_;
};

}  // namespace nonet::plot::detail
