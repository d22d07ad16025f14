#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/kernel/alignment/align.hpp>
#include <nonet/kernel/alignment/check_options.hpp>
#include <nonet/kernel/alignment/kernel_views.hpp>
#include <nonet/kernel/alignment/precomputed_columns.hpp>
#include <nonet/kernel/alignments.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet {
namespace detail {

template <Real Scalar>
Alignments<Scalar> align_kernel_views(const KernelViews<Scalar>& views, const AlignmentOptions& options) {
    check_argument(views.size() > 0, "kernels", "must have at least one element, got none");
    check_names(options.names, views.size(), "network");
    const Index scale_count = std::ssize(views[0]);
    check_argument(scale_count > 0, format_network_argument("kernels", 0, options),
                   "must have at least one kernel, got none");
    std::vector<double> scales(scale_count);
    std::ranges::iota(scales, 1);
    const Index n = views[0][0]->rows();
    check_memory(options.execution,
                 estimate_block_products_memory<Scalar>(views.size(), scale_count, n,
                                                        get_thread_count(options.execution)),
                 "aligning the kernels");
    Sketch<Scalar> sketch{
        .buckets = {n, get_requested_column_count(options.kernels, n), options.seed},
        .scales = std::move(scales),
        .centring = options.kernels.centring == Centring::plain ? Centring::plain : Centring::unbiased};
    for (Index k = 0; k < views.size(); ++k)
        sketch.kernels.push_back(
            make_precomputed_source(views[k], sketch, format_network_argument("kernels", k, options)));
    return align_sketch(sketch, resolve_network_names(options, views.size()), options.execution).alignments;
}

}  // namespace detail

/// The alignments of precomputed kernels, with their node blocks.
///
/// @param kernels  Any range of p matrices, or of p ranges with one matrix per scale. Each is n x n,
///                 symmetric and finite, and of any magnitude.
/// @param options  The centring (U-centring unless it is plain), names, seed and threads.
/// @throws Error   If a kernel breaks these conditions.
template <KernelList Kernels>
Alignments<KernelScalarOf<Kernels>> align_kernels(Kernels&& kernels, const AlignmentOptions& options = {}) {
    return detail::align_kernel_views(detail::KernelViews<KernelScalarOf<Kernels>>(kernels), options);
}

}  // namespace nonet
