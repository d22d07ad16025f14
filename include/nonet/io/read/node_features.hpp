#pragma once

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/io/network.hpp>
#include <nonet/io/read/coordinates.hpp>
#include <nonet/io/read/matrix.hpp>

namespace nonet::io {
namespace detail {

/// The first numeric column as labels, if it is not the only one and holds the row numbers or every node's
/// label.
NONET_LAZY std::optional<TextColumn> find_numeric_labels(const NumberTable<double>& table,
                                                         const Nodes& nodes) {
    if (table.values.cols() < 2) return std::nullopt;
    TextColumn column;
    for (Index row = 0; row < table.values.rows(); ++row) {
        if (!is_integer(table.values(row, 0))) return std::nullopt;
        column.cells.push_back(std::to_string(static_cast<Index>(table.values(row, 0))));
    }
    const std::unordered_set<std::string> cells(column.cells.begin(), column.cells.end());
    const auto is_listed = [&](const std::string& label) { return cells.contains(label); };
    if (is_index_sequence(column.cells) ||
        (table.text.empty() && std::ranges::all_of(nodes.labels, is_listed)))
        return column;
    return std::nullopt;
}

}  // namespace detail

/// Reads numeric features of nodes: one row for each node and any number of columns, with or without a header
/// and labels.
///
/// @param path    The file.
/// @param nodes   Matched as by `read_coordinates`. Rows of other nodes are ignored.
/// @return        `values` is nodes x features, for `gospel::Options::node_features`.
/// @throws Error  With the file, the line and the cause; or if a node has no row or a missing value.
NONET_LAZY LabelledMatrix<double> read_node_features(const std::filesystem::path& path, const Nodes& nodes) {
    const std::string file = path.string();
    LabelledMatrix<double> result;
    auto table = detail::read_numbers<double>(detail::Input(path), std::nullopt, result.warnings);
    detail::drop_index_header(file, table, nodes.size(), result.warnings);
    std::vector<Index> columns(table.values.cols());
    std::ranges::iota(columns, 0);
    if (std::optional<detail::TextColumn> labels = detail::find_numeric_labels(table, nodes)) {
        result.warnings.push_back(file +
                                  ": the first column of numbers is taken as labels, not as a feature");
        table.text.push_back(std::move(*labels));
        columns.erase(columns.begin());
    }
    const std::vector<Index> rows =
        detail::match_rows(file, table.text, table.values.rows(), nodes, result.warnings);
    result.values = detail::select_finite(file, table, rows, columns);
    if (!table.column_names.empty())
        for (const Index column : columns) result.column_names.push_back(table.column_names[column]);
    return result;
}

NONET_PRECOMPILE(LabelledMatrix<double> read_node_features(const std::filesystem::path&, const Nodes&))

}  // namespace nonet::io
