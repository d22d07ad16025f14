#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/lasso/cholesky.hpp>
#include <nonet/solver/lasso/subtract_terms.hpp>
#include <nonet/solver/soft_threshold.hpp>

namespace nonet::detail {

/// The stopping criteria of a lasso fit.
struct LassoStopping {
    double tolerance = 1e-9;   ///< On |change of b_k| sqrt(G_kk), for a step on one coordinate.
    Index max_sweeps = 10000;  ///< For one working set.
};

/// The elastic net on a few predictors: minimises b'Gb / 2 - c'b + sum_k penalty_k |b_k| + ridge |b|^2 / 2.
///
/// Sweeps of coordinate descent find the support. Once they have cost as much as a factorisation would,
/// Newton steps complete the fit, so correlated predictors do not slow convergence.
template <Real Scalar>
class WorkingSet {
public:
    struct Member {
        Index predictor = 0;
        Scalar coefficient = 0;
        Scalar penalty = 0;
        Scalar previous_coefficient = 0;  ///< At the previous step of a path.
        bool is_factorised = false;
    };

    /// @param gram_epsilon  The relative error of the Gram entries that `add` will be given.
    /// @param max_size      The number of predictors.
    WorkingSet(Scalar gram_epsilon, Index max_size)
        : max_size_(max_size), min_pivot_ratio_(std::max(10 * gram_epsilon, Scalar{1e-12})) {}

    [[nodiscard]] Index size() const { return std::ssize(members_); }
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }

    /// A member's entry of c - Gb, after a fit.
    [[nodiscard]] Scalar gradient(Index member) const { return gradient_[member]; }

    void clear() {
        members_.clear();
        gradient_size_ = 0;
        previous_gradient_.clear();
        is_on_path_ = false;
        support_.clear();
        cholesky_.clear();
    }

    /// Inserts a predictor with an initial coefficient.
    ///
    /// @param get_gram_entry  The index of a member, the new one included -> its Gram entry with the new one.
    template <std::invocable<Index> GetGramEntry>
    void add(Index predictor, Scalar coefficient, GetGramEntry get_gram_entry) {
        const Index last = size();
        if (last == gram_.rows()) {
            const Index capacity = 3 * last + 48 > max_size_ ? max_size_ : last * 3 / 2 + 24;
            gram_.conservativeResize(capacity, capacity);
            gradient_.conservativeResize(capacity);
            step_.resize(capacity);
        }
        members_.push_back({predictor, coefficient});
        for (Index i = 0; i <= last; ++i) gram_(last, i) = gram_(i, last) = get_gram_entry(i);
    }

    /// Between the fits of a path: b += factor (b - previous b), and a coefficient that changes sign becomes
    /// 0. The gradient is linear in b, so it is extrapolated likewise.
    void extrapolate(Scalar factor) {
        auto change = step_.head(gradient_size_);
        for (Index i = 0; i < gradient_size_; ++i)
            change[i] = members_[i].coefficient - members_[i].previous_coefficient;
        for (Index i = std::ssize(previous_gradient_); i < gradient_size_; ++i)
            previous_gradient_.push_back(gradient_[i] + gram_.col(i).head(gradient_size_).dot(change));
        for (Index i = 0; i < gradient_size_; ++i) {
            members_[i].previous_coefficient = members_[i].coefficient;
            members_[i].coefficient += factor * change[i];
            const Scalar current = gradient_[i];
            gradient_[i] += factor * (current - std::exchange(previous_gradient_[i], current));
        }
        for (Index i = 0; i < gradient_size_; ++i)
            if (members_[i].coefficient * members_[i].previous_coefficient <= 0) set_coefficient(i, 0);
        is_on_path_ = true;
    }

