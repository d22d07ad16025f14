#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/io/read/list_parameters.hpp>
#include <nonet/io/read/matcher.hpp>
#include <nonet/io/text/rows.hpp>

namespace nonet::io {

/// The labels that a list names.
struct Selection {
    std::vector<Index> indices = {};         ///< Into the labels; ascending and unique.
    std::vector<std::string> warnings = {};  ///< IDs that are not among the labels.
};

namespace detail {

/// The column in which most IDs of the head match a label; the first, if none does.
NONET_LAZY Index find_id_column(const Rows& rows, const Matcher& matcher) {
    const Index shift = rows.is_header_short() ? 1 : 0;
    Index best = 0;
    Index best_score = 0;
    for (Index column = 0; column < rows.width(); ++column) {
        const std::string_view column_name = column < shift ? "" : rows.head()[0][column - shift];
        Labels found;
        std::vector<std::string> cells;
        for (const Row& row : std::span(rows.head()).subspan(1)) cells.emplace_back(row[column]);
        if (column_name.empty() && is_index_sequence(cells) && column + 1 < rows.width() &&
            !is_digits(rows.head().back()[column + 1])) {
            best = column + 1;
            continue;
        }
        for (const std::string& cell : cells)
            if (matcher.contains(cell)) found.add(cell);
        // Numbers in other columns can match by chance, so the first column and ID columns have more weight.
        const Index score = found.size() * (is_label_column_name(column_name) || column == 0 ? 4 : 1);
        if (score > best_score) best = column;
        best_score = std::max(best_score, score);
    }
    return best;
}

/// Reads IDs, one in each row or all in one row.
NONET_LAZY Selection read_selection(Rows& rows, const std::vector<std::string>& labels) {
    Matcher matcher(labels);
    const bool one_row = rows.head().size() == 1;
    const Index column = one_row ? 0 : find_id_column(rows, matcher);
    const std::string_view first = rows.head()[0][column];
    if (rows.is_header_short() ||
        (!matcher.contains(first) &&
         (is_label_column_name(first) || matches_column_name(first, "|x|regulator|regulators|tf|"))))
        rows.take_header();
    std::vector<char> listed(labels.size());
    while (rows.next()) {
        for (Index cell = column; cell < (one_row ? rows.width() : column + 1); ++cell)
            if (!rows[cell].empty())
                for (const Index index : matcher.find(rows[cell])) listed[index] = 1;
    }
    Selection selection{.warnings = rows.warnings};
    if (!one_row && rows.width() > 1)
        selection.warnings.push_back(
            std::format("{}: has {} columns; every row's ID is taken from column {} and the rest is ignored",
                        rows.name(), rows.width(), column + 1));
    matcher.report(rows.name(), selection.warnings);
    for (Index index = 0; index < std::ssize(labels); ++index)
        if (listed[index] != 0) selection.indices.push_back(index);
    return selection;
}

NONET_LAZY Selection read_list_file(const std::filesystem::path& path,
                                    const std::vector<std::string>& labels) {
    Rows rows{Input(path)};
    return read_selection(rows, labels);
}

NONET_PRECOMPILE(Selection read_list_file(const std::filesystem::path&, const std::vector<std::string>&))

}  // namespace detail

/// Reads a list, such as risk genes or regulators, and finds it among the labels of nodes or genes.
///
/// @throws Error  If no ID is among the labels, with examples of both.
template <StringList List = std::vector<std::string>>
Selection read_list(const std::filesystem::path& path, List&& labels) {
    return detail::read_list_file(path, detail::copy_list<std::string>(labels));
}

}  // namespace nonet::io
