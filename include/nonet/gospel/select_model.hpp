// The search over scales and penalties for the model of one response with the lowest criterion.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/gospel/group_fit.hpp>
#include <nonet/gospel/invert_symmetric.hpp>
#include <nonet/gospel/jackknife.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/propose_groups.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/kernel/alignments.hpp>
#include <nonet/stats/bayesian_optimisation.hpp>

namespace nonet::gospel::detail {

/// A view of `Alignments` whose type depends only on the precision of its matrices, so that float and double
/// input share one instantiation of the search.
template <Real Scalar>
struct AlignmentsView {
    struct Scale {
        double value;
        const Dense<Scalar>* matrix;
        const std::vector<Dense<Scalar>>* blocks;
        std::vector<double> max_r_squared = {};  ///< For each network, a bound on the R^2 of any model.
    };

    template <Real Input>
    explicit AlignmentsView(const Alignments<Input>& alignments)
        : node_count(alignments.nodes), column_count(alignments.sampled_columns) {
        for (const ScaleAlignment<Input>& alignment : alignments.scales)
            scales.push_back({alignment.scale, &alignment.matrix, &alignment.blocks});
        for (Index network = 0; network < std::ssize(alignments.names); ++network)
            if (!std::ranges::contains(alignments.zero_kernels, network)) networks.push_back(network);
        // The regression of network k on all others has R^2 = 1 - 1 / (G^-1)_kk.
        for (Scale& scale : scales) {
            scale.max_r_squared.assign(alignments.names.size(), 1);
            Dense<Scalar> inverse = (*scale.matrix)(networks, networks);
            if (!invert_symmetric(inverse, static_cast<Scalar>(1e-4))) continue;
            constexpr double rounding_margin = 1e-8;
            for (Index k = 0; k < inverse.rows(); ++k)
                scale.max_r_squared[networks[k]] += rounding_margin - static_cast<double>(1 / inverse(k, k));
        }
    }

    Index node_count;
    Index column_count;
    std::vector<Scale> scales;
    std::vector<Index> networks;  ///< Those with a non-zero kernel, ascending.
};

template <Real Scalar>
class ModelSelector {
public:
    ModelSelector(const AlignmentsView<Scalar>& alignments, Index response, const Options& options)
        : alignments_(alignments),
          response_(response),
          options_(options),
          predictors_(alignments.networks),
          best_models_(alignments.scales.size()) {
        std::erase(predictors_, response);
    }

    /// The best model over all scales, the largest scale on a tie; the null model if none is below 0.
    Regression<Scalar> select_model() {
        if (options_.search == Search::bayesian) search_bayesian();

        Regression<Scalar> best{.response = response_, .scale = std::numeric_limits<double>::quiet_NaN()};
        for (Index scale = std::ssize(best_models_) - 1; scale >= 0; --scale) {
            if (options_.search == Search::grid && can_improve(scale, 1, best.criterion)) search_grid(scale);
            Model& model = best_models_[scale];
            // Pruning cannot raise R^2, so the criterion with one group is a lower bound for this scale.
            if (model.fit.groups.empty() ||
                !is_improvement(compute_criterion(model.fit.r_squared, 1), best.criterion))
                continue;
            if (options_.criterion == Criterion::ebic) {
                model.fit = prune_groups(get_matrix(scale), *alignments_.scales[scale].blocks, response_,
                                         model.fit.groups, options_.alpha);
                model.criterion = compute_criterion(model.fit.r_squared, std::ssize(model.fit.groups));
            }
            if (is_improvement(model.criterion, best.criterion)) best = to_regression(model, scale);
        }
        best.converged = converged_;
        return best;
    }

private:
    struct Model {
        GroupFit<Scalar> fit = {};
        Penalties penalties = {};
        double criterion = 0;
    };

    /// True if `criterion` is lower than `best` by more than rounding error.
    static bool is_improvement(double criterion, double best) {
        return criterion < best - 1e-10 * std::abs(best);
    }

    [[nodiscard]] const Dense<Scalar>& get_matrix(Index scale) const {
        return *alignments_.scales[scale].matrix;
    }

    /// With df groups, q predictors and m kernel columns, and relative to the null model:
    ///
    ///     BIC  = N log(1 - R^2) + df log N,              N = n m
    ///     EBIC = N log(1 - R^2) + df (log N + 2 log q),  N = m (n - 3) / 2
    [[nodiscard]] double compute_criterion(double r_squared, Index group_count) const {
        const auto n = static_cast<double>(alignments_.node_count);
        const auto m = static_cast<double>(alignments_.column_count);
        const auto df = static_cast<double>(group_count);
        if (options_.criterion == Criterion::bic)
            return n * m * std::log(std::max(1 - r_squared, 1e-12)) + df * std::log(n * m);
        const double sample_count = m * (n - 3) / 2;
        if (df > sample_count / 2) return 0;
        return sample_count * std::log(std::max(1 - r_squared, 1e-6)) +
               df * (std::log(sample_count) + 2 * std::log(static_cast<double>(predictors_.size())));
    }

    /// False if no model with `group_count` groups can have a criterion below `best`.
    [[nodiscard]] bool can_improve(Index scale, Index group_count, double best) const {
        return compute_criterion(alignments_.scales[scale].max_r_squared[response_], group_count) < best;
    }

