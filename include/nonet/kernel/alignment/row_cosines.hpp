#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/kernel/alignment/centred_panels.hpp>
#include <nonet/kernel/alignment/sketch.hpp>

namespace nonet::detail {

/// Two linear combinations of the p centred kernels of unit norm at one scale.
struct CombinationPair {
    Index scale = 0;  ///< An index into the scales.
    Vector<double> first = {};
    Vector<double> second = {};
};

/// One task. For rows a and b of each pair's combinations in a range of buckets: a'a, b'b and a'b, in three
/// consecutive columns.
template <Real Scalar>
Dense<double> compute_row_products(const Sketch<Scalar>& sketch,
                                   const std::vector<Vector<Wide<Scalar>>>& inverse_norms,
                                   std::span<const CombinationPair> pairs, IndexRange range) {
    using Sum = Wide<Scalar>;
    constexpr Index chunk_height = 32;
    const Index n = sketch.buckets.node_count();
    const Index p = std::ssize(sketch.kernels);
    CentredPanels<Scalar> panels(sketch);
    panels.select_buckets(range);
    for (Index k = 0; k < p; ++k)
        if (std::ranges::any_of(pairs,
                                [&](const auto& pair) { return pair.first[k] != 0 || pair.second[k] != 0; }))
            panels.compute_kernel(k);

    Dense<double> products(n, 3 * std::ssize(pairs));
    std::array<PanelRow<Sum>, chunk_height> kernel_rows, first, second;
    for (Index chunk = 0; chunk < ceil_div(n, chunk_height); ++chunk) {
        const IndexRange rows = IndexRange{0, n}.get_chunk(chunk, chunk_height);
        const auto combine_rows = [&](Index scale, const Vector<double>& weights, auto& sum) {
            for (PanelRow<Sum>& row : sum) row.lanes.setZero();
            for (Index k = 0; k < p; ++k) {
                const Sum weight = weights[k] * inverse_norms[scale][k];
                if (weight == 0) continue;
                panels.read_rows(k, scale, rows, kernel_rows.data());
                for (Index row = 0; row < rows.size(); ++row)
                    sum[row].lanes += weight * kernel_rows[row].lanes;
            }
        };
        for (Index column = 0; const CombinationPair& pair : pairs) {
            combine_rows(pair.scale, pair.first, first);
            combine_rows(pair.scale, pair.second, second);
            for (Index row = 0; row < rows.size(); ++row) {
                const auto &a = first[row].lanes, &b = second[row].lanes;
                products(rows.first + row, column) = static_cast<double>((a * a).sum());
                products(rows.first + row, column + 1) = static_cast<double>((b * b).sum());
                products(rows.first + row, column + 2) = static_cast<double>((a * b).sum());
            }
            column += 3;
        }
    }
    return products;
}

/// n x pairs: the cosine between row v of each pair's combinations, or NaN if either row is zero.
template <Real Scalar>
Dense<double> compute_row_cosines(const Sketch<Scalar>& sketch,
                                  const std::vector<Vector<Wide<Scalar>>>& inverse_norms,
                                  std::span<const CombinationPair> pairs, const Execution& execution) {
    const Index n = sketch.buckets.node_count();
    const IndexRange all{0, sketch.buckets.bucket_count};
    Dense<double> sums = Dense<double>::Zero(n, 3 * std::ssize(pairs));
    parallel_for(
        execution, "comparing nodes", ceil_div(all.size(), panel_width),
        [&](Index task) {
            return compute_row_products(sketch, inverse_norms, pairs, all.get_chunk(task, panel_width));
        },
        [&](Index, const Dense<double>& products) { sums += products; });
    Dense<double> cosines(n, std::ssize(pairs));
    for (Index pair = 0; pair < cosines.cols(); ++pair) {
        for (Index row = 0; row < n; ++row) {
            const double norms = std::sqrt(sums(row, 3 * pair)) * std::sqrt(sums(row, 3 * pair + 1));
            cosines(sketch.buckets.order[row], pair) =
                norms > 0 ? std::clamp(sums(row, 3 * pair + 2) / norms, -1.0, 1.0)
                          : std::numeric_limits<double>::quiet_NaN();
        }
    }
    return cosines;
}

}  // namespace nonet::detail
