#pragma once

#include <format>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignment/check_kernel.hpp>
#include <nonet/kernel/alignment/kernel_views.hpp>
#include <nonet/kernel/alignment/sketch.hpp>
#include <nonet/kernel/diffusion/panel.hpp>

namespace nonet::detail {

/// The row effects of factor x kernel, by node, with a mean of zero.
template <Real Scalar>
std::vector<Wide<Scalar>> compute_row_effects(const DenseView<Scalar>& kernel, Scalar factor,
                                              Centring centring) {
    const Index n = kernel.rows();
    const bool is_plain = centring == Centring::plain;
    std::vector<Wide<Scalar>> effects(n);
    Wide<Scalar> total = 0;
    for (Index node = 0; node < n; ++node) {
        for (Index row = 0; row < n; ++row)
            if (row != node || is_plain) effects[node] += factor * kernel(row, node);
        total += effects[node] /= static_cast<double>(is_plain ? n : n - 2);
    }
    for (Wide<Scalar>& effect : effects) effect -= total / static_cast<double>(n);
    return effects;
}

/// Checks one network's precomputed kernels, and gives their columns, each kernel rescaled to a magnitude
/// near 1. The matrices must outlive the result.
template <Real Scalar>
KernelSource<Scalar> make_precomputed_source(const typename KernelViews<Scalar>::Scales& views,
                                             const Sketch<Scalar>& sketch, const std::string& argument) {
    const Index n = sketch.buckets.node_count();
    const Index scale_count = std::ssize(sketch.scales);
    check_argument(std::ssize(views) == scale_count, argument, "must have {}, one per scale, got {}",
                   format_count(scale_count, "kernel"), views.size());
    // Row effects can be subtracted from the products only if all columns are there, and centred alike.
    const bool keeps_row_effects = sketch.buckets.is_exact() && sketch.centring != Centring::degree_corrected;
    std::vector<Scalar> factors;
    std::vector<std::vector<Wide<Scalar>>> effects(scale_count);
    for (Index scale = 0; scale < scale_count; ++scale) {
        const std::string element = scale_count > 1 ? std::format("{}[{}]", argument, scale) : argument;
        factors.push_back(get_rescaling_factor(check_kernel(*views[scale], sketch.centring, element)));
        check_argument(views[scale]->rows() == n, element, "must have {} nodes, got {}", n,
                       views[scale]->rows());
        if (!keeps_row_effects)
            effects[scale] = compute_row_effects(*views[scale], factors[scale], sketch.centring);
    }
    auto write_columns = [views, factors, effects](const NodeBuckets& buckets, IndexRange range,
                                                   PanelRow<Scalar>* panel) {
        for (Index scale = 0; scale < std::ssize(views); ++scale, panel += buckets.node_count()) {
            // The columns are read sequentially from memory, and the permuted writes hit the cache.
            buckets.write_sketch(
                range, buckets.positions,
                [&](Index position) { return views[scale]->col(buckets.order[position]).data(); },
                [factor = factors[scale]](Index node, const Scalar* column) { return factor * column[node]; },
                panel);
            for (Index lane = 0; lane < range.size(); ++lane) {
                const auto probe_sum = static_cast<double>(buckets.sum_signs(range.first + lane));
                for (Index node = 0; const Wide<Scalar> effect : effects[scale])
                    panel[buckets.positions[node++]].lanes[lane] -= static_cast<Scalar>(probe_sum * effect);
            }
        }
    };
    return {std::move(write_columns), make_constant_basis<Wide<Scalar>>(n), keeps_row_effects};
}

}  // namespace nonet::detail
