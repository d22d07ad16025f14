// Candidate groups of predictors from the fused lasso
//
//     minimise  1 - 2 c'beta + beta'G beta + lambda_1 sum_{j != k} R_jk |beta_j - beta_k| + lambda_2
//     |beta|_1,
//
// where R_jk = 1 if |G_jk| >= tau, and 0 otherwise.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/gospel/group_fit.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/solver/fused_lasso.hpp>

namespace nonet::gospel::detail {

struct Penalties {
    double lambda1 = 0;
    double lambda2 = 0;
    double tau = 0;
};

/// Coefficients that differ by at most this are equal.
inline constexpr double coefficient_tolerance = 1e-6;

/// The number of pairs j < k of predictors with R_jk = 1.
template <Real Scalar>
Index count_fused_pairs(const Dense<Scalar>& alignments, const std::vector<Index>& predictors, double tau) {
    Index count = 0;
    for (Index k = 0; k < std::ssize(predictors); ++k)
        for (Index j = 0; j < k; ++j)
            count += std::abs(alignments(predictors[j], predictors[k])) >= tau ? 1 : 0;
    return count;
}

/// The fused lasso of one response, at one scale and one tau.
template <Real Scalar>
class GroupProposer {
public:
    /// `predictors` is ascending, and must outlive this object.
    GroupProposer(const Dense<Scalar>& alignments, Index response, const std::vector<Index>& predictors,
                  double tau)
        : predictors_(predictors),
          gram_(alignments(predictors, predictors)),
          correlations_(alignments(predictors, response)),
          tau_(tau),
          solver_(gram_, correlations_, list_fused_pairs()) {}

    /// The smallest lambda_2 at which beta = 0 when lambda_1 = 0.
    [[nodiscard]] double lambda_max() const {
        return static_cast<double>(2 * correlations_.cwiseAbs().maxCoeff());
    }

    /// True if every call to `propose_groups` converged.
    [[nodiscard]] bool converged() const { return converged_; }

    /// Solves from the previous solution, and groups the predictors with non-zero coefficients.
    Groups propose_groups(const Penalties& penalties) {
        // The objective sums over ordered pairs, and the solver over unordered ones.
        auto solution =
            solver_.solve({.lambda1 = 2 * penalties.lambda1, .lambda2 = penalties.lambda2}, beta_);
        converged_ = converged_ && solution.converged;
        beta_.swap(solution.coefficients);
        Groups groups = find_groups(penalties.lambda1 > 0);
        for (std::vector<Index>& members : groups)
            for (Index& member : members) member = predictors_[member];
        return groups;
    }

    /// The penalised coefficients and R^2 of the groups that the last call to `propose_groups` returned.
    [[nodiscard]] GroupFit<Scalar> get_penalised_fit(Groups groups) const {
        GroupFit<Scalar> fit{.groups = std::move(groups)};
        fit.coefficients.resize(std::ssize(fit.groups));
        fit.errors.setConstant(fit.coefficients.size(), std::numeric_limits<Scalar>::quiet_NaN());
        for (Index group = 0; const std::vector<Index>& members : fit.groups)
            fit.coefficients[group++] =
                beta_[std::ranges::lower_bound(predictors_, members[0]) - predictors_.begin()];
        fit.r_squared = static_cast<double>(beta_.dot(2 * correlations_ - gram_ * beta_));
        return fit;
    }

    void reset_warm_start() { beta_.resize(0); }

private:
    /// R_jk.
    [[nodiscard]] bool is_fused_pair(Index j, Index k) const { return std::abs(gram_(j, k)) >= tau_; }

    [[nodiscard]] std::vector<Edge<Scalar>> list_fused_pairs() const {
        std::vector<Edge<Scalar>> pairs;
        for (Index k = 0; k < gram_.cols(); ++k)
            for (Index j = 0; j < k; ++j)
                if (is_fused_pair(j, k)) pairs.push_back({j, k});
        return pairs;
    }

    /// The connected components of the support of beta, whose edges are the fused pairs with equal
    /// coefficients. Without fusion, each predictor is a group.
    [[nodiscard]] Groups find_groups(bool has_fusion) const {
        std::vector<Index> unvisited;
        unvisited.reserve(beta_.size());
        for (Index j = beta_.size() - 1; j >= 0; --j)
            if (std::abs(beta_[j]) > coefficient_tolerance) unvisited.push_back(j);
        Groups groups;
        groups.reserve(unvisited.size());
        while (!unvisited.empty()) {
            std::vector<Index>& members = groups.emplace_back(1, unvisited.back());
            unvisited.pop_back();
            for (std::size_t next = 0; has_fusion && next < members.size(); ++next) {
                std::erase_if(unvisited, [&, k = members[next]](Index j) {
                    if (std::abs(beta_[j] - beta_[k]) > coefficient_tolerance || !is_fused_pair(j, k))
                        return false;
                    members.push_back(j);
                    return true;
                });
            }
        }
        return groups;
    }

    const std::vector<Index>& predictors_;
    Dense<Scalar> gram_;
    Vector<Scalar> correlations_;
    double tau_;
    FusedLasso<Scalar> solver_;
    Vector<Scalar> beta_;
    bool converged_ = true;
};

}  // namespace nonet::gospel::detail
