#pragma once

#include <concepts>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/diffusion/diffusion.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet {

/// Heat diffusion on a network: K = exp(-L / gamma), with L the weighted Laplacian.
///
/// @param adjacency  n x n, symmetric, non-negative; the diagonal is ignored.
/// @param gamma      Positive; larger values diffuse less far.
/// @param options    Route and threads.
/// @return           n x n, symmetric, rows summing to one.
/// @throws Error     If an argument breaks these conditions.
template <Matrix Adjacency>
Dense<ScalarOf<Adjacency>> diffusion_kernel(const Adjacency& adjacency, ScalarOf<Adjacency> gamma,
                                            const DiffusionOptions& options = {}) {
    return detail::Diffusion<ScalarOf<Adjacency>>({adjacency, "adjacency"}, gamma, options)
        .apply_kernel(nullptr);
}

/// exp(-L / gamma) times a block of vectors. On a sparse network the kernel is never formed.
///
/// @param adjacency  n x n, as for `diffusion_kernel`.
/// @param gamma      Positive.
/// @param vectors    n x k, finite.
/// @param options    Route and threads.
/// @return           n x k.
/// @throws Error     If an argument breaks these conditions.
template <Matrix Adjacency, Matrix Vectors>
    requires std::same_as<ScalarOf<Adjacency>, ScalarOf<Vectors>>
Dense<ScalarOf<Adjacency>> diffuse(const Adjacency& adjacency, ScalarOf<Adjacency> gamma,
                                   const Vectors& vectors, const DiffusionOptions& options = {}) {
    using Scalar = ScalarOf<Adjacency>;
    const Dense<Scalar>& block = vectors;
    detail::check_argument(block.rows() == adjacency.rows(), "vectors",
                           "must have {} rows, one per node, got {}", adjacency.rows(), block.rows());
    detail::check_finite(block, "vectors");
    return detail::Diffusion<Scalar>({adjacency, "adjacency"}, gamma, options).apply_kernel(&block);
}

}  // namespace nonet
