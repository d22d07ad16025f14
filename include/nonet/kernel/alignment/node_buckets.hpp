#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include <nonet/core/index.hpp>
#include <nonet/core/random.hpp>
#include <nonet/kernel/diffusion/panel.hpp>

namespace nonet::detail {

/// A CountSketch: a random partition of the nodes into s buckets of equal size, and a random sign per node.
/// Probe c is the signed indicator of bucket c, and the sketch of a kernel is its product with the probes.
/// With s = n it is the kernel.
///
/// Rows are indexed by position in `order`, where each bucket, and each block of buckets, is contiguous.
struct NodeBuckets {
    static constexpr Index max_block_count = 32;

    std::vector<Index> order;      ///< The node at each position.
    std::vector<Index> positions;  ///< The position of each node.
    std::vector<int> signs;        ///< By position; all 1 if s = n.
    std::vector<Index> offsets;    ///< The first position of each bucket, and then n.
    Index bucket_count;
    Index block_count;

    NodeBuckets(Index size, Index count, std::uint64_t seed)
        : positions(size), signs(size, 1), bucket_count(count), block_count(std::min(max_block_count, size)) {
        RandomStream random(seed);
        order = random.permutation(size);
        for (Index position = 0; position < size; ++position) {
            positions[order[position]] = position;
            if (!is_exact() && random.below(2) == 0) signs[position] = -1;
        }
        // If each block gets as many pairs of buckets, it gets the nodes that it has at s = n, so that the
        // jackknife differs from the exact method's by the sketch's error alone.
        const Index part_count = count % (2 * max_block_count) == 0 ? max_block_count : 1;
        for (Index bucket = 0; bucket < count; ++bucket) {
            const Index part_size = count / part_count;
            const IndexRange part = get_part(size, part_count, bucket / part_size);
            offsets.push_back(part.first + get_part(part.size(), part_size, bucket % part_size).first);
        }
        offsets.push_back(size);
    }

    [[nodiscard]] Index node_count() const { return std::ssize(order); }
    [[nodiscard]] bool is_exact() const { return bucket_count == node_count(); }

    /// The positions of a bucket's nodes.
    [[nodiscard]] IndexRange get_positions(Index bucket) const {
        return {offsets[bucket], offsets[bucket + 1]};
    }

    /// The buckets of a block. Unless s = n, buckets 2i and 2i + 1 are a pair, and share a block.
    [[nodiscard]] IndexRange get_buckets(Index block) const {
        const Index unit = is_exact() ? 1 : 2;
        const auto [first, last] = get_part(ceil_div(bucket_count, unit), block_count, block);
        return {unit * first, std::min(unit * last, bucket_count)};
    }

    /// The sum of a probe's entries; 0 for the missing partner of the last bucket.
    [[nodiscard]] Index sum_signs(Index bucket) const {
        if (bucket >= bucket_count) return 0;
        const auto [first, last] = get_positions(bucket);
        return std::ranges::fold_left(signs.begin() + first, signs.begin() + last, Index{0}, std::plus());
    }

    /// Calls visit(lane, position) for each node in a range of buckets. Lane 0 is the first bucket.
    template <std::invocable<Index, Index> Visit>
    void for_each_member(IndexRange buckets, Visit visit) const {
        for (Index lane = 0; lane < buckets.size(); ++lane) {
            const auto [first, last] = get_positions(buckets.first + lane);
            for (Index position = first; position < last; ++position) visit(lane, position);
        }
    }

    /// Writes the sketch of a stored kernel for at most `panel_width` buckets.
    ///
    /// @param rows       The position of each row of the stored kernel.
    /// @param get_entry  (row, column) -> entry, where a column is get_column(position).
    template <Real Scalar, class Rows, std::invocable<Index> GetColumn, class GetEntry>
    void write_sketch(IndexRange buckets, const Rows& rows, GetColumn get_column, GetEntry get_entry,
                      PanelRow<Scalar>* panel) const {
        for (Index position = 0; position < node_count(); ++position) panel[position].lanes.setZero();
        for (Index member = 0; member < ceil_div(node_count(), bucket_count); ++member) {
            std::array<std::invoke_result_t<GetColumn, Index>, panel_width> columns{};
            std::array<Scalar, panel_width> factors{};
            for (Index lane = 0; lane < buckets.size(); ++lane) {
                const auto [first, last] = get_positions(buckets.first + lane);
                columns[lane] = get_column(std::min(first + member, last - 1));
                if (first + member < last) factors[lane] = static_cast<Scalar>(signs[first + member]);
            }
            for (Index row = 0; const Index position : rows) {
                for (Index lane = 0; lane < buckets.size(); ++lane)
                    panel[position].lanes[lane] += factors[lane] * get_entry(row, columns[lane]);
                ++row;
            }
        }
    }

private:
    /// Part `index` of an even partition of [0, total).
    static IndexRange get_part(Index total, Index part_count, Index index) {
        const auto get_offset = [&](Index part) {
            return part * (total / part_count) + std::min(part, total % part_count);
        };
        return {get_offset(index), get_offset(index + 1)};
    }
};

}  // namespace nonet::detail
