#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nonet/core/execution.hpp>
#include <nonet/core/random.hpp>

namespace nonet {

/// How a diffusion kernel is computed. The routes agree up to their tolerance.
enum class Route {
    automatic,  ///< The route with the lower estimated cost, for each network.
    sparse,     ///< A Chebyshev recurrence on a few columns at a time; holds no n x n matrix.
    dense,      ///< Products of n x n matrices.
};

/// What is removed from a kernel before it is compared with another.
enum class Centring {
    unbiased,  ///< U-centring, which ignores the diagonal: networks with unrelated degrees align at about 0.
    plain,     ///< H K H, which keeps the identity component that all diffusion kernels share.
    /// Ignores the diagonal, and regresses each column on functions of the network's degrees, so that shared
    /// hubs and shared coverage do not align. A precomputed kernel has no degrees, and is U-centred.
    degree_corrected,
};

/// The unit of the scales: gamma = scale x unit.
enum class Scaling {
    own_degree,     ///< Each network's mean weighted degree, over its nodes that have edges.
    shared_degree,  ///< The largest of those means, so that all networks have one gamma.
    absolute,       ///< 1, so that the scales are gamma.
};

/// Options of `diffusion_kernel` and `diffuse`.
struct DiffusionOptions {
    Route route = Route::automatic;  ///< How to compute the kernel.
    Execution execution = {};        ///< Threads and progress.
};

/// Which kernels are aligned, and how precisely.
struct KernelOptions {
    Centring centring = Centring::degree_corrected;  ///< What is removed from each kernel.
    Scaling scaling = Scaling::own_degree;           ///< The unit of the scales.
    std::vector<double> scales = {1, 4, 16};  ///< Positive and increasing; larger ones diffuse less far.
    Route route = Route::automatic;           ///< How to compute the kernels.
    /// The sketch's size: its number of buckets, at least 64. 0 selects it from the data; n or more is exact.
    Index columns = 0;
    /// The truncation error of a kernel's series, relative to its linear term; a sketch allows 1,000 times as
    /// much. From 1e-7 up, large sketches and dense products are in float, whose rounding averages out in an
    /// alignment.
    double tolerance = 1e-6;
};

/// Options of `align_networks` and `align_kernels`.
struct AlignmentOptions {
    KernelOptions kernels = {};           ///< Precomputed kernels use only `centring` and `columns`.
    std::vector<std::string> names = {};  ///< For messages and results; the indices by default.
    std::uint64_t seed = default_seed;    ///< Of the sketch and the node blocks.
    Execution execution = {};             ///< Threads and progress.
};

}  // namespace nonet
