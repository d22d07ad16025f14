#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <Eigen/Cholesky>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/coordinate_descent.hpp>
#include <nonet/solver/fused_lasso/grouping.hpp>
#include <nonet/solver/fused_lasso/line_search.hpp>
#include <nonet/solver/fused_lasso/reduced_problem.hpp>

namespace nonet::detail {

/// Newton steps with an exact line search, from one factorisation G = LL'.
///
/// In the coordinates L'b the Hessian is the identity. So when a step ends in a new tie, later steps
/// preserve it by an orthogonal projection, at the cost of a triangular solve instead of a new factorisation.
/// One more node, the last, is fixed at zero and turns the L1 penalties into edges.
template <Real Scalar>
class FusedNewton {
public:
    explicit FusedNewton(const ReducedProblem<Scalar>& problem)
        : size_(problem.coefficients.size()),
          edges_(problem.edges),
          representatives_(size_ + 1),
          coefficients_(Vector<Scalar>::Zero(size_ + 1)),
          initial_residual_(problem.view().compute_residual(problem.coefficients)),
          displacement_(Vector<Scalar>::Zero(size_)) {
        coefficients_.head(size_) = problem.coefficients;
        edges_.reserve(edges_.size() + size_);
        for (Index j = 0; j < size_; ++j)
            if (problem.l1_weights[j] > 0) edges_.push_back({j, size_, problem.l1_weights[j]});
        std::ranges::iota(representatives_, 0);
        for (Scalar ridge = proximal_ridge<Scalar>;; ridge *= 100) {
            check_argument(ridge < Scalar{0.01F}, "gram",
                           "must be positive semi-definite, got a matrix with a negative eigenvalue");
            factor_ = problem.gram;
            factor_.diagonal() += ridge * problem.norms.cwiseAbs2();
            if (Eigen::LLT<Eigen::Ref<Dense<Scalar>>>(factor_).info() == Eigen::Success) break;
        }
    }

    /// Steps towards the minimum. Returns false once there are so many ties that a restart on the merged
    /// groups is faster.
    bool run_steps() {
        constexpr Index max_steps_without_tie = 32;
        for (Index step = 0; step < std::ssize(constraints_) + max_steps_without_tie; ++step) {
            if (std::ssize(constraints_) > 16 + size_ / 4) return false;
            if (!run_step()) break;
        }
        return true;
    }

    [[nodiscard]] Vector<Scalar> coefficients() const { return coefficients_.head(size_); }

private:
    /// Returns true if the search line had a breakpoint.
    bool run_step() {
        Vector<Scalar> penalty_descent = Vector<Scalar>::Zero(size_ + 1);  // Minus the penalties' gradient.
        for (const auto& [j, k, weight] : edges_) {
            if (representatives_[j] == representatives_[k]) continue;
            if (coefficients_[j] == coefficients_[k]) {
                add_tie(j, k);
                continue;
            }
            const Scalar signed_weight = std::copysign(weight, coefficients_[k] - coefficients_[j]);
            penalty_descent[j] += signed_weight;
            penalty_descent[k] -= signed_weight;
        }
        Vector<Scalar> whitened_direction =
            substitute_forward(initial_residual_ + penalty_descent.head(size_)) - displacement_;
        project_onto_ties(whitened_direction);
        const Scalar slope = whitened_direction.squaredNorm();
        if (!(slope > 0)) return false;
        const Vector<Scalar> direction = substitute_backward(whitened_direction);

        breakpoints_.clear();
        for (Index edge = 0; edge < std::ssize(edges_); ++edge) {
            const auto& [j, k, weight] = edges_[edge];
            const Scalar difference = coefficients_[k] - coefficients_[j];
            const Scalar rate = direction[representatives_[j]] - direction[representatives_[k]];
            if (std::abs(difference) <= breakpoint_snap_factor<Scalar> * std::abs(rate) &&
                difference * rate > 0)
                breakpoints_.push_back({difference / rate, 2 * weight * std::abs(rate) / slope, edge});
        }
        const Breakpoint<Scalar> minimum = find_line_minimum(breakpoints_);
        displacement_ += minimum.step * whitened_direction;
        coefficients_ += minimum.step * direction;
        if (minimum.index >= 0) add_tie(edges_[minimum.index].source, edges_[minimum.index].target);
        for (Index j = 0; j < size_; ++j) coefficients_[j] = coefficients_[representatives_[j]];
        return !breakpoints_.empty();
    }