    /// Returns the criterion of the proposed groups, and stores the model if it is the best at its scale.
    double evaluate_groups(Index scale, const GroupProposer<Scalar>& proposer, Groups groups,
                           const Penalties& penalties) {
        GroupFit<Scalar> fit = options_.criterion == Criterion::ebic
                                   ? fit_groups(get_matrix(scale), response_, std::move(groups))
                                   : proposer.get_penalised_fit(std::move(groups));
        const double criterion = compute_criterion(fit.r_squared, std::ssize(fit.groups));
        if (is_improvement(criterion, best_models_[scale].criterion))
            best_models_[scale] = {std::move(fit), penalties, criterion};
        return criterion;
    }

    void search_grid(Index scale) {
        // tau = 0.999 prevents networks that are all similar from being fused into one group.
        const std::vector<double> taus = options_.fuse ? std::vector{0.5, 0.999} : std::vector{1.0};
        const std::vector<double> lambda1_ratios = options_.fuse ? std::vector{0.001, 0.1} : std::vector{0.0};
        std::set<Groups> refitted_groups;
        Index previous_pair_count = -1;
        for (const double tau : taus) {
            // Equal sets of pairs give equal problems, and lambda_1 has no effect without pairs.
            const Index pair_count = count_fused_pairs(get_matrix(scale), predictors_, tau);
            if (std::exchange(previous_pair_count, pair_count) == pair_count) continue;
            GroupProposer<Scalar> proposer(get_matrix(scale), response_, predictors_, tau);
            for (const double ratio :
                 std::span(lambda1_ratios).first(pair_count > 0 ? lambda1_ratios.size() : 1))
                search_path(scale, proposer, ratio, tau, refitted_groups);
            converged_ = converged_ && proposer.converged();
        }
    }

    /// Decreases lambda_2, until a proposal has more groups than even the highest R^2 could justify.
    void search_path(Index scale, GroupProposer<Scalar>& proposer, double lambda1_ratio, double tau,
                     std::set<Groups>& refitted_groups) {
        constexpr int step_count = 9;
        const auto get_penalties = [&, lambda_max = proposer.lambda_max()](int step) {
            return Penalties{lambda_max * lambda1_ratio, lambda_max * std::pow(10.0, -step / 3.0), tau};
        };
        const auto is_fully_fused = [&](const Groups& groups) {
            return groups.size() == 1 && groups[0].size() == predictors_.size();
        };
        proposer.reset_warm_start();
        for (int step = 1; step <= step_count; ++step) {
            const Groups groups = proposer.propose_groups(get_penalties(step));
            if (!groups.empty() && !can_improve(scale, std::ssize(groups), best_models_[scale].criterion))
                return;
            if (options_.criterion == Criterion::bic || refitted_groups.insert(groups).second)
                evaluate_groups(scale, proposer, groups, get_penalties(step));
            // The optimality conditions of one group are convex in lambda_2: they hold between two values.
            if (options_.criterion == Criterion::ebic && is_fully_fused(groups) &&
                is_fully_fused(proposer.propose_groups(get_penalties(step_count))))
                return;
        }
    }

    /// A point is (log10(lambda_1 / lambda_max), log10(lambda_2 / lambda_max), tau, scale index).
    void search_bayesian() {
        const auto objective = [&](const Vector<double>& point) {
            const double tau = point[2];
            const Index scale = std::min(static_cast<Index>(point[3]), std::ssize(best_models_) - 1);
            GroupProposer<Scalar> proposer(get_matrix(scale), response_, predictors_, tau);
            const double lambda_max = proposer.lambda_max();
            const Penalties penalties{options_.fuse ? lambda_max * std::pow(10.0, point[0]) : 0,
                                      lambda_max * std::pow(10.0, point[1]), tau};
            Groups groups = proposer.propose_groups(penalties);
            converged_ = converged_ && proposer.converged();
            return evaluate_groups(scale, proposer, std::move(groups), penalties);
        };
        const Vector<double> lower{{-4, -4, 0, 0}};
        const Vector<double> upper{{0, 0, 1, static_cast<double>(best_models_.size())}};
        bayesian_optimisation(objective, lower, upper,
                              {.evaluations = options_.evaluations,
                               .seed = RandomStream(options_.seed).fork(response_).bits()});
    }

    [[nodiscard]] Regression<Scalar> to_regression(const Model& model, Index scale) const {
        Regression<Scalar> regression{.response = response_,
                                      .r_squared = model.fit.r_squared,
                                      .scale = alignments_.scales[scale].value,
                                      .criterion = model.criterion,
                                      .lambda1 = model.penalties.lambda1,
                                      .lambda2 = model.penalties.lambda2,
                                      .tau = model.penalties.tau};
        for (Index group = 0; group < std::ssize(model.fit.groups); ++group)
            for (const Index predictor : model.fit.groups[group])
                regression.coefficients.push_back(
                    {predictor, model.fit.coefficients[group], model.fit.errors[group], group});
        std::ranges::sort(regression.coefficients, {}, &Coefficient<Scalar>::predictor);
        return regression;
    }

    const AlignmentsView<Scalar>& alignments_;
    Index response_;
    const Options& options_;
    std::vector<Index> predictors_;
    std::vector<Model> best_models_;  ///< One per scale.
    bool converged_ = true;
};

}  // namespace nonet::gospel::detail
