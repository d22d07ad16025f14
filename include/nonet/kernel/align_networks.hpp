#pragma once

#include <concepts>
#include <optional>
#include <vector>

#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/kernel/align_kernels.hpp>
#include <nonet/kernel/alignment/check_options.hpp>
#include <nonet/kernel/alignment/sketcher.hpp>
#include <nonet/kernel/alignments.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet {
namespace detail {

/// Type-erased views of the matrices from `index_list`, which must outlive them.
template <MatrixList Matrices>
std::vector<Network<ListScalarOf<Matrices>>> view_networks(const Matrices& matrices,
                                                           const AlignmentOptions& options) {
    std::vector<Network<ListScalarOf<Matrices>>> views;
    for (Index k = 0; k < std::ssize(matrices); ++k)
        views.emplace_back(matrices[k], format_network_argument("networks", k, options));
    return views;
}

/// Enlarges the sketch until it adds a standard error of at most 0.005 to any alignment.
template <Real Scalar>
Alignments<Scalar> align_diffusions(const std::vector<Network<Scalar>>& networks,
                                    const KernelViews<Scalar>& precomputed, const AlignmentOptions& options) {
    constexpr double max_error = 0.005;
    KernelSketcher<Scalar> sketcher(networks, precomputed, options);
    Index size = sketcher.select_first_size();
    for (int round = 0;; ++round) {
        std::optional<Index> next_size = sketcher.select_next_size(size);
        Alignments<Scalar> alignments =
            sketcher.align(size, slice_round_progress(options.execution, round, !next_size));
        if (!next_size) return alignments;
        if (alignments.sampling_error <= max_error) {
            finish_round_progress(options.execution);
            return alignments;
        }
        // The variance is inversely proportional to the size.
        const double error_ratio = alignments.sampling_error / max_error;
        const double required_size = static_cast<double>(size) * error_ratio * error_ratio;
        for (; next_size && static_cast<double>(size) < required_size;
             next_size = sketcher.select_next_size(size))
            size = *next_size;
    }
}

NONET_PRECOMPILE_METHOD(Alignments<float> align_diffusions<float>(const std::vector<Network<float>>&,
                                                                  const KernelViews<float>&,
                                                                  const AlignmentOptions&))
NONET_PRECOMPILE_METHOD(Alignments<double> align_diffusions<double>(const std::vector<Network<double>>&,
                                                                    const KernelViews<double>&,
                                                                    const AlignmentOptions&))

}  // namespace detail

/// The alignments of networks' diffusion kernels and of additional, precomputed kernels.
///
/// @param networks  As for the overload without `kernels`.
/// @param kernels   For each additional network, a range with one n x n kernel per scale. These networks come
///                  last in the result.
/// @param options   Scales, centring, route, names, seed and threads.
template <MatrixList Networks, KernelList Kernels>
    requires std::same_as<ListScalarOf<Networks>, KernelScalarOf<Kernels>>
Alignments<ListScalarOf<Networks>> align_networks(Networks&& networks, Kernels&& kernels,
                                                  const AlignmentOptions& options) {
    using Scalar = ListScalarOf<Networks>;
    const auto matrices = detail::index_list(networks);
    const detail::KernelViews<Scalar> precomputed(kernels);
    return detail::align_diffusions(detail::view_networks(matrices, options), precomputed, options);
}

/// The alignment of every pair of networks' diffusion kernels, at several scales and by blocks of nodes.
///
/// @param networks  Any range of p matrices, each n x n with n >= 4, symmetric and non-negative;
///                  diagonals are ignored.
/// @param options   Scales, centring, route, names, seed and threads.
/// @throws Error    If a network breaks these conditions, or the job cannot fit in memory.
template <MatrixList Networks>
Alignments<ListScalarOf<Networks>> align_networks(Networks&& networks, const AlignmentOptions& options = {}) {
    return align_networks(networks, std::vector<Dense<ListScalarOf<Networks>>>{}, options);
}

}  // namespace nonet
