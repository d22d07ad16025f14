// The procedure of Gadaleta and Van Steen (2014), which follows `standardise_expression`.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <nonet/labnet/link_list.hpp>
#include <nonet/labnet/permuted_null.hpp>
#include <nonet/solver/cross_validate_lasso.hpp>

namespace nonet::labnet::detail {

/// The mean of the cross-validated penalties of a random sample of the target genes.
template <Real Scalar>
double cross_validate_penalty(const StandardisedData<Scalar>& data, IndexRange targets,
                              const Options& options, const Execution& execution) {
    const PublishedOptions& paper = *options.published;
    const Index n = data.z.rows();
    check_argument(paper.folds >= 2 && paper.folds <= n, "options.published.folds",
                   "must be in [2, {}], got {}", n, paper.folds);
    const RandomStream streams = RandomStream(options.seed).fork(-2);
    std::vector<Index> genes = streams.fork(-1).permutation(targets.size());
    if (data.candidate_count == 1 && targets.first == 0) std::erase(genes, 0);  // It has no predictor.
    const Index requested_count = std::lround(paper.gene_share * static_cast<double>(targets.size()));
    genes.resize(std::clamp<Index>(requested_count, 1, std::ssize(genes)));

    const Scalar scale = std::sqrt(static_cast<Scalar>(n));  // From norm 1 to variance 1.
    const std::vector<double> optima =
        parallel_map(execution, "cross-validation", std::ssize(genes), [&](Index task) {
            const Index gene = targets.first + genes[task];
            Dense<Scalar> x = scale * data.z.middleCols(0, data.candidate_count);
            if (gene < x.cols()) x.col(gene).setZero();
            const Dense<Scalar> y = scale * data.z.middleCols(gene, 1);
            const LassoOptions fit{
                .mixing = options.mixing, .intercept = false, .standardise = false, .tolerance = 1e-4};
            // The upper half of glmnet's grid: smaller penalties would add almost nothing to the mean.
            LassoPathOptions path{.fit = fit, .steps = 50, .last_share = 0.01};
            path.lambdas = nonet::detail::make_lambda_grid(
                nonet::detail::make_data_problem<Scalar>(x, y, fit, false), path, false);
            const LassoValidationOptions validation{.path = path,
                                                    .folds = paper.folds,
                                                    .seed = streams.fork(task).bits(),
                                                    .execution = Execution::serial()};
            return path.lambdas[nonet::detail::score_penalties<Scalar>(x, y, validation).best];
        });
    return std::accumulate(optima.begin(), optima.end(), 0.0) / static_cast<double>(optima.size());
}

/// The given fraction of a gene's non-zero coefficients, by descending magnitude.
template <Real Scalar>
std::vector<Link<Scalar>> select_largest_coefficients(const LassoSolver<Scalar>& solver, Index gene,
                                                      double fraction) {
    std::vector<Link<Scalar>> links;
    for (const auto& member : solver.members())
        if (member.coefficient != 0)
            links.push_back({member.predictor, gene, static_cast<Scalar>(std::abs(member.coefficient)),
                             member.coefficient < 0 ? -1 : 1});
    sort_by_score(links);
    links.resize(static_cast<Index>(std::ceil(fraction * static_cast<double>(links.size()) - 1e-9)));
    return links;
}

/// Keeps those of one gene's links that have the `fanout` smallest distinct counts.
///
/// @param counts  For each candidate, the number of permutations of this gene that selected it.
template <Real Scalar>
void keep_smallest_counts(std::vector<Link<Scalar>>& links, std::span<const Index> counts,
                          const PublishedOptions& paper) {
    if (links.empty()) return;
    std::vector<Index> distinct;
    distinct.reserve(links.size());
    for (const Link<Scalar>& link : links) distinct.push_back(counts[link.source]);
    std::ranges::sort(distinct);
    distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
    if (paper.counter_test) {
        const Index self_count = links.front().target < std::ssize(counts) ? 1 : 0;  // Its count is 0.
        const Index rank = std::ranges::count_if(counts, [&](Index count) { return count <= distinct[0]; });
        if (static_cast<double>(rank - self_count) >
            *paper.counter_test * static_cast<double>(std::ssize(counts) - self_count))
            links.clear();
    }
    const Index max_count = distinct[std::min(paper.fanout, std::ssize(distinct)) - 1];
    std::erase_if(links, [&](const Link<Scalar>& link) { return counts[link.source] > max_count; });
}

/// The directed links whose targets are in `genes`.
template <Real Scalar>
LinkList<Link<Scalar>> select_predictors(const Regressions<Scalar>& regressions, IndexRange genes,
                                         double lambda, Index permutation_count, const Options& options) {
    const PublishedOptions& paper = *options.published;
    const Index m = regressions.candidate_count();
    const auto penalty = static_cast<Scalar>(lambda * options.mixing);
    Vector<Scalar> penalties = Vector<Scalar>::Constant(m, penalty);
    LassoSolver<Scalar> solver = regressions.make_solver();
    LinkList<Link<Scalar>> selected;
    const auto fit_gene = [&](Index gene, const Column<Scalar>& correlations) {
        if (gene < m) penalties[gene] = std::numeric_limits<Scalar>::infinity();
        solver.clear();
        selected.converged &= solver.solve(correlations, penalties, lambda * (1 - options.mixing));
        if (gene < m) penalties[gene] = penalty;
    };

    std::vector<Index> counts(genes.size() * m);
    const auto get_counts = [&](Index gene) {
        return std::span(counts).subspan((gene - genes.first) * m, m);
    };
    const IndexRange fits{0, genes.size() * permutation_count};
    const PermutedNull<Scalar> null(regressions, options.seed);
    null.for_each_response(genes, fits, [&](Index gene, const Column<Scalar>& correlations) {
        fit_gene(gene, correlations);
        for (const auto& member : solver.members())
            if (member.coefficient != 0) ++get_counts(gene)[member.predictor];
    });
    regressions.for_each_observed(genes, [&](Index gene, const Column<Scalar>& correlations) {
        fit_gene(gene, correlations);
        std::vector<Link<Scalar>> links = select_largest_coefficients(solver, gene, paper.best);
        if (permutation_count > 0)
            keep_smallest_counts(links, get_counts(gene), paper);
        else
            links.resize(std::min(paper.fanout, std::ssize(links)));
        selected.links.insert(selected.links.end(), links.begin(), links.end());
    });
    return selected;
}

/// Merges each pair's two scores. The rules `either` and `both` give an unweighted network.
template <Real Scalar>
std::vector<Link<Scalar>> symmetrise_links(std::vector<Link<Scalar>> links, Symmetrisation rule) {
    links = merge_links(std::move(links), [rule](Link<Scalar>& link, const Link<Scalar>& reverse) {
        link.score = merge_directions(link.score, reverse.score, rule);
    });
    if (rule == Symmetrisation::either || rule == Symmetrisation::both) {
        for (Link<Scalar>& link : links) link.score = 1;
        sort_by_score(links);
    }
    return links;
}

/// Sets the links of `result`, whose ends are columns of `data.z`, and its scores, which start as 0.
template <Real Scalar, Real Working>
void run_published_procedure(const StandardisedData<Working>& data, IndexRange targets,
                             const Options& options, const Execution& execution, Result<Scalar>& result) {
    const PublishedOptions& paper = *options.published;
    result.permutations = options.permutations.value_or(500);
    result.lambda = paper.lambda
                        ? *paper.lambda
                        : cross_validate_penalty(data, targets, options, slice_progress(execution, 0, 0.1));
    const Regressions<Scalar> regressions(data, targets, slice_progress(execution, 0.1, 0.11));

    const Index block_size = targets.size() < 128 ? 4 : 8;
    auto [links, converged] =
        collect_links(slice_progress(execution, 0.11, 1), "permutations",
                      ceil_div(targets.size(), block_size), [&](Index task) {
                          return select_predictors(regressions, targets.get_chunk(task, block_size),
                                                   result.lambda, result.permutations, options);
                      });
    result.converged = converged;
    if (options.ranking)
        for (const Link<Scalar>& link : links)
            result.scores(data.columns[link.source], data.columns[link.target]) = link.score;
    result.edges = symmetrise_links(std::move(links), paper.symmetrisation);
    result.permutation_q.assign(result.edges.size(), 1);
}

}  // namespace nonet::labnet::detail
