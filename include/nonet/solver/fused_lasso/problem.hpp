#pragma once

#include <limits>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/pair_graph.hpp>

namespace nonet::detail {

/// The ridge, relative to the diagonal, that makes a singular Gram matrix factorisable. It penalises the
/// distance from the current point, not from zero, so it does not bias the solution.
template <Real Scalar>
inline constexpr Scalar proximal_ridge = 4096 * std::numeric_limits<Scalar>::epsilon();

/// A view of half the objective: b'Gb / 2 - c'b + fusion_penalty sum w |b_j - b_k| + sum l1_weight_j |b_j|.
template <Real Scalar>
struct FusedProblem {
    const Dense<Scalar>& gram;           ///< G.
    const Vector<Scalar>& correlations;  ///< c.
    const PairGraph<Scalar>& pairs;      ///< w.
    Scalar fusion_penalty;
    const Vector<Scalar>& l1_weights;
    const Vector<Scalar>& norms;  ///< Positive, and at least sqrt(G_jj).

    /// c - Gb.
    [[nodiscard]] Vector<Scalar> compute_residual(const Vector<Scalar>& b) const {
        Vector<Scalar> residual = correlations;
        for (Index j = 0; j < b.size(); ++j)
            if (b[j] != 0) residual -= b[j] * gram.col(j);
        return residual;
    }
};

}  // namespace nonet::detail
