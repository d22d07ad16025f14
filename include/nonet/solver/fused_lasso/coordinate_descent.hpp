#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/line_search.hpp>
#include <nonet/solver/fused_lasso/reduced_problem.hpp>
#include <nonet/solver/soft_threshold.hpp>

namespace nonet::detail {

/// Exact minimisation over one group at a time. It separates newly split groups and finds most new ties at
/// low cost. It converges on a well-conditioned problem, and stops early on others.
///
/// @return  True if no group's minimal subgradient exceeds tolerance x norm.
template <Real Scalar>
bool run_coordinate_descent(ReducedProblem<Scalar>& problem, Scalar tolerance, Index max_sweeps) {
    const PairGraph<Scalar>& pairs = problem.pairs;
    Vector<Scalar>& b = problem.coefficients;
    Vector<Scalar> residual = problem.view().compute_residual(b);
    std::vector<Breakpoint<Scalar>> breakpoints;
    Scalar max_violation = std::numeric_limits<Scalar>::infinity();
    for (Index remaining_sweeps = max_sweeps; remaining_sweeps > 0; --remaining_sweeps) {
        const Scalar previous_violation = std::exchange(max_violation, 0);
        bool has_new_tie = false;
        for (Index j = 0; j < b.size(); ++j) {
            const Scalar current = b[j];
            // Calls visit(k, b_k - b_j, weight) for each penalty on b_j. For the L1 penalty, k is j and b_k
            // is 0.
            const auto for_each_penalty = [&](auto visit) {
                visit(j, -current, problem.l1_weights[j]);
                for (int arc = pairs.offsets[j]; arc < pairs.offsets[j + 1]; ++arc)
                    visit(pairs.heads[arc], b[pairs.heads[arc]] - current, pairs.weights[arc]);
            };
            Scalar violation = residual[j];
            Scalar tied_weight = 0;
            for_each_penalty([&](Index, Scalar difference, Scalar weight) {
                if (difference == 0)
                    tied_weight += weight;
                else
                    violation += std::copysign(weight, difference);
            });
            violation = soft_threshold(violation, tied_weight);
            if (std::abs(violation) <= tolerance * problem.norms[j]) continue;

            const Scalar min_curvature = proximal_ridge<Scalar> * problem.norms[j] * problem.norms[j];
            const Scalar step = violation / std::max(problem.gram(j, j), min_curvature);
            const Scalar half_step = step * breakpoint_snap_factor<Scalar> / 2;
            breakpoints.clear();
            for_each_penalty([&](Index k, Scalar difference, Scalar weight) {
                if (std::abs(difference - half_step) <= std::abs(half_step) && difference * step > 0)
                    breakpoints.push_back({difference / step, 2 * weight / std::abs(violation), k});
            });
            const Breakpoint<Scalar> minimum = find_line_minimum(breakpoints);
            b[j] = minimum.index < 0    ? current + minimum.step * step
                   : minimum.index == j ? 0
                                        : b[minimum.index];
            residual -= (b[j] - current) * problem.gram.col(j);
            max_violation = std::max(max_violation, std::abs(violation) / problem.norms[j]);
            has_new_tie = has_new_tie || minimum.index >= 0;
        }
        if (max_violation == 0) return true;
        // At this sweep's rate of convergence, after twice the remaining sweeps.
        const Scalar predicted_violation =
            max_violation *
            std::pow(max_violation / previous_violation, static_cast<Scalar>(2 * remaining_sweeps));
        if (predicted_violation > tolerance && !has_new_tie) break;
    }
    return false;
}

}  // namespace nonet::detail
