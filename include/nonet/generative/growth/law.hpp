#pragma once

namespace nonet::generative {

/// How a quantity enters the weight of a pair.
enum class Law {
    power,       ///< (k + epsilon)^gamma, or (d / mean d)^-eta, where the unit of distance does not matter.
    exponential  ///< exp(gamma k), or exp(-eta d), where eta is per unit of distance.
};

/// Gives pairs with k = 0 a positive, finite weight under the power law.
inline constexpr double epsilon = 1e-5;

}  // namespace nonet::generative
