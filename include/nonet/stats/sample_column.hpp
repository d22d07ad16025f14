// A numeric or categorical property of samples, and its columns in a design matrix.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>

namespace nonet {

/// One column of a table that has a row for each sample.
struct SampleColumn {
    std::string name = {};  ///< From the header.
    /// Each sample's number or, if the column is categorical, its index into `levels`. NaN is missing.
    std::vector<double> values = {};
    std::vector<std::string> levels = {};  ///< The distinct categories; empty if the column is numeric.
    /// A fault, such as text among numbers, that is thrown only if the column is used.
    std::optional<ErrorFields> error = {};
    std::vector<std::string> warnings = {};  ///< Likewise reported only if the column is used.
};

namespace detail {

/// Appends a column's regressors to a samples x regressors matrix, and returns their names: its numbers, or
/// an indicator of each level but the first. Samples with a missing value get 0 in those, and an indicator.
NONET_LAZY std::vector<std::string> append_design_columns(const SampleColumn& column, Dense<double>& design) {
    std::vector<std::string> names;
    const auto append = [&](std::string name, auto encode) {
        names.push_back(std::move(name));
        design.conservativeResize(std::ssize(column.values), design.cols() + 1);
        std::ranges::transform(column.values, design.data() + design.size() - design.rows(), encode);
    };
    const auto is_missing = [](double value) { return std::isnan(value); };
    if (std::ranges::all_of(column.values, is_missing)) return names;
    if (column.levels.empty())
        append(column.name, [](double value) { return std::isnan(value) ? 0 : value; });
    for (Index level = 1; level < std::ssize(column.levels); ++level)
        append(column.name + '=' + column.levels[level],
               [&](double value) { return value == static_cast<double>(level); });
    if (std::ranges::any_of(column.values, is_missing)) append(column.name + "=NA", is_missing);
    return names;
}

}  // namespace detail
}  // namespace nonet
