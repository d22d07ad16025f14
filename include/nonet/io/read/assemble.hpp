#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nonet/io/read/check_size.hpp>
#include <nonet/io/read/huge_pages.hpp>
#include <nonet/io/read/links.hpp>
#include <nonet/io/read/weights.hpp>

namespace nonet::io::detail {

/// The mean of the weights of a repeated link. Sorting makes it independent of the order of the links.
template <Real Scalar>
Scalar average_weights(std::span<Scalar> weights) {
    std::ranges::sort(weights);
    return static_cast<Scalar>(std::accumulate(weights.begin(), weights.end(), 0.0L) /
                               static_cast<long double>(weights.size()));
}

/// Fills `network.sparse` from undirected links. Repeated links get their mean weight; self-loops and
/// zeros are dropped.
///
/// Three counting sorts alternate between the halves of the result's own arrays. Sorting each column and
/// mirroring with `selfadjointView` is slower by more than a tenth of the read, and copies a triangle.
///
/// @param rank  Maps a node index in `links` to its index in `network.nodes`, which must be set.
template <Real Scalar>
void assemble_sparse(const std::string& location, Links links, const std::vector<int>& rank,
                     Network<Scalar>& network) {
    check_input(links.size <= limits::edges, location, "more than the limit of {} edges", limits::edges);
    check_size(location, 2 * static_cast<double>(links.size), sizeof(Scalar) + sizeof(int));
    const auto size = static_cast<int>(rank.size());
    const auto link_count = static_cast<int>(links.size);
    Sparse<Scalar>& matrix = network.sparse;
    matrix.resize(size, size);
    matrix.resizeNonZeros(2 * links.size);
    int* rows = matrix.innerIndexPtr();
    Scalar* weights = matrix.valuePtr();
    request_huge_pages(rows, 2 * links.size);
    request_huge_pages(weights, 2 * links.size);
    const auto append_entry = [=](int& cursor, int row, Scalar weight) {
        const int offset = cursor++;
        rows[offset] = row;
        weights[offset] = weight;
    };

    // Each cursor is the start of a column before that triangle is filled, and its end afterwards.
    std::vector<int> lower_cursors(size + 1);
    std::vector<int> upper_cursors(size + 1);
    for (std::vector<Link>& chunk : links.chunks) {
        for (auto& [source, target, weight] : chunk) {
            const int sum = rank[source] + rank[target];
            source = std::min(rank[source], rank[target]);
            target = sum - source;
            ++lower_cursors[source];
            ++upper_cursors[target];
        }
    }
    std::exclusive_scan(lower_cursors.begin(), lower_cursors.end(), lower_cursors.begin(), 0);
    std::exclusive_scan(upper_cursors.begin(), upper_cursors.end(), upper_cursors.begin(), link_count);

    // The lower triangle, with unsorted rows, in the first half. The links are freed before the second is
    // used.
    for (; !links.chunks.empty(); links.chunks.pop_back())
        for (const auto& [source, target, weight] : links.chunks.back())
            append_entry(lower_cursors[source], target, static_cast<Scalar>(weight));

    // Its transpose, which has sorted rows, in the second half.
    for (int column = 0, offset = 0; column < size; ++column)
        for (const int end = lower_cursors[column]; offset < end; ++offset)
            append_entry(upper_cursors[rows[offset]], column, weights[offset]);

    // Merges repeated entries in place, and counts the entries in each column of the result.
    WeightConflicts conflicts;
    std::vector<int> cursors(size + 1);
    for (int column = 0, first = link_count, output = link_count; column < size; ++column) {
        for (int last = first; first < upper_cursors[column]; first = last) {
            const int row = rows[first];
            Scalar weight = weights[first];
            bool has_conflict = false;
            for (++last; last < upper_cursors[column] && rows[last] == row; ++last)
                has_conflict |= weights[last] != weight;
            if (row == column) continue;
            if (has_conflict) {
                conflicts.add(row, column);
                weight = average_weights(std::span(weights + first, weights + last));
            }
            if (weight == 0) continue;
            rows[output] = row;
            weights[output++] = weight;
            ++cursors[row];
            ++cursors[column];
        }
        upper_cursors[column] = output;
    }
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), 0);
    std::ranges::copy(cursors, matrix.outerIndexPtr());

    // Both triangles, from the start. The lower has at most `link_count` entries, so no write passes
    // `offset`.
    for (int column = 0, offset = link_count; column < size; ++column) {
        for (const int end = upper_cursors[column]; offset < end; ++offset) {
            const int row = rows[offset];
            const Scalar weight = weights[offset];
            append_entry(cursors[column], row, weight);
            append_entry(cursors[row], column, weight);
        }
    }
    matrix.resizeNonZeros(cursors[size]);
    if (cursors[size] < 2 * links.size - links.size / 4) matrix.data().squeeze();
    conflicts.report(location, network.nodes, network.warnings);
}

}  // namespace nonet::io::detail
