#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include <nonet/core/names.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/labnet/factor_associations.hpp>
#include <nonet/plot/charts/boxes.hpp>
#include <nonet/plot/charts/chart.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {
namespace detail {

/// A factor's scores against the first column that it follows and that can be drawn, or else by sample.
NONET_LAZY Figure draw_factor(const Dense<double>& scores, Index factor, const labnet::SampleTable& samples,
                              const std::vector<labnet::FactorAssociation>& associations) {
    constexpr Index max_levels = 12;
    constexpr Index max_points = 2000;
    const SampleColumn* column = nullptr;
    for (const labnet::FactorAssociation& association : associations) {
        const auto match = std::ranges::find(samples.columns, association.column, &SampleColumn::name);
        if (column == nullptr && association.factor == factor && std::ssize(match->levels) <= max_levels)
            column = &*match;
    }
    const std::string title = std::format("Factor {}", factor);
    if (column != nullptr && !column->levels.empty()) {
        BoxGroup group{.samples = std::vector<std::vector<double>>(column->levels.size())};
        for (Index sample = 0; sample < scores.rows(); ++sample)
            if (const double level = column->values[sample]; !std::isnan(level))
                group.samples[static_cast<Index>(level)].push_back(scores(sample, factor));
        return boxes({group}, {.title = title,
                               .categories = column->levels,
                               .x_label = column->name,
                               .y = {.label = "Score"},
                               .width = third_width});
    }
    Series points{.marks = Marks::points};
    for (Index sample = 0; sample < scores.rows();
         sample += nonet::detail::ceil_div(scores.rows(), max_points)) {
        points.x.push_back(column != nullptr ? column->values[sample] : static_cast<double>(sample));
        points.y.push_back(scores(sample, factor));
        points.labels.push_back(nonet::detail::get_name(samples.names, sample));
    }
    return chart({points}, {.title = title,
                            .x = {.label = column != nullptr ? column->name : "Sample index",
                                  .integer_ticks = column == nullptr},
                            .y = {.label = "Score"},
                            .draw_labels = false,
                            .width = third_width});
}

}  // namespace detail

/// The scores of a hidden factor, against the column of the sample table that it follows, if any.
///
/// @throws Error  If `factor` is not a column of `result.factor_scores`.
template <Real Scalar>
Figure draw_labnet_factor(const labnet::Result<Scalar>& result, Index factor,
                          const labnet::SampleTable& samples = {}) {
    nonet::detail::check_argument(factor >= 0 && factor < result.factor_scores.cols(), "factor",
                                  "must be in [0, {}), got {}", result.factor_scores.cols(), factor);
    return detail::draw_factor(result.factor_scores, factor, samples,
                               labnet::find_factor_associations(result, samples));
}

}  // namespace nonet::plot
