#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/lasso/for_each_above.hpp>
#include <nonet/solver/lasso/samples.hpp>
#include <nonet/solver/lasso/subtract_terms.hpp>
#include <nonet/solver/lasso/working_set.hpp>

namespace nonet::detail {

/// A read-only view of contiguous values.
template <Real Scalar>
using Column = Eigen::Map<const Vector<Scalar>>;

/// Minimises b'Gb / 2 - c'b + sum_k penalty_k |b_k| + ridge |b|^2 / 2 over many predictors.
///
/// It solves on a working set, adds the predictors that most violate the optimality conditions, and repeats.
/// Each fit starts from the previous one, and must have the same c, until `clear` is called.
template <Real Scalar>
class LassoSolver {
public:
    /// Both sources must outlive the solver.
    ///
    /// @param gram      G in its first columns, or empty.
    /// @param samples   Used if `gram` is empty.
    /// @param stopping  The stopping criteria of each fit.
    LassoSolver(const Dense<Scalar>& gram, const PredictorSamples<Wide<Scalar>>& samples,
                const LassoStopping& stopping)
        : gram_(gram),
          samples_(samples),
          stopping_(stopping),
          is_member_(gram.size() > 0 ? gram.rows() : samples.norms.size()),
          working_set_(std::numeric_limits<Scalar>::epsilon(), std::ssize(is_member_)) {}

    /// The working set, which holds every non-zero coefficient.
    [[nodiscard]] const auto& members() const { return working_set_.members(); }

    /// c - Gb after a fit, for every predictor. The caller may overwrite it.
    Vector<Scalar>& gradient() { return gradient_; }

    /// Empties the working set.
    void clear() {
        for (const auto& member : members()) is_member_[member.predictor] = false;
        working_set_.clear();
    }

    /// Inserts a predictor into the working set, with an initial coefficient.
    void add(Index predictor, Wide<Scalar> coefficient = 0) {
        if (std::exchange(is_member_[predictor], true)) return;
        if (has_gram()) {
            working_set_.add(predictor, coefficient,
                             [&](Index i) { return gram_(members()[i].predictor, predictor); });
            return;
        }
        const Index last = working_set_.size();
        if (last == member_samples_.cols())
            member_samples_.conservativeResize(samples_.normalised.cols(), 2 * last + 16);
        member_samples_.col(last) = samples_.get_column(predictor);
        working_set_.add(predictor, coefficient,
                         [&](Index i) { return member_samples_.col(i).dot(member_samples_.col(last)); });
    }

    /// See `WorkingSet::extrapolate`.
    void extrapolate(double factor) { working_set_.extrapolate(factor); }

    /// Returns true if the fit converged. An infinite penalty excludes a predictor.
    bool solve(const Column<Scalar>& correlations, const Vector<Scalar>& penalties, double ridge = 0) {
        for (;;) {
            const bool converged =
                working_set_.solve(correlations.data(), penalties.data(), ridge, stopping_);
            update_gradient(correlations);
            if (!add_violators(penalties, 1)) return converged;
        }
    }

    /// Adds the predictors whose |gradient| most exceeds `fraction` of their penalty. Returns true if any
    /// does.
    bool add_violators(const Vector<Scalar>& penalties, Scalar fraction) {
        violators_.clear();
        const auto excesses = gradient_.array().abs() - fraction * penalties.array();
        const auto record_violator = [&](Index k, auto excess) {
            if (!is_member_[k]) violators_.emplace_back(excess, k);
        };
        if (gradient_error_ == 0)
            for_each_above(excesses, 0, record_violator);
        else
            for_each_above(excesses.template cast<Wide<Scalar>>() + gradient_error_ * samples_.norms.array(),
                           0, record_violator);
        const Index count = std::min(std::ssize(violators_), std::max<Index>(10, working_set_.size() / 2));
        std::partial_sort(violators_.begin(), violators_.begin() + count, violators_.end(), std::greater());
        for (Index i = 0; i < count; ++i) add(violators_[i].second);
        return count > 0;
    }

private:
    /// The type of the copy that screens predictors.
    using Narrow = ScalarOf<decltype(PredictorSamples<Wide<Scalar>>::normalised)>;

