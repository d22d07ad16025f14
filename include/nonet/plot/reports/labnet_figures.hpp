#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/format_message.hpp>
#include <nonet/core/names.hpp>
#include <nonet/labnet/evaluate.hpp>
#include <nonet/labnet/options.hpp>
#include <nonet/labnet/result.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/chart.hpp>
#include <nonet/plot/charts/network.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {
namespace detail {

/// The maximum number of links in `labnet_network`.
inline constexpr std::size_t max_gene_links = 20'000;

/// The number of genes in `labnet_hubs`, and the maximum number that is marked as hubs.
inline constexpr Index max_hub_count = 15;

/// A gene with at least one link.
struct LinkedGene {
    Index index = 0;
    std::string name = {};
    labnet::GeneDegree degree = {};
    bool is_hub =
        false;  // Its degree is at least 3 and twice the median, and its rank below `max_hub_count`.
};

/// By descending degree, then by index.
template <Real Scalar>
std::vector<LinkedGene> rank_linked_genes(const labnet::Result<Scalar>& result) {
    nonet::detail::check_names(result.names, result.genes, "gene");
    const auto degrees = labnet::count_degrees(result);
    std::vector<std::pair<Index, Index>> order;  // (-degree, gene)
    for (Index gene = 0; gene < result.genes; ++gene)
        if (degrees[gene].total() > 0) order.emplace_back(-degrees[gene].total(), gene);
    std::ranges::sort(order);
    std::vector<LinkedGene> genes;
    for (const auto& [negated_degree, gene] : order) {
        const Index median = -order[order.size() / 2].first;
        const bool is_hub =
            std::ssize(genes) < max_hub_count && -negated_degree >= std::max<Index>(3, 2 * median);
        genes.push_back({gene, nonet::detail::get_name(result.names, gene), degrees[gene], is_hub});
    }
    return genes;
}

}  // namespace detail

/// The linked genes, sized by degree, with the hubs marked. It shows the 20,000 links of highest score.
///
/// @param result   From `labnet::infer`.
/// @param options  Those of the run, for the seed of the layout.
template <Real Scalar>
Figure labnet_network(const labnet::Result<Scalar>& result, const labnet::Options& options) {
    using detail::format_number;
    const auto genes = detail::rank_linked_genes(result);
    const std::span links(result.edges.data(), std::min(result.edges.size(), detail::max_gene_links));
    std::vector<bool> is_shown(result.genes);
    for (const labnet::Link<Scalar>& link : links) is_shown[link.source] = is_shown[link.target] = true;

    const Index max_degree = genes.empty() ? 1 : genes[0].degree.total();
    const auto scale_degree = [&](Index degree) {
        return (std::sqrt(degree) - 1) / (std::sqrt(std::max<Index>(max_degree, 6)) - 1);
    };
    std::vector<Node> nodes;
    std::vector<Index> node_indices(result.genes);
    for (const detail::LinkedGene& gene : genes) {
        if (!is_shown[gene.index]) continue;
        node_indices[gene.index] = std::ssize(nodes);
        nodes.push_back({gene.name, scale_degree(gene.degree.total()), gene.is_hub ? 1 : 0,
                         format_count(gene.degree.total(), "link")});
    }

    const double max_score = links.empty() ? 1 : static_cast<double>(links.front().score);
    const double min_score = links.empty() ? 1 : static_cast<double>(links.back().score);
    const auto scale_score = [&](double score) {
        return max_score > min_score ? 0.6 * (score - min_score) / (max_score - min_score) : 0.2;
    };
    std::vector<Line> lines;
    for (const labnet::Link<Scalar>& link : links) {
        const auto score = static_cast<double>(link.score);
        lines.push_back(
            {node_indices[link.source], node_indices[link.target], scale_score(score), link.sign < 0 ? 1 : 0,
             "score " + format_number(score) + (options.published ? "" : ", q " + format_number(link.q, 2))});
    }

    const bool is_large = nodes.size() > 60;
    NetworkOptions style{.title = std::format("{} among {}", format_count(std::ssize(lines), "link"),
                                              format_count(std::ssize(nodes), "gene")),
                         .size_title = "Links",
                         .sizes = {{0, "1"}},
                         .strength_title = "Score",
                         .strengths = {{scale_score(min_score), format_number(min_score, 2)}},
                         .kinds = {"rise together", "one falls as the other rises"},
                         .labels = nodes.size() <= 200 ? 200 : 40,
                         .groups_attract = false,
                         .width = is_large ? full_width : 2 * third_width + 12,
                         .height = nodes.size() > 400 ? 1000.0
                                   : is_large         ? 760.0
                                                      : 560.0,
                         .seed = options.seed};
    if (!nodes.empty() && genes[0].is_hub) style.groups = {"gene", "hub"};
    if (max_degree > 1) style.sizes.push_back({scale_degree(max_degree), std::to_string(max_degree)});
    if (max_score > min_score)
        style.strengths.push_back({scale_score(max_score), format_number(max_score, 2)});
    return network(nodes, lines, style);
}

