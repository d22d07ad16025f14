#pragma once

#include <algorithm>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/problem.hpp>

namespace nonet::detail {

/// A point on a search line where two coefficients become equal, or one becomes zero.
template <Real Scalar>
struct Breakpoint {
    Scalar step;            ///< Relative to the step that is optimal without breakpoints.
    Scalar slope_increase;  ///< Relative to the initial slope.
    Index index;            ///< The caller's edge or node; -1 for a point between breakpoints.
};

/// A step stops at any breakpoint within this factor of its length, so that rounding leaves no near-ties.
template <Real Scalar>
inline constexpr Scalar breakpoint_snap_factor = 1 + 1024 * proximal_ridge<Scalar>;

/// The minimiser over t >= 0 of (t - 1)^2 / 2 + sum slope_increase max(t - step, 0). It reorders
/// `breakpoints`.
template <Real Scalar>
Breakpoint<Scalar> find_line_minimum(std::vector<Breakpoint<Scalar>>& breakpoints) {
    const auto is_later = [](const Breakpoint<Scalar>& a, const Breakpoint<Scalar>& b) {
        return a.step > b.step;
    };
    std::make_heap(breakpoints.begin(), breakpoints.end(), is_later);
    Scalar minimiser = 1;
    for (auto end = breakpoints.end(); end != breakpoints.begin();
         std::pop_heap(breakpoints.begin(), end--, is_later)) {
        const Breakpoint<Scalar>& next = breakpoints.front();
        if (next.step > minimiser * breakpoint_snap_factor<Scalar>) break;
        minimiser -= next.slope_increase;
        if (minimiser <= next.step * breakpoint_snap_factor<Scalar>) return next;
    }
    return {minimiser, 0, -1};
}

}  // namespace nonet::detail
