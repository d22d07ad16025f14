#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/kernel/alignment/centred_panels.hpp>
#include <nonet/kernel/alignment/panel_products.hpp>
#include <nonet/kernel/alignment/sketch.hpp>
#include <nonet/kernel/diffusion/panel.hpp>

namespace nonet::detail {

/// The sufficient statistics of p sketches at one scale, for consecutive buckets. The matrices of a block
/// are p x p, and only their lower triangles are set.
template <Real Sum>
struct BlockProducts {
    std::vector<Dense<Sum>> blocks;  ///< The sum of y_c' z_c over a block's buckets c, for sketches y and z.
    /// The sum of y_c' z_d + y_d' z_c over a block's pairs of buckets; empty if the sketch is exact. It is
    /// what merging the pairs would add, and so has the variance of the sketch's own error.
    std::vector<Dense<Sum>> deviations;
    Dense<Sum> row_sums;  ///< p x nodes, up to a constant per kernel; zero for a kernel without row effects.
    Vector<Sum> uncentred_squares;
};

/// The peak bytes of `compute_block_products`.
template <Real Scalar>
double estimate_block_products_memory(Index kernel_count, Index scale_count, Index node_count,
                                      int thread_count) {
    const auto p = static_cast<double>(kernel_count);
    const auto n = static_cast<double>(node_count);
    return static_cast<double>(scale_count) * p *
           (thread_count * n * sizeof(PanelRow<Scalar>) +
            (p * static_cast<double>(2 * NodeBuckets::max_block_count + panel_width * thread_count) + 2 * n) *
                sizeof(Wide<Scalar>));
}

/// The blocks that intersect a range of buckets.
inline IndexRange find_blocks(const NodeBuckets& buckets, IndexRange range) {
    IndexRange blocks{0, buckets.block_count};
    while (buckets.get_buckets(blocks.first).last <= range.first) ++blocks.first;
    while (buckets.get_buckets(blocks.last - 1).first >= range.last) --blocks.last;
    return blocks;
}

/// Zeros for each scale, for the blocks and the nodes of a range of buckets.
template <Real Scalar>
std::vector<BlockProducts<Wide<Scalar>>> allocate_block_products(const Sketch<Scalar>& sketch,
                                                                 IndexRange range) {
    const NodeBuckets& buckets = sketch.buckets;
    const Index p = std::ssize(sketch.kernels);
    std::vector<BlockProducts<Wide<Scalar>>> products(sketch.scales.size());
    for (auto& [blocks, deviations, row_sums, uncentred_squares] : products) {
        blocks.resize(find_blocks(buckets, range).size());
        for (auto& block : blocks) block.setZero(p, p);
        if (!buckets.is_exact()) deviations = blocks;
        row_sums.setZero(
            p, buckets.get_positions(range.last - 1).last - buckets.get_positions(range.first).first);
        uncentred_squares.setZero(p);
    }
    return products;
}

/// Adds the products in a range of lanes to a block, and to its deviation unless that is null.
template <Real Scalar>
void add_lane_products(const PanelProducts<Scalar>& products, IndexRange lanes, Dense<Wide<Scalar>>& block,
                       Dense<Wide<Scalar>>* deviation) {
    for (Index j = 0; j < block.cols(); ++j) {
        for (Index i = j; i < block.rows(); ++i) {
            const auto& values = products.get_lanes(i, j);
            if (!deviation) {
                for (Index lane = lanes.first; lane < lanes.last; ++lane) block(i, j) += values[lane];
                continue;
            }
            for (Index lane = lanes.first; lane < lanes.last; lane += 2) {
                block(i, j) += (values[lane] + values[lane + 1]) / 2;
                (*deviation)(i, j) += (values[lane] - values[lane + 1]) / 2;
            }
        }
    }
}

/// One task: the products of a range of buckets, for each scale.
template <Real Scalar>
std::vector<BlockProducts<Wide<Scalar>>> compute_range_products(const Sketch<Scalar>& sketch,
                                                                IndexRange task_range) {
    const NodeBuckets& buckets = sketch.buckets;
    const Index p = std::ssize(sketch.kernels);
    const Index first_block = find_blocks(buckets, task_range).first;
    const Index first_position = buckets.get_positions(task_range.first).first;
    auto results = allocate_block_products(sketch, task_range);
    CentredPanels<Scalar> panels(sketch);
    PanelProducts<Scalar> products(sketch);
    for (Index chunk = 0; chunk < ceil_div(task_range.size(), panel_width); ++chunk) {
        const IndexRange range = task_range.get_chunk(chunk, panel_width);
        const IndexRange blocks = find_blocks(buckets, range);
        panels.select_buckets(range);
        for (Index k = 0; k < p; ++k) panels.compute_kernel(k);
        for (Index scale = 0; auto& result : results) {
            for (Index k = 0; k < p; ++k) {
                const auto& fit = panels.get_fit(k, scale);
                result.uncentred_squares[k] += fit.squares.sum();
                if (!sketch.kernels[k].has_row_effects) continue;
                // In a sketch these are diffusion kernels, whose off-diagonal row sums are 1 - K_vv.
                buckets.for_each_member(range, [&](Index lane, Index position) {
                    result.row_sums(k, position - first_position) =
                        buckets.is_exact()
                            ? fit.sums[lane]
                            : -buckets.signs[position] * panels.get_uncentred_entry(k, scale, position, lane);
                });
            }
            products.compute_products(panels, scale++);
            for (Index block = blocks.first; block < blocks.last; ++block) {
                const auto [first, last] = buckets.get_buckets(block);
                add_lane_products(
                    products,
                    {std::max(first, range.first) - range.first, std::min(last, range.last) - range.first},
                    result.blocks[block - first_block],
                    buckets.is_exact() ? nullptr : &result.deviations[block - first_block]);
            }
        }
    }
    return results;
}

/// For each scale, the products of all buckets. Only a few panels are in memory at a time.
template <Real Scalar>
std::vector<BlockProducts<Wide<Scalar>>> compute_block_products(const Sketch<Scalar>& sketch,
                                                                const Execution& execution) {
    const NodeBuckets& buckets = sketch.buckets;
    const IndexRange all{0, buckets.bucket_count};
    const Index task_size = buckets.is_exact() ? 2 * panel_width : panel_width;
    auto totals = allocate_block_products(sketch, all);
    parallel_for(
        execution, "aligning kernels", ceil_div(all.size(), task_size),
        [&](Index task) { return compute_range_products(sketch, all.get_chunk(task, task_size)); },
        [&](Index task, const std::vector<BlockProducts<Wide<Scalar>>>& results) {
            const IndexRange range = all.get_chunk(task, task_size);
            const Index first_block = find_blocks(buckets, range).first;
            for (Index scale = 0; const auto& [blocks, deviations, row_sums, uncentred_squares] : results) {
                auto& total = totals[scale++];
                for (Index index = 0; index < std::ssize(blocks); ++index) {
                    total.blocks[first_block + index] += blocks[index];
                    if (!deviations.empty()) total.deviations[first_block + index] += deviations[index];
                }
                total.row_sums.middleCols(buckets.get_positions(range.first).first, row_sums.cols()) =
                    row_sums;
                total.uncentred_squares += uncentred_squares;
            }
        });
    return totals;
}

}  // namespace nonet::detail
