// Least squares with one coefficient per group of predictors. G is the p x p alignment matrix, c its
// column of the response, and Z the p x g indicator matrix of the groups.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <Eigen/LU>

#include <nonet/core/matrix.hpp>

namespace nonet::gospel::detail {

/// The members of each group, as indices into G: the columns of Z.
using Groups = std::vector<std::vector<Index>>;

template <Real Scalar>
struct GroupFit {
    Groups groups = {};
    Vector<Scalar> coefficients = {};  ///< theta, one per group.
    Vector<Scalar> errors = {};        ///< NaN until the jackknife has run.
    double r_squared = 0;
};

/// Keeps Z'GZ non-singular when predictors are linearly dependent.
inline constexpr double group_ridge = 1e-10;

/// Adds factor [Z'GZ, Z'c] to the g x (g + 1) augmented matrix `equations`.
template <Real Scalar>
void add_normal_equations(Dense<Scalar>& equations, Scalar factor, const Dense<Scalar>& alignments,
                          Index response, const Groups& groups) {
    const Index group_count = std::ssize(groups);
    std::vector<std::pair<Index, Index>> entries;  // Those of Z: (network, group).
    entries.reserve(alignments.rows());
    for (Index group = 0; group < group_count; ++group)
        for (const Index member : groups[group]) entries.emplace_back(member, group);
    const auto add_column = [&](Index column, const Scalar* source) {
        Scalar* const target = equations.col(column).data();
        for (const auto& [member, group] : entries) target[group] += factor * source[member];
    };
    Vector<Scalar> column_sum;
    for (Index group = 0; group < group_count; ++group) {
        if (groups[group].size() == 1) {
            add_column(group, alignments.col(groups[group][0]).data());
            continue;
        }
        column_sum.setZero(alignments.rows());
        for (const Index member : groups[group]) column_sum += alignments.col(member);
        add_column(group, column_sum.data());
    }
    add_column(group_count, alignments.col(response).data());
}

/// The augmented matrix [Z'GZ + ridge I, Z'c].
template <Real Scalar>
Dense<Scalar> build_normal_equations(const Dense<Scalar>& alignments, Index response, const Groups& groups) {
    Dense<Scalar> equations =
        Scalar{group_ridge} * Dense<Scalar>::Identity(std::ssize(groups), std::ssize(groups) + 1);
    add_normal_equations(equations, Scalar{1}, alignments, response, groups);
    return equations;
}

/// LU rather than Cholesky, because a jackknife replicate may be indefinite.
template <Real Scalar>
Eigen::PartialPivLU<Dense<Scalar>> factorise_equations(const Dense<Scalar>& equations) {
    return Eigen::PartialPivLU<Dense<Scalar>>(equations.leftCols(equations.rows()));
}

/// theta = (Z'GZ + ridge I)^-1 Z'c and R^2 = theta' Z'c.
template <Real Scalar>
GroupFit<Scalar> fit_groups(const Dense<Scalar>& alignments, Index response, Groups groups) {
    if (groups.empty()) return {};
    const Dense<Scalar> equations = build_normal_equations(alignments, response, groups);
    const Vector<Scalar> correlations = equations.col(equations.rows());
    GroupFit<Scalar> fit{.groups = std::move(groups),
                         .coefficients = factorise_equations(equations).solve(correlations)};
    fit.errors.setConstant(fit.coefficients.size(), std::numeric_limits<Scalar>::quiet_NaN());
    fit.r_squared = std::clamp(static_cast<double>(fit.coefficients.dot(correlations)), 0.0, 1.0);
    return fit;
}

}  // namespace nonet::gospel::detail
