#pragma once

#include <optional>
#include <vector>

#include <nonet/graph/compare/comparison.hpp>
#include <nonet/graph/metrics/betweenness.hpp>
#include <nonet/graph/metrics/degree.hpp>
#include <nonet/labnet/result.hpp>
#include <nonet/labnet/simulation.hpp>
#include <nonet/stats/correlation.hpp>

namespace nonet::labnet {

/// The options of `evaluate`.
struct EvaluationOptions {
    std::vector<Index> regulators = {};  ///< Compare only links from these; by default the run's.
    Execution execution = {};            ///< For the betweenness.
};

/// How a result compares with a known network.
struct Evaluation {
    Confusion undirected = {};           ///< The edges as pairs.
    Confusion directed = {};             ///< The edges in their more probable directions.
    double degree_correlation = 0;       ///< Between the genes' degrees in the two networks.
    double betweenness_correlation = 0;  ///< Between their betweenness centralities.
    std::optional<RankingResult> undirected_ranking = {};  ///< If the result has scores and the truth a link.
    std::optional<RankingResult> directed_ranking = {};    ///< Likewise.
};

/// Scores a result against a known network.
///
/// @param result   From `labnet::infer`.
/// @param truth    Genes x genes; a non-zero entry (k, j) is the link k -> j.
/// @param options  See `EvaluationOptions`.
/// @throws Error   If `truth` is not genes x genes.
template <Real Scalar, Matrix Truth>
Evaluation evaluate(const Result<Scalar>& result, const Truth& truth, const EvaluationOptions& options = {}) {
    const std::vector<Index>& sources = options.regulators.empty() ? result.regulators : options.regulators;
    const ComparisonOptions undirected{.sources = sources};
    const ComparisonOptions directed{.directed = true, .sources = sources};
    std::vector<Edge<double>> true_edges;
    for (const auto& [a, b] :
         nonet::detail::ComparedPairs(result.genes, undirected).list_links(truth, "truth"))
        true_edges.push_back({a, b});
    std::vector<Edge<double>> found_edges;
    for (const Link<Scalar>& link : result.edges) found_edges.push_back({link.source, link.target});
    const UnweightedGraph true_graph(result.genes, true_edges);
    const UnweightedGraph found_graph(result.genes, found_edges);
    const Sparse<double> found = arrow_matrix(result.genes, found_edges);
    const Vector<double> found_betweenness =
        betweenness(found_graph, slice_progress(options.execution, 0, 0.5));
    const Vector<double> true_betweenness =
        betweenness(true_graph, slice_progress(options.execution, 0.5, 1));

    Evaluation evaluation{.undirected = confusion(found, truth, undirected),
                          .directed = confusion(found, truth, directed),
                          .degree_correlation = correlation(degree(found_graph), degree(true_graph)),
                          .betweenness_correlation = correlation(found_betweenness, true_betweenness)};
    if (result.scores.size() > 0 &&
        evaluation.directed.true_positives + evaluation.directed.false_negatives > 0) {
        evaluation.undirected_ranking = score_ranking(result.scores, truth, undirected);
        evaluation.directed_ranking = score_ranking(result.scores, truth, directed);
    }
    return evaluation;
}

}  // namespace nonet::labnet
