#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignment/block_products.hpp>
#include <nonet/kernel/alignment/centring_weights.hpp>
#include <nonet/kernel/alignment/check_options.hpp>
#include <nonet/kernel/alignment/sketch.hpp>
#include <nonet/kernel/alignments.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// Subtracts the products of the row effects. Column c holds them times the sum of probe c.
template <Real Sum>
void subtract_row_effects(BlockProducts<Sum>& products, const NodeBuckets& buckets, Centring centring) {
    const Index n = buckets.node_count();
    const Dense<Sum> effects = products.row_sums.colwise() - products.row_sums.rowwise().mean();
    const auto row_count = static_cast<Sum>(n - buckets.get_positions(0).size());
    const Dense<Sum> effect_products =
        static_cast<Sum>(CentringWeights(centring, n).row * row_count / static_cast<Sum>(n - 1)) *
        (effects * effects.transpose());
    for (Index block = 0; block < buckets.block_count; ++block) {
        Index squares = 0;
        Index cross_products = 0;
        const auto [first, last] = buckets.get_buckets(block);
        for (Index bucket = first; bucket < last; ++bucket) {
            squares += buckets.sum_signs(bucket) * buckets.sum_signs(bucket);
            cross_products += buckets.sum_signs(bucket) * buckets.sum_signs(bucket ^ 1);
        }
        products.blocks[block] -= static_cast<Sum>(squares) * effect_products;
        if (!buckets.is_exact())
            products.deviations[block] -= static_cast<Sum>(cross_products) * effect_products;
    }
}

/// The largest standard error that the sketch adds to an alignment. To first order, a deviation X changes
/// G_jk by X_jk - G_jk (X_jj + X_kk) / 2.
template <Real Sum>
double estimate_sketch_error(const Dense<Sum>& matrix, const std::vector<Dense<Sum>>& deviations) {
    Sum max_variance = 0;
    for (Index k = 0; k < matrix.cols(); ++k) {
        for (Index j = 0; j < k; ++j) {
            Sum variance = 0;
            for (const Dense<Sum>& x : deviations) {
                const Sum change = x(j, k) - matrix(j, k) * (x(j, j) + x(k, k)) / 2;
                variance += change * change;
            }
            max_variance = std::max(max_variance, variance);
        }
    }
    return static_cast<double>(std::sqrt(max_variance));
}

/// Alignments, and the factors that normalised them.
template <Real Scalar>
struct SketchAlignments {
    Alignments<Scalar> alignments;
    std::vector<Vector<Wide<Scalar>>> inverse_norms;  ///< By scale, of the centred sketches; 0 if zero.
};

/// The alignments of kernels from any source.
template <Real Scalar>
SketchAlignments<Scalar> align_sketch(const Sketch<Scalar>& sketch, std::vector<std::string> names,
                                      const Execution& execution) {
    using Sum = Wide<Scalar>;
    const NodeBuckets& buckets = sketch.buckets;
    const Index n = buckets.node_count();
    const Index p = std::ssize(sketch.kernels);
    Alignments<Scalar> result{.nodes = n,
                              .names = std::move(names),
                              .block_of_node = std::vector<Index>(n),
                              .sampled_columns = buckets.bucket_count};
    for (Index block = 0; block < buckets.block_count; ++block)
        buckets.for_each_member(buckets.get_buckets(block), [&](Index, Index position) {
            result.block_of_node[buckets.order[position]] = block;
        });

    std::vector<bool> is_zero(p);
    for (BlockProducts<Sum>& products : compute_block_products(sketch, execution)) {
        if (std::ranges::any_of(sketch.kernels, &KernelSource<Scalar>::has_row_effects))
            subtract_row_effects(products, buckets, sketch.centring);
        Dense<Sum> matrix = Dense<Sum>::Zero(p, p);
        for (const Dense<Sum>& block : products.blocks) matrix += block;
        for (Index k = 0; k < p; ++k)
            if (sketch.kernels[k].is_zero ||
                matrix(k, k) <= zero_kernel_ratio * products.uncentred_squares[k])
                is_zero[k] = true;
        result.scales.push_back(
            {sketch.scales[result.scales.size()], std::move(matrix), std::move(products.blocks)});
        if (!buckets.is_exact()) result.deviations.push_back(std::move(products.deviations));
    }
    for (Index k = 0; k < p; ++k)
        if (is_zero[k]) result.zero_kernels.push_back(k);

    std::vector<Vector<Sum>> inverse_norms;
    for (Index scale = 0; scale < std::ssize(result.scales); ++scale) {
        Dense<Sum>& matrix = result.scales[scale].matrix;
        Vector<Sum>& factors = inverse_norms.emplace_back(p);
        for (Index k = 0; k < p; ++k) factors[k] = is_zero[k] ? 0 : 1 / std::sqrt(matrix(k, k));
        // Divides entry jk by sqrt(G_jj G_kk), and fills the upper triangle.
        const auto normalise = [&](Dense<Sum>& products, Sum factor) {
            for (Index k = 0; k < p; ++k)
                for (Index j = k; j < p; ++j)
                    products(k, j) = products(j, k) *= factor * factors[j] * factors[k];
        };
        normalise(matrix, 1);
        for (Index k = 0; k < p; ++k) matrix(k, k) = is_zero[k] ? 0 : 1;
        for (Dense<Sum>& block : result.scales[scale].blocks) normalise(block, 1);
        if (buckets.is_exact()) continue;
        // Two buckets of m nodes hold m^2 pairs of nodes, and the pairs within them number m (m - 1).
        const Sum correction = std::sqrt(1 - static_cast<Sum>(buckets.bucket_count) / static_cast<Sum>(n));
        for (Dense<Sum>& deviation : result.deviations[scale]) normalise(deviation, correction);
        result.sampling_error =
            std::max(result.sampling_error, estimate_sketch_error(matrix, result.deviations[scale]));
    }
    return {std::move(result), std::move(inverse_norms)};
}

}  // namespace nonet::detail