    [[nodiscard]] bool has_gram() const { return gram_.size() > 0; }

    void update_gradient(const Column<Scalar>& correlations) {
        support_.clear();
        for (Index i = 0; i < working_set_.size(); ++i)
            if (members()[i].coefficient != 0) support_.push_back(i);
        gradient_error_ = 0;
        if (has_gram() && working_set_.size() + std::ssize(support_) > correlations.size())
            compute_gradient_from_nonmembers(correlations);
        else if (has_gram() || support_.empty())
            compute_gradient_from_support(correlations);
        else
            estimate_gradient_from_samples(correlations);
    }

    /// Reads one column of G for each non-zero coefficient.
    void compute_gradient_from_support(const Column<Scalar>& correlations) {
        gradient_ = correlations;
        subtract_terms(gradient_, std::ssize(support_), [&](Index i) {
            const auto& member = members()[support_[i]];
            return static_cast<Scalar>(member.coefficient) * gram_.col(member.predictor);
        });
    }

    /// Reads one column of G for each predictor outside the working set, which has its members' gradients.
    void compute_gradient_from_nonmembers(const Column<Scalar>& correlations) {
        Vector<Scalar> coefficients = Vector<Scalar>::Zero(correlations.size());
        gradient_.resize(correlations.size());
        for (Index i = 0; i < working_set_.size(); ++i) {
            coefficients[members()[i].predictor] = static_cast<Scalar>(members()[i].coefficient);
            gradient_[members()[i].predictor] = static_cast<Scalar>(working_set_.gradient(i));
        }
        for (Index k = 0; k < gradient_.size(); ++k)
            if (!is_member_[k]) gradient_[k] = correlations[k] - gram_.col(k).dot(coefficients);
    }

    /// (Gb)_k = |Xb| |x_k| cos(x_k, Xb), with the cosines in the narrow type.
    void estimate_gradient_from_samples(const Column<Scalar>& correlations) {
        negated_fit_.setZero(member_samples_.rows());
        subtract_terms(negated_fit_, std::ssize(support_), [&](Index i) {
            return members()[support_[i]].coefficient * member_samples_.col(support_[i]);
        });
        const Wide<Scalar> fit_norm = negated_fit_.norm();
        negated_fit_.normalize();
        cosines_.setZero(correlations.size());
        subtract_terms(cosines_, negated_fit_.size(), [&](Index i) {
            return static_cast<Narrow>(negated_fit_[i]) * samples_.normalised.col(i);
        });
        gradient_.resize(correlations.size());
        for (Index k = 0, size = gradient_.size(); k < size; ++k)  // Eigen 3.4 does not vectorise the casts.
            gradient_[k] = correlations[k] - static_cast<Scalar>(fit_norm * samples_.norms[k] * cosines_[k]);
        gradient_error_ = fit_norm * samples_.max_cosine_error;
    }

    const Dense<Scalar>& gram_;
    const PredictorSamples<Wide<Scalar>>& samples_;
    LassoStopping stopping_;
    std::vector<char> is_member_;
    WorkingSet<Wide<Scalar>> working_set_;
    Vector<Scalar> gradient_;
    std::vector<Index> support_;                             ///< The members with non-zero coefficients.
    std::vector<std::pair<Wide<Scalar>, Index>> violators_;  ///< Excess and predictor.
    // Used only without a Gram matrix:
    Dense<Wide<Scalar>> member_samples_;  ///< Samples x members, exact.
    Vector<Wide<Scalar>> negated_fit_;    ///< -Xb.
    Vector<Narrow> cosines_;
    Wide<Scalar> gradient_error_ = 0;  ///< Bounds a gradient's error, per unit of its predictor's norm.
};

}  // namespace nonet::detail
