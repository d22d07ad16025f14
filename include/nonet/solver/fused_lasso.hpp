#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <ranges>
#include <utility>
#include <vector>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/solver/check_gram.hpp>
#include <nonet/solver/fused_lasso/grouping.hpp>
#include <nonet/solver/fused_lasso/newton.hpp>
#include <nonet/solver/fused_lasso/optimality_flow.hpp>
#include <nonet/solver/fused_lasso/pair_graph.hpp>
#include <nonet/solver/fused_lasso/problem.hpp>
#include <nonet/solver/fused_lasso/reduced_problem.hpp>
#include <nonet/solver/gram.hpp>

namespace nonet {

/// Any range of `Edge`s between predictors, with weights of any scalar type.
template <class R>
concept FusedPairList =
    std::ranges::input_range<R> &&
    std::same_as<std::ranges::range_value_t<R>, Edge<decltype(std::ranges::range_value_t<R>::weight)>>;

/// The penalties of one fused lasso.
struct FusedLassoOptions {
    double lambda1 = 0;           ///< On the differences within pairs.
    double lambda2 = 0;           ///< On the magnitudes of the coefficients.
    Index max_iterations = 1000;  ///< Iterations of splitting and merging; a solve usually takes under 20.
};

/// The minimum of one fused lasso.
template <Real Scalar>
struct FusedLassoResult {
    Vector<Scalar> coefficients = {};  ///< b, with exact zeros and exact ties.
    /// Each predictor's fused group, from 0, or -1 where its coefficient is zero. A group is a set with one
    /// coefficient, connected by penalised pairs; it may have one member.
    std::vector<Index> groups = {};
    Index group_count = 0;  ///< The degrees of freedom.
    double objective = 0;   ///< Its value at b, without the constant y'y.
    /// The largest entry of a subgradient at b. The objective is within gap x |b - b*|_1 of its minimum,
    /// and b is the exact solution for a c that differs by at most gap / 2 in each entry.
    double gap = 0;
    Index iterations = 0;    ///< Iterations of splitting and merging.
    bool converged = false;  ///< True if the optimality conditions hold up to rounding.
};

/// The graph-guided fused lasso on one Gram matrix and one graph, for any number of penalties:
///
///     minimise  b'Gb - 2c'b + lambda1 sum over pairs w |b_j - b_k| + lambda2 sum |b_j|.
///
/// It is an active-set method on fused groups. A maximum flow either proves the current point optimal or
/// shows how to split the groups; a reduced problem with one coefficient per group then moves and merges
/// them. It computes in at least double. `solve` is const, so threads may share one solver.
template <Real Scalar>
class FusedLasso {
public:
    /// Checks and copies the problem.
    ///
    /// @param gram          G = X'X: p x p, symmetric, positive semi-definite; it may be singular.
    /// @param correlations  c = X'y: p x 1.
    /// @param pairs         Non-negative weights. A pair listed twice is penalised twice.
    /// @throws Error        If an argument breaks these conditions.
    template <Matrix G, DenseMatrix C, FusedPairList Pairs = std::vector<Edge<Scalar>>>
    FusedLasso(const G& gram, const C& correlations, Pairs&& pairs) : gram_(gram.template cast<Work>()) {
        const Dense<Work>& column = correlations.template cast<Work>();
        detail::check_gram<Work>(gram_, column);
        correlations_ = column;
        if constexpr (std::convertible_to<Pairs, const std::vector<Edge<Work>>&>) {
            set_pairs(pairs);
        } else {
            std::vector<Edge<Work>> copies;
            for (const auto& [j, k, weight] : pairs) copies.push_back({j, k, static_cast<Work>(weight)});
            set_pairs(copies);
        }
        compute_norms();
    }

    /// The number of predictors, p.
    [[nodiscard]] Index size() const { return correlations_.size(); }

    /// The number of penalised pairs.
    [[nodiscard]] Index pair_count() const { return std::ssize(pairs_.heads) / 2; }

    /// The minimum for one pair of penalties.
    ///
    /// @param options  The penalties.
    /// @param start    A warm start of p values, such as the solution for nearby penalties; empty for zeros.
    /// @throws Error   If a penalty is negative, or G proves to be indefinite.
    [[nodiscard]] FusedLassoResult<Scalar> solve(const FusedLassoOptions& options,
                                                 const Vector<Scalar>& start = {}) const {
        check_solve_arguments(options, start);
        const detail::PairGraph<Work> no_pairs(size());
        const Vector<Work> l1_weights = Vector<Work>::Constant(size(), options.lambda2 / 2);
        const detail::FusedProblem<Work> problem{.gram = gram_,
                                                 .correlations = correlations_,
                                                 .pairs = options.lambda1 > 0 ? pairs_ : no_pairs,
                                                 .fusion_penalty = options.lambda1 / 2,
                                                 .l1_weights = l1_weights,
                                                 .norms = norms_};
        Vector<Work> b = Vector<Work>::Zero(size());
        if (start.size() > 0 && response_norm_ > 0) b = start.template cast<Work>();

        FusedLassoResult<Scalar> result;
        detail::OptimalityFlow<Work> flow(problem);
        // Empty at first, so that the groups of a warm start are optimised before any is split.
        std::vector<int> directions;
        for (;; ++result.iterations) {
            const detail::FusedGroups groups = detail::find_fused_groups(problem.pairs, b, directions);
            if (groups.count() > 0) {
                detail::ReducedProblem<Work> reduced(problem, groups, b);
                detail::minimise_reduced_problem(reduced, compute_tolerance(b) / 4);
                reduced.scatter_coefficients(groups, b);
            }
            directions = flow.find_descent_directions(b, compute_tolerance(b));
            result.converged = b.allFinite() && std::ranges::count(directions, 0) == size();
            if (result.converged || result.iterations >= options.max_iterations) break;
        }

        detail::FusedGroups groups = detail::find_fused_groups(problem.pairs, b);
        result.coefficients = b.template cast<Scalar>();
        result.group_count = groups.count();
        result.groups = std::move(groups.labels);
        const Vector<Work> violations = flow.get_violations();
        // The penalty is homogeneous, so it equals b times its subgradient: b'(c - Gb - violations).
        result.objective =
            static_cast<double>(b.dot(problem.compute_residual(b) - correlations_ - 2 * violations));
        result.gap = static_cast<double>(2 * violations.template lpNorm<Eigen::Infinity>());
        return result;
    }

