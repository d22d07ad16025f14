// Standard errors of a grouped regression by a jackknife over blocks of nodes, and backward elimination.
#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/gospel/group_fit.hpp>
#include <nonet/gospel/invert_symmetric.hpp>
#include <nonet/stats/distributions.hpp>

namespace nonet::gospel::detail {

/// The grouped regression on G, and on each of the B replicates G - 2 G_b. The factor is 2 because deleting
/// a node deletes a row and a column of every kernel.
template <Real Scalar>
class Jackknife {
public:
    /// @param is_updatable  Solve by explicit inverses, for `remove_group`, unless one is ill-conditioned.
    Jackknife(const Dense<Scalar>& alignments, const std::vector<Dense<Scalar>>& blocks, Index response,
              const Groups& groups, bool is_updatable)
        : group_count_(std::ssize(groups)), solutions_(group_count_, std::ssize(blocks) + 1) {
        const Dense<Scalar> full_equations = build_normal_equations(alignments, response, groups);
        Dense<Scalar> equations;
        for (Index fit = 0; fit < solutions_.cols(); ++fit) {
            equations = full_equations;
            if (fit > 0) add_normal_equations(equations, Scalar{-2}, blocks[fit - 1], response, groups);
            is_updatable =
                is_updatable &&
                invert_symmetric<Scalar>(inverses_.emplace_back(equations.leftCols(group_count_)), min_pivot);
            const Vector<Scalar> correlations = equations.col(group_count_);
            Vector<Scalar> solution;
            if (is_updatable)
                solution.noalias() = inverses_.back() * correlations;
            else
                solution = factorise_equations(equations).solve(correlations);
            solutions_.col(fit) = solution;
        }
        if (!is_updatable) inverses_.clear();
    }

    /// theta.
    [[nodiscard]] Vector<Scalar> coefficients() const { return solutions_.col(0).head(group_count_); }

    /// sqrt((B - 1) / B sum_b (theta_b - mean)^2), and at least 1e-7.
    [[nodiscard]] Vector<Scalar> errors() const {
        const auto replicates = solutions_.topRightCorner(group_count_, solutions_.cols() - 1);
        const auto block_count = static_cast<Scalar>(replicates.cols());
        const Vector<Scalar> mean = replicates.rowwise().mean();
        return ((replicates.colwise() - mean).rowwise().norm() * std::sqrt((block_count - 1) / block_count))
            .cwiseMax(Scalar{1e-7});
    }

    /// The group with the smallest |theta| / error, unless it passes a two-sided t-test at level `alpha`.
    [[nodiscard]] std::optional<Index> find_insignificant_group(double alpha) const {
        Vector<Scalar> t_statistics = coefficients().cwiseAbs().cwiseQuotient(errors());
        for (Scalar& t : t_statistics) t = std::isnan(t) ? 0 : t;
        Index group = 0;
        const auto min_t = static_cast<double>(t_statistics.minCoeff(&group));
        const auto degrees_of_freedom = static_cast<double>(solutions_.cols() - 2);
        if (student_t_p_value(min_t, degrees_of_freedom) <= alpha) return std::nullopt;
        return group;
    }

    /// Removes a group by a rank-one update of each solution. The last group takes its index.
    /// Returns false, and invalidates this object, if it is not updatable.
    bool remove_group(Index group) {
        if (inverses_.empty()) return false;
        const Index last = --group_count_;
        const Index removed_count = solutions_.rows() - 1 - last;
        solutions_.row(group).swap(solutions_.row(last));
        Vector<Scalar> factors(removed_count);
        for (Index fit = 0; fit < solutions_.cols(); ++fit) {
            // With M the initial inverse, the current one is M - sum_k u_k u_k' over the removed groups k.
            // Only its column `last` is computed, and u_k replaces column k of M.
            Dense<Scalar>& inverse = inverses_[fit];
            inverse.col(group).swap(inverse.col(last));
            inverse.row(group).swap(inverse.row(last));
            factors = inverse.row(last).tail(removed_count);
            auto column = inverse.col(last).head(last + 1);
            column.noalias() -= inverse.topRightCorner(last + 1, removed_count) * factors;
            const Scalar pivot = column[last];
            if (!(pivot > min_pivot && pivot < 1 / min_pivot)) return false;
            solutions_.col(fit).head(last) -= solutions_(last, fit) / pivot * column.head(last);
            column /= std::sqrt(pivot);
        }
        return true;
    }

private:
    static constexpr auto min_pivot = static_cast<Scalar>(1e-6);

    Index group_count_;
    Dense<Scalar> solutions_;              ///< g x (B + 1): theta, then each theta_b.
    std::vector<Dense<Scalar>> inverses_;  ///< One for each solution; none unless updatable.
};

/// Removes the least significant group until all are significant at level `alpha`, and fits those.
template <Real Scalar>
GroupFit<Scalar> prune_groups(const Dense<Scalar>& alignments, const std::vector<Dense<Scalar>>& blocks,
                              Index response, Groups groups, double alpha) {
    // Only a jackknife by LU ends the loop, so the updates' rounding errors stay out of the result.
    for (bool is_updatable = groups.size() > 1; !groups.empty(); is_updatable = !is_updatable) {
        Jackknife<Scalar> jackknife(alignments, blocks, response, groups, is_updatable);
        std::optional<Index> group = jackknife.find_insignificant_group(alpha);
        if (!group && !is_updatable) {
            GroupFit<Scalar> fit = fit_groups(alignments, response, std::move(groups));
            fit.errors = jackknife.errors();
            return fit;
        }
        while (group) {
            groups[*group].swap(groups.back());
            groups.pop_back();
            if (groups.empty() || !jackknife.remove_group(*group)) break;
            group = jackknife.find_insignificant_group(alpha);
        }
    }
    return {};
}

}  // namespace nonet::gospel::detail