    /// Solves from the current coefficients. Returns true if the fit converged.
    ///
    /// @param correlations, penalties  Indexed by predictor. The correlations may change only after `clear`.
    template <Real Stored>
    bool solve(const Stored* correlations, const Stored* penalties, Scalar ridge,
               const LassoStopping& stopping) {
        for (Member& member : members_) member.penalty = penalties[member.predictor];
        auto coefficients = step_.head(gradient_size_);
        for (Index i = 0; i < gradient_size_; ++i) coefficients[i] = members_[i].coefficient;
        for (Index i = gradient_size_; i < size(); ++i)
            gradient_[i] =
                correlations[members_[i].predictor] - gram_.col(i).head(gradient_size_).dot(coefficients);
        for (; gradient_size_ < size(); ++gradient_size_)
            update_gradient(gradient_size_, members_[gradient_size_].coefficient);
        ridge_ = ridge;
        return run_iterations(stopping);
    }

private:
    /// A member in the Cholesky factor, with its state during Newton steps.
    struct SupportEntry {
        Index member = 0;
        Scalar coefficient = 0;
        Scalar residual = 0;   ///< The negative partial derivative of the objective.
        Scalar curvature = 0;  ///< G_kk + ridge.
    };

    enum class Sweep { all_members, zeros_only };

    static constexpr Index updates_per_sweep = 6;  ///< Row updates of the factor that cost about one sweep.
    static constexpr Index max_refinements = 20;   ///< Of a Newton step, between two sweeps.
    static constexpr Index append_batch_size = 8;  ///< Rows appended to the factor in one pass over it.

    static bool needs_factor_update(const Member& member) {
        return member.is_factorised != (member.coefficient != 0);
    }

    bool run_iterations(const LassoStopping& stopping) {
        // Each sweep adds to a budget of factor updates. On a path, later fits reuse the factor, so it adds
        // more.
        const Index increment = is_on_path_ ? 4 * updates_per_sweep : updates_per_sweep;
        const Index initial_budget = is_on_path_ ? increment : 0;
        const Scalar squared_tolerance = stopping.tolerance * stopping.tolerance;
        if (is_on_path_) run_sweep(squared_tolerance, Sweep::zeros_only);
        for (Index sweep = 0, budget = initial_budget; sweep < stopping.max_sweeps;
             ++sweep, budget += increment) {
            discard_stale_factor();
            if (budget >= std::ranges::count_if(members_, needs_factor_update)) {
                budget = initial_budget;
                update_factor();
                run_newton_steps(stopping.tolerance);
                if (run_sweep(squared_tolerance, Sweep::zeros_only)) continue;
            }
            if (!run_sweep(squared_tolerance, Sweep::all_members)) return true;
        }
        return false;
    }

    /// Accounts for b_i += change.
    void update_gradient(Index i, Scalar change) {
        if (change != 0) gradient_.head(size()) -= change * gram_.col(i).head(size());
    }

    void set_coefficient(Index i, Scalar coefficient) {
        update_gradient(i, coefficient - members_[i].coefficient);
        members_[i].coefficient = coefficient;
    }

    /// Applies the coordinate steps that exceed the tolerance or end at zero. Returns true if there were any.
    bool run_sweep(Scalar squared_tolerance, Sweep sweep) {
        bool has_changed = false;
        for (Index i = 0; i < size(); ++i) {
            const Scalar current = members_[i].coefficient;
            if (sweep == Sweep::zeros_only && current != 0) continue;
            const Scalar thresholded =
                soft_threshold(gradient_[i] + gram_(i, i) * current, members_[i].penalty);
            if (thresholded == 0 && current == 0) continue;
            const Scalar next = thresholded == 0 ? 0 : thresholded / (gram_(i, i) + ridge_);
            if (next != 0 && (next - current) * (next - current) * gram_(i, i) <= squared_tolerance) continue;
            set_coefficient(i, next);
            has_changed = true;
        }
        return has_changed;
    }

    /// A factor with a larger ridge, or a slightly smaller one, still gives descent directions. It is kept
    /// until their iterative refinement has cost about as much as a new factor.
    void discard_stale_factor() {
        const bool is_inefficient =
            ridge_ < factor_ridge_ * 4 / 5 && 8 * refinement_count_ >= std::ssize(support_);
        if (!is_inefficient && ridge_ <= factor_ridge_ * 6 / 5) return;
        factor_ridge_ = is_on_path_ ? ridge_ * 7 / 8 : ridge_;
        refinement_count_ = 0;
        for (Member& member : members_) member.is_factorised = false;
        support_.clear();
        cholesky_.clear();
    }

    void remove_from_support(Index position) {
        members_[support_[position].member].is_factorised = false;
        support_.erase(support_.begin() + position);
        cholesky_.remove(position);
    }