/// The same, with `result.options`.
template <Real Scalar>
Figure labnet_network(const labnet::Result<Scalar>& result) {
    return labnet_network(result, result.options);
}

/// The 15 genes of highest degree.
template <Real Scalar>
Figure labnet_hubs(const labnet::Result<Scalar>& result) {
    std::vector<Bar> top;
    for (const detail::LinkedGene& gene : detail::rank_linked_genes(result)) {
        if (std::ssize(top) == detail::max_hub_count) break;
        top.push_back({.name = gene.name,
                       .value = static_cast<double>(gene.degree.total()),
                       .group = gene.is_hub ? 1 : 0,
                       .note = std::format("{} ({})", gene.degree.total(), gene.degree.targets)});
    }
    return bars(top, {.title = "The most linked genes",
                      .axis = {.label = "Links (in brackets: as regulator)", .integer_ticks = true},
                      .width = third_width});
}

/// The number of links that each false discovery rate would report, with `options.fdr` marked.
template <Real Scalar>
Figure labnet_discoveries(const labnet::Result<Scalar>& result, const labnet::Options& options) {
    Series counts{.marks = result.discoveries.size() > 30 ? Marks::line : Marks::line_and_points};
    for (const auto& [q, link_count] : result.discoveries) {
        counts.x.push_back(q);
        counts.y.push_back(static_cast<double>(link_count));
    }
    return chart({counts},
                 {.title = "Links against q",
                  .x = {.label = "False discovery rate q", .log = true},
                  .y = {.label = "Links", .low = 0, .integer_ticks = true},
                  .x_guides = {{options.fdr, "reported: q ≤ " + detail::format_number(options.fdr)}},
                  .width = half_width});
}

/// The same, with `result.options`.
template <Real Scalar>
Figure labnet_discoveries(const labnet::Result<Scalar>& result) {
    return labnet_discoveries(result, result.options);
}

/// Precision against recall along the ranking, if there is one, and for the reported links.
inline Figure precision_recall(const labnet::Evaluation& evaluation) {
    std::vector<Series> series;
    std::vector<Guide> chance;
    const auto add_series = [&](const std::string& name, const std::optional<RankingResult>& ranking,
                                const Confusion& counts, Index group) {
        if (ranking) {
            Series curve{.name = name + ", AUPR " + detail::format_number(ranking->aupr),
                         .marks = Marks::line,
                         .group = group};
            // A step function, whose integral is the average precision.
            for (double recall = 0; const PrecisionRecall& point : ranking->curve) {
                curve.x.insert(curve.x.end(), {std::exchange(recall, point.recall), point.recall});
                curve.y.insert(curve.y.end(), 2, point.precision);
            }
            series.push_back(std::move(curve));
        }
        if (counts.true_positives + counts.false_positives == 0) return;
        series.push_back({.name = "reported " + name,
                          .x = {counts.recall()},
                          .y = {counts.precision()},
                          .marks = Marks::points,
                          .group = group});
    };
    add_series("pairs", evaluation.undirected_ranking, evaluation.undirected, 0);
    add_series("directions", evaluation.directed_ranking, evaluation.directed, 1);
    if (evaluation.undirected_ranking)
        chance.push_back({evaluation.undirected_ranking->chance, "guessing pairs"});
    return chart(series, {.title = "Against the known network",
                          .x = {.label = "Recall", .low = 0, .high = 1},
                          .y = {.label = "Precision", .low = 0, .high = 1},
                          .y_guides = chance,
                          .width = half_width});
}

}  // namespace nonet::plot
