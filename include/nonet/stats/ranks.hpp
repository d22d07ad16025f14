#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/stats/distributions.hpp>

namespace nonet {
namespace detail {

/// An entry of a column, ordered by its value alone.
template <Real Scalar>
struct ColumnEntry {
    Scalar value = 0;
    Index row = 0;

    bool operator<(const ColumnEntry& other) const { return value < other.value; }
};

/// Sorts by value: a counting sort into buckets of equal width, then a comparison sort of each bucket.
/// With a comparison sort alone, `labnet::neighbourhood` takes a fifth longer.
template <Real Scalar>
std::vector<ColumnEntry<Scalar>> sort_entries(const std::vector<ColumnEntry<Scalar>>& entries) {
    if (entries.empty()) return {};
    const auto [lowest, highest] = std::ranges::minmax(entries, std::less());
    const Index last_bucket = 4 * std::ssize(entries);
    const Scalar scale = static_cast<Scalar>(last_bucket) / (highest.value - lowest.value);
    const bool has_buckets = std::isnormal(scale);
    const auto get_bucket = [&](const ColumnEntry<Scalar>& entry) {
        return has_buckets ? std::min(static_cast<Index>((entry.value - lowest.value) * scale), last_bucket)
                           : 0;
    };
    std::vector<Index> offsets(last_bucket + 2);
    for (const ColumnEntry<Scalar>& entry : entries) ++offsets[get_bucket(entry) + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    std::vector<ColumnEntry<Scalar>> sorted(entries.size());
    for (const ColumnEntry<Scalar>& entry : entries) sorted[offsets[get_bucket(entry)]++] = entry;
    for (Index first = 0; first < std::ssize(sorted);) {
        const Index last = offsets[get_bucket(sorted[first])];
        if (last - first > 1) std::ranges::sort(sorted.begin() + first, sorted.begin() + last, std::less());
        first = last;
    }
    return sorted;
}

template <Real Rank, Real Scalar>
Dense<Rank> compute_midranks(const DenseView<Scalar>& values) {
    Dense<Rank> ranks(values.rows(), values.cols());
    std::vector<ColumnEntry<Wide<Scalar>>> entries;
    for (Index column = 0; column < values.cols(); ++column) {
        entries.clear();
        for (Index row = 0; row < values.rows(); ++row) {
            if (std::isnan(values(row, column)))
                ranks(row, column) = std::numeric_limits<Rank>::quiet_NaN();
            else
                entries.push_back({values(row, column), row});
        }
        entries = sort_entries(entries);
        for (Index first = 0, last = 0; first < std::ssize(entries); first = last) {
            while (last < std::ssize(entries) && entries[last].value == entries[first].value) ++last;
            for (Index tied = first; tied < last; ++tied)
                ranks(entries[tied].row, column) = static_cast<Rank>(first + last + 1) / 2;
        }
    }
    return ranks;
}

/// Replaces each rank r by `normal_quantile`(r / (n + 1)), with n the number of ranks in its column.
template <Real Scalar>
void convert_to_normal_scores(Dense<Scalar>& ranks) {
    std::vector<double> quantiles;  // Indexed by 2 r, and reused while n stays the same.
    for (auto column : ranks.colwise()) {
        const Index step_count = 2 * (column.size() - column.array().isNaN().count() + 1);
        if (std::ssize(quantiles) != step_count) {
            quantiles.resize(step_count);
            for (Index step = 1; step < step_count; ++step)
                quantiles[step] =
                    normal_quantile(static_cast<double>(step) / static_cast<double>(step_count));
        }
        for (Scalar& rank : column)
            if (!std::isnan(rank)) rank = quantiles[static_cast<Index>(2 * rank)];
    }
}

}  // namespace detail

/// Ranks from 1 within each column. Tied values get the mean of their ranks; NaN stays NaN and is not ranked.
template <Matrix Values>
Dense<double> midranks(const Values& values) {
    using Scalar = ScalarOf<Values>;
    return detail::compute_midranks<double, Scalar>(detail::to_dense<Scalar>(values));
}

/// Each column transformed to a standard normal: the normal quantile of midrank / (n + 1), with n the number
/// of values that are not NaN. NaN stays NaN.
template <Matrix Values>
Dense<double> normal_scores(const Values& values) {
    auto scores = midranks(values);
    detail::convert_to_normal_scores(scores);
    return scores;
}

}  // namespace nonet