    /// Makes the factor's rows the members with non-zero coefficients.
    void update_factor() {
        for (Index position = std::ssize(support_) - 1; position >= 0; --position)
            if (members_[support_[position].member].coefficient == 0) remove_from_support(position);
        for (Index next = 0; next < size();) {
            const Index old_count = std::ssize(support_);
            for (; next < size() && std::ssize(support_) < old_count + append_batch_size; ++next) {
                if (!needs_factor_update(members_[next])) continue;
                support_.push_back({next});
                members_[next].is_factorised = true;
            }
            const Index count = std::ssize(support_);
            if (count == old_count) return;
            if (new_columns_.rows() < count) new_columns_.resize(gram_.rows(), append_batch_size);
            cholesky_.reserve(count, gram_.rows());
            for (Index column = old_count; column < count; ++column)
                for (Index row = 0; row <= column; ++row)
                    new_columns_(row, column - old_count) =
                        gram_(support_[row].member, support_[column].member);
            cholesky_.append(new_columns_.leftCols(count - old_count), factor_ridge_, min_pivot_ratio_);
        }
    }

    /// Minimises with the current signs fixed. A coefficient that reaches zero leaves the support.
    void run_newton_steps(Scalar tolerance) {
        for (SupportEntry& entry : support_) {
            const Member& member = members_[entry.member];
            entry.coefficient = member.coefficient;
            entry.curvature = gram_(entry.member, entry.member) + ridge_;
            entry.residual = gradient_[entry.member] - ridge_ * entry.coefficient -
                             std::copysign(member.penalty, entry.coefficient);
        }
        for (const Index refinement_limit = refinement_count_ + max_refinements; !support_.empty();) {
            const Index count = std::ssize(support_);
            for (Index position = 0; position < count; ++position)
                step_[position] = support_[position].residual;
            cholesky_.solve(step_.head(count));
            Scalar step_length = 1;
            Index blocking = count;  // The first coefficient to reach zero, if any does.
            for (Index position = 0; position < count; ++position) {
                const Scalar coefficient = support_[position].coefficient;
                if (coefficient * (coefficient + step_length * step_[position]) > 0) continue;
                step_length = coefficient == 0 ? 0 : -coefficient / step_[position];
                blocking = position;
            }
            // The factor's excess ridge shortens the step, which leaves a residual.
            const Scalar excess_ridge = factor_ridge_ - ridge_;
            bool converged = true;
            for (Index position = 0; position < count; ++position) {
                SupportEntry& entry = support_[position];
                entry.coefficient += step_length * step_[position];
                entry.residual =
                    (1 - step_length) * entry.residual + step_length * excess_ridge * step_[position];
                converged &= entry.residual * entry.residual <= tolerance * tolerance * entry.curvature;
            }
            if (blocking < count) {
                set_coefficient(support_[blocking].member, 0);
                remove_from_support(blocking);
            } else if (converged || ++refinement_count_ == refinement_limit) {
                break;
            }
        }
        auto gradient = gradient_.head(size());
        subtract_terms(gradient, std::ssize(support_), [&](Index position) {
            const SupportEntry& entry = support_[position];
            const Scalar previous = std::exchange(members_[entry.member].coefficient, entry.coefficient);
            return (entry.coefficient - previous) * gram_.col(entry.member).head(size());
        });
    }

    Index max_size_;
    Scalar min_pivot_ratio_;
    Scalar ridge_ = 0;
    bool is_on_path_ = false;  ///< True once `extrapolate` has been called.

    std::vector<Member> members_;
    Dense<Scalar> gram_;                     ///< G on the members, in the top left corner.
    Vector<Scalar> gradient_;                ///< c - Gb.
    Index gradient_size_ = 0;                ///< The leading members that `gradient_` accounts for.
    std::vector<Scalar> previous_gradient_;  ///< Of the leading members, at their previous coefficients.

    std::vector<SupportEntry> support_;
    UpdatableCholesky<Scalar> cholesky_;  ///< Of G + factor_ridge_ I on the support.
    Scalar factor_ridge_ = 0;
    Index refinement_count_ = 0;  ///< Since the factor was last discarded.

    // Scratch storage.
    Vector<Scalar> step_;
    Dense<Scalar> new_columns_;
};

}  // namespace nonet::detail
