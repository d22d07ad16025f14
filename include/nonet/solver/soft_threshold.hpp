#pragma once

#include <nonet/core/matrix.hpp>

namespace nonet {

/// sign(value) max(|value| - threshold, 0), for a non-negative threshold.
template <Real Scalar>
constexpr Scalar soft_threshold(Scalar value, Scalar threshold) {
    if (value > threshold) return value - threshold;
    if (value < -threshold) return value + threshold;
    return 0;
}

}  // namespace nonet
