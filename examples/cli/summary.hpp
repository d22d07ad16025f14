// Formatting of the commands' text summaries.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <format>
#include <string>
#include <vector>

#include <nonet/core/escape_text.hpp>
#include <nonet/core/format_message.hpp>

namespace nonet::cli {

/// The cells of a text table, row by row.
using TextRows = std::vector<std::vector<std::string>>;

/// A number in fixed notation; "-" for NaN.
inline std::string format_fixed(double value, int decimal_count = 2) {
    return std::isnan(value) ? "-" : std::format("{:.{}f}", value, decimal_count);
}

/// A number rounded to significant digits, as for a p-value; "-" for NaN.
inline std::string format_significant(double value, int digit_count = 2) {
    return std::isnan(value) ? "-" : std::format("{:.{}g}", value, digit_count);
}

/// Indented, aligned columns. The first `text_column_count` are left-aligned, and the others right-aligned.
inline std::string format_table(TextRows rows, std::size_t text_column_count = 1) {
    std::vector<std::size_t> widths;
    for (std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = escape_controls(row[i]);
            widths[i] = std::max(widths[i], count_characters(row[i]));
        }
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - count_characters(row[i]), ' ');
            line += "  " + (i < text_column_count ? row[i] + padding : padding + row[i]);
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

}  // namespace nonet::cli
