// Detecting a table's format from its head: the first rows of the file.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/io/text/cell_text.hpp>

namespace nonet::io::detail {

/// A buffered row of the head.
struct Row {
    std::vector<std::string> cells = {};  ///< Without trailing empty cells.
    Index raw_size = 0;                   ///< The cell count with trailing empty cells.
    Index line = 0;

    [[nodiscard]] Index size() const { return std::ssize(cells); }
    [[nodiscard]] std::string_view operator[](Index column) const {
        return column < size() ? std::string_view(cells[column]) : std::string_view();
    }
};

NONET_LAZY bool has_number(const Row& row) {
    return std::ranges::any_of(row.cells,
                               [](const std::string& cell) { return !is_text(cell) && !is_missing(cell); });
}

/// True if the decimal mark is a comma and never a point.
///
/// That is so if most marks are commas and not all can be thousands separators. In a semicolon-separated
/// file it is also so if every point can be a thousands separator and some share a column with integers.
NONET_LAZY bool has_decimal_commas(const std::vector<Row>& head, char separator) {
    constexpr Index max_columns = 64;
    Index comma_count = 0;
    Index point_count = 0;
    bool is_comma_decimal = separator == ';';
    bool is_point_decimal = separator != ';';
    bool has_mixed_column = false;
    for (Index column = 0; column < max_columns; ++column) {
        const Index previous_point_count = point_count;
        bool has_integer = false;
        for (const Row& row : head) {
            const std::string_view cell = row[column].substr(row[column].starts_with('-') ? 1 : 0);
            const std::size_t mark = cell.find_first_of(",.");
            has_integer = has_integer || (is_digits(cell) && &row != head.data());
            if (mark == cell.npos || is_text(cell)) continue;
            ++(cell[mark] == ',' ? comma_count : point_count);
            const bool may_be_thousands = cell.size() == mark + 4 && mark >= 1 && mark <= 3 && cell[0] != '0';
            if (!may_be_thousands) (cell[mark] == ',' ? is_comma_decimal : is_point_decimal) = true;
        }
        has_mixed_column = has_mixed_column || (has_integer && point_count > previous_point_count);
    }
    return (comma_count > point_count && is_comma_decimal) || (has_mixed_column && !is_point_decimal);
}

/// The width of the rows that have the most frequent `raw_size`.
NONET_LAZY Index find_modal_width(const std::vector<Row>& head) {
    Index width = 0;
    Index max_count = 0;
    for (const Row& row : head) {
        Index count = 0;
        for (const Row& other : head) count += other.raw_size == row.raw_size;
        if (count > max_count || (count == max_count && row.size() > width)) width = row.size();
        max_count = std::max(max_count, count);
    }
    return width;
}

/// True if each row of numbers, below any header, has one cell more than the previous, or each one fewer.
NONET_LAZY bool is_ragged_triangle(const std::vector<Row>& head) {
    const Index first = has_number(head[0]) && head.size() < 4 ? 0 : 1;
    if (std::ssize(head) < first + 3) return false;
    const Index step = head[first + 1].raw_size - head[first].raw_size;
    for (Index row = first + 1; row < std::ssize(head); ++row)
        if (head[row].raw_size - head[row - 1].raw_size != step) return false;
    return std::abs(step) == 1 && has_number(head[first + 1]);
}

/// The number of title rows: single cells, or rows of another width above a header or an empty line.
NONET_LAZY Index count_title_rows(const std::vector<Row>& head) {
    const Index width = find_modal_width(head);
    const auto is_header = [&](Index row) {
        const Row& candidate = head[row];
        return !has_number(candidate) && candidate.size() >= width - 1 && candidate.size() <= width &&
               row + 1 < std::ssize(head) && has_number(head[row + 1]);
    };
    Index title = 0;
    for (Index count = 1; count < std::ssize(head); ++count) {
        const Row& row = head[count - 1];
        if (row.size() == width || (!row[0].empty() && !is_text(row[0]))) break;
        const bool is_single_cell = row.size() == 1 && title == count - 1;
        const bool precedes_empty_line = head[count].line > row.line + 1;
        const bool may_be_header = row.size() == width - 1 && has_number(head[count]);
        if (is_single_cell || is_header(count) || (precedes_empty_line && !may_be_header)) title = count;
        if (may_be_header && !is_single_cell) break;
    }
    return title;
}

}  // namespace nonet::io::detail
