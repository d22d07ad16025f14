#pragma once

#include <nonet/core/index.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// A centred kernel counts as zero if its squared norm is at most this fraction of the uncentred one's.
inline constexpr double zero_kernel_ratio = 1e-10;

/// With column sums r and s, and no diagonal if unbiased, column v adds this to the centred product of K and
/// M: sum_u K_uv M_uv - column r_v s_v - row sum_u (r_u - mean r) (s_u - mean s).
struct CentringWeights {
    long double column;
    long double row;

    CentringWeights(Centring centring, Index node_count)
        : column(1.0L / (centring != Centring::plain ? node_count - 1 : node_count)),
          row(column / (centring != Centring::plain ? node_count - 2 : node_count)) {}
};

}  // namespace nonet::detail