    /// Adds the constraint b_j = b_k.
    void add_tie(Index j, Index k) {
        const Index low = std::min(representatives_[j], representatives_[k]);
        const Index high = std::max(representatives_[j], representatives_[k]);
        std::ranges::replace(representatives_, low, high);
        Vector<Scalar> normal = Vector<Scalar>::Zero(size_);
        normal[low] = 1;
        if (high < size_) normal[high] = -1;
        normal = substitute_forward(std::move(normal), low);
        project_onto_ties(normal);
        normal.normalize();
        constraints_.push_back(std::move(normal));
    }

    /// Gram-Schmidt with reorthogonalisation: a singular factor would amplify the first pass's rounding
    /// error.
    void project_onto_ties(Vector<Scalar>& v) const {
        for (int pass = 0; pass < 2; ++pass)
            for (const Vector<Scalar>& normal : constraints_) v -= normal.dot(v) * normal;
    }

    /// L^-1 v, for a vector that is zero before index `first`.
    [[nodiscard]] Vector<Scalar> substitute_forward(Vector<Scalar> v, Index first = 0) const {
        const Index count = size_ - first;
        factor_.bottomRightCorner(count, count)
            .template triangularView<Eigen::Lower>()
            .solveInPlace(v.tail(count));
        return v;
    }

    /// L'^-1 v, followed by the zero of the last node.
    [[nodiscard]] Vector<Scalar> substitute_backward(const Vector<Scalar>& v) const {
        Vector<Scalar> result = Vector<Scalar>::Zero(size_ + 1);
        result.head(size_) = v;
        factor_.template triangularView<Eigen::Lower>().transpose().solveInPlace(result.head(size_));
        return result;
    }

    Index size_;
    std::vector<Edge<Scalar>> edges_;
    std::vector<Index> representatives_;  ///< The highest node that each node is tied to.
    Vector<Scalar> coefficients_;
    Vector<Scalar> initial_residual_;          ///< c - Gb at the initial b.
    Vector<Scalar> displacement_;              ///< L'(b - initial b).
    Dense<Scalar> factor_;                     ///< L.
    std::vector<Vector<Scalar>> constraints_;  ///< An orthonormal basis of the ties' normals, in L'b.
    std::vector<Breakpoint<Scalar>> breakpoints_;
};

/// Minimises over the groups, which may merge but not split: by coordinate descent, then by Newton steps.
template <Real Scalar>
void minimise_reduced_problem(ReducedProblem<Scalar>& problem, Scalar tolerance) {
    bool is_done = run_coordinate_descent(problem, tolerance, 2 + problem.coefficients.size() / 16);
    const auto run_newton = [&](ReducedProblem<Scalar>& untied) {
        FusedNewton<Scalar> newton(untied);
        is_done = newton.run_steps();
        untied.coefficients = newton.coefficients();
    };
    while (!is_done) {
        const FusedGroups groups = find_fused_groups(problem.pairs, problem.coefficients);
        if (groups.count() == 0) return;
        if (groups.count() == problem.coefficients.size()) {
            run_newton(problem);
        } else {
            ReducedProblem<Scalar> merged(problem.view(), groups, problem.coefficients);
            run_newton(merged);
            merged.scatter_coefficients(groups, problem.coefficients);
        }
    }
}

}  // namespace nonet::detail
