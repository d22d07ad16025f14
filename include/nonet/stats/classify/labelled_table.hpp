// Validation and indexing of samples x features tables.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/stats/classify/folds.hpp>
#include <nonet/stats/classify/group_labels.hpp>

namespace nonet::detail {

/// Scores and impurities that differ by less than this are tied.
inline constexpr double tie_tolerance = 1e-12;

/// A dense copy in the working type. Throws at an entry that is not finite.
template <Real Working = double, Matrix Table>
Dense<Working> to_finite_dense(const Table& table, std::string_view argument) {
    Dense<Working> values = table.template cast<Working>();
    check_finite(values, argument);
    return values;
}

/// Throws unless the features are non-empty and finite, with one row for each label.
template <DenseMatrix Features>
void check_training_set(const Features& features, std::span<const Index> groups) {
    check_argument(features.size() > 0, "features",
                   "must have at least one sample and one feature, got {} x {}", features.rows(),
                   features.cols());
    check_argument(features.rows() == std::ssize(groups), "groups",
                   "must have one entry for each of {} samples, got {}", features.rows(), groups.size());
    check_finite(features, "features");
}

/// Throws unless a test set is finite, with the training set's number of features.
template <DenseMatrix Test>
void check_test_set(const Test& test, Index feature_count) {
    check_argument(test.cols() == feature_count, "test", "must have the training set's {} features, got {}",
                   feature_count, test.cols());
    check_finite(test, "test");
}

/// 0, ..., count - 1.
inline std::vector<Index> make_index_sequence(Index count) {
    std::vector<Index> indices(count);
    for (Index index = 0; index < count; ++index) indices[index] = index;
    return indices;
}

/// list[indices].
inline std::vector<Index> select_entries(std::span<const Index> list, std::span<const Index> indices) {
    std::vector<Index> entries;
    entries.reserve(indices.size());
    for (const Index index : indices) entries.push_back(list[index]);
    return entries;
}

/// table[rows, :]. Eigen's indexed views compile more slowly, and differ between versions 3.4 and 5.
template <DenseMatrix Table>
Dense<ScalarOf<Table>> select_rows(const Table& table, std::span<const Index> rows) {
    Dense<ScalarOf<Table>> selected(std::ssize(rows), table.cols());
    for (Index column = 0; column < selected.cols(); ++column)
        for (Index row = 0; row < selected.rows(); ++row) selected(row, column) = table(rows[row], column);
    return selected;
}

/// table[:, columns].
template <DenseMatrix Table>
Dense<ScalarOf<Table>> select_columns(const Table& table, std::span<const Index> columns) {
    Dense<ScalarOf<Table>> selected(table.rows(), std::ssize(columns));
    for (Index column = 0; column < selected.cols(); ++column)
        for (Index row = 0; row < selected.rows(); ++row) selected(row, column) = table(row, columns[column]);
    return selected;
}

}  // namespace nonet::detail