    /// The minima for any range of penalties, each with the previous one as a warm start. Put large ones
    /// first.
    template <std::ranges::input_range Steps = std::vector<FusedLassoOptions>>
        requires std::same_as<std::ranges::range_value_t<Steps>, FusedLassoOptions>
    [[nodiscard]] std::vector<FusedLassoResult<Scalar>> path(Steps&& steps) const {
        std::vector<FusedLassoResult<Scalar>> results;
        for (const FusedLassoOptions& step : steps)
            results.push_back(results.empty() ? solve(step) : solve(step, results.back().coefficients));
        return results;
    }

private:
    using Work = Wide<Scalar>;

    void set_pairs(const std::vector<Edge<Work>>& pairs) {
        detail::check_argument(std::ssize(pairs) <= std::numeric_limits<int>::max() / 2, "pairs",
                               "must have fewer than 2^30 elements, got {}", pairs.size());
        for (const auto& [j, k, weight] : pairs) {
            detail::check_argument(std::min(j, k) >= 0 && std::max(j, k) < size(), "pairs",
                                   "must have predictor indices in [0, {}), got ({}, {})", size(), j, k);
            detail::check_argument(std::isfinite(weight) && weight >= 0, "pairs",
                                   "must have finite, non-negative weights, got {} for ({}, {})", weight, j,
                                   k);
        }
        pairs_ = detail::PairGraph<Work>(size(), pairs);
    }

    void compute_norms() {
        norms_ = gram_.diagonal().cwiseSqrt();
        const Work max_norm = norms_.template lpNorm<Eigen::Infinity>();
        for (Index j = 0; j < size(); ++j) {
            if (norms_[j] == 0) norms_[j] = max_norm > 0 ? max_norm : 1;
            response_norm_ = std::max(response_norm_, std::abs(correlations_[j]) / norms_[j]);
        }
    }

    void check_solve_arguments(const FusedLassoOptions& options, const Vector<Scalar>& start) const {
        for (const auto& [argument, lambda] :
             {std::pair{"options.lambda1", options.lambda1}, {"options.lambda2", options.lambda2}})
            detail::check_argument(std::isfinite(lambda) && lambda >= 0, argument,
                                   "must be finite and non-negative, got {}", lambda);
        detail::check_argument(start.size() == 0 || start.size() == size(), "start",
                               "must be empty or have {} values, got {}", size(), start.size());
        detail::check_finite(start, "start");
    }

    /// A bound on the rounding error of c - Gb, per unit of a predictor's norm. It is capped, so that
    /// coefficients that diverge on an unbounded problem are not reported as converged.
    [[nodiscard]] Work compute_tolerance(const Vector<Work>& b) const {
        const Work fit_norm = std::min(norms_.dot(b.cwiseAbs()), 1'000'000 * response_norm_);
        return detail::proximal_ridge<Work> * (8 * response_norm_ + fit_norm / 64);
    }

    Dense<Work> gram_;
    Vector<Work> correlations_;
    detail::PairGraph<Work> pairs_;
    Vector<Work> norms_;      ///< sqrt(G_jj), with the largest in place of each zero.
    Work response_norm_ = 0;  ///< A lower bound on |y|.
};

/// The scalar type follows the Gram matrix.
template <Matrix G, DenseMatrix C, FusedPairList Pairs = std::vector<Edge<ScalarOf<G>>>>
FusedLasso(const G&, const C&, Pairs&&) -> FusedLasso<ScalarOf<G>>;

/// Minimises |y - Xb|^2 + lambda1 sum over pairs w |b_j - b_k| + lambda2 sum |b_j|, without an intercept.
///
/// For a Gram matrix, warm starts or a path, use `FusedLasso`.
///
/// @param x        n x p, dense or sparse; samples in rows.
/// @param y        n x 1.
/// @param pairs    Pairs of columns, with non-negative weights.
/// @param options  The penalties.
/// @throws Error   If the shapes disagree, a value is not finite, or a weight or penalty is negative.
template <Matrix X, DenseMatrix Y, FusedPairList Pairs = std::vector<Edge<ScalarOf<X>>>>
FusedLassoResult<ScalarOf<X>> fused_lasso(const X& x, const Y& y, Pairs&& pairs,
                                          const FusedLassoOptions& options) {
    const auto products = gram(x, y);
    return FusedLasso<ScalarOf<X>>(products.xx, products.xy, pairs).solve(options);
}

}  // namespace nonet
