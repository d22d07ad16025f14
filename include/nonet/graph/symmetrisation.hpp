#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <nonet/core/matrix.hpp>

namespace nonet {

/// How the two directions of a pair, each a coefficient or 0, are merged into one undirected edge.
enum class Symmetrisation {
    either,   ///< OR: linked if either direction is non-zero.
    both,     ///< AND: linked if both are.
    mean,     ///< The mean of the two.
    maximum,  ///< The one of larger magnitude.
    minimum   ///< The one of smaller magnitude.
};

/// The weight of a pair's edge, or 0 if it has none. Under `either` and `both` it is the coefficient of
/// larger magnitude.
template <Real Scalar>
Scalar merge_directions(Scalar forward, Scalar backward, Symmetrisation rule) {
    if (std::abs(backward) > std::abs(forward)) std::swap(forward, backward);
    if (rule == Symmetrisation::mean) return (forward + backward) / 2;
    if (rule == Symmetrisation::minimum) return backward;
    return rule == Symmetrisation::both && backward == 0 ? 0 : forward;
}

}  // namespace nonet
