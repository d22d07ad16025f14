// The figures of a GOSPEL result and of the disease study.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <format>
#include <functional>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/study_result.hpp>
#include <nonet/graph/compare/references.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/heat_map.hpp>
#include <nonet/plot/reports/network_of_networks.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {
namespace detail {

/// A heat map of a symmetric matrix without its diagonal. The networks are ordered by group, in the order of
/// the groups' first members, and those without a group come last.
template <Real Scalar>
Figure draw_pair_map(const Dense<Scalar>& values, const LinkedNetworks& linked, HeatMapOptions options) {
    const Index count = std::ssize(linked.networks);
    const auto get_sort_key = [&](Index network) -> Index {
        if (linked.groups.empty() || linked.groups.at(network).empty()) return count;
        return std::ranges::find(linked.groups, linked.groups[network]) - linked.groups.begin();
    };
    auto order = std::views::iota(Index{0}, count) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, {}, get_sort_key);

    for (const Index network : order) options.rows.push_back(linked.networks[network]);
    options.columns = options.rows;
    Dense<Scalar> ordered = values(order, order);
    ordered.diagonal().setConstant(std::numeric_limits<Scalar>::quiet_NaN());
    return heat_map(ordered, options);
}

template <Matrix M>
void check_pair_matrix(const M& matrix, Index count, std::string_view argument) {
    nonet::detail::check_argument(matrix.rows() == count && matrix.cols() == count, argument,
                                  "must be {0} x {0}, got {1} x {2}", count, matrix.rows(), matrix.cols());
}

/// One bar per coefficient, by decreasing magnitude.
template <Real Scalar>
std::vector<Bar> make_coefficient_bars(const gospel::Regression<Scalar>& regression,
                                       const std::vector<std::string>& names) {
    std::vector<Bar> items;
    for (const gospel::Coefficient<Scalar>& coefficient : regression.coefficients) {
        const auto value = static_cast<double>(coefficient.value);
        items.push_back(
            {.name = names.at(coefficient.predictor),
             .value = value,
             .error = std::isfinite(coefficient.error) ? static_cast<double>(coefficient.error) : 0,
             .group = value < 0 ? 5 : 4,
             .note = format_two_decimals(value)});
    }
    std::ranges::stable_sort(items, std::greater(), [](const Bar& bar) { return std::abs(bar.value); });
    return items;
}

}  // namespace detail

/// A result's links, with its tissues sized by their mean enrichment.
/// @throws Error  If `study` lacks one of the result's networks.
template <Real Scalar>
LinkedNetworks linked_networks(const gospel::Result<Scalar>& result, const gospel::StudyResult& study,
                               std::string name = "Network of networks") {
    LinkedNetworks linked = linked_networks(result, std::move(name));
    linked.size_name = "Mean enrichment";
    for (std::size_t network = 0; network < result.names.size(); ++network) {
        const gospel::Tissue* tissue = study.find_tissue(result.names[network]);
        nonet::detail::check_argument(tissue != nullptr, "study",
                                      "must have a tissue for each network, but has no tissue '{}'",
                                      result.names[network]);
        linked.sizes[network] = tissue->mean_score;
    }
    return linked;
}

/// The pairwise alignments, with the networks ordered by community.
template <Real Scalar>
Figure alignment_map(const gospel::Result<Scalar>& result, double width = half_width) {
    detail::check_pair_matrix(result.alignments, std::ssize(result.names), "result.alignments");
    const bool has_negative = (result.alignments.array() < 0).any();
    return detail::draw_pair_map<double>(
        result.alignments.template cast<double>(), linked_networks(result),
        {.title = "Pairwise alignments",
         .colour = {.label = "Alignment", .low = has_negative ? std::nullopt : std::optional(0.0)},
         .width = width});
}

/// One bar chart of coefficients and standard errors for each response with a predictor, by decreasing R².
/// The charts share their axis, and each shows its 12 largest coefficients.
///
/// @param result           From `gospel::infer` or `gospel::regress`.
/// @param max_chart_count  The maximum number of charts.
template <Real Scalar>
std::vector<Figure> coefficient_charts(const gospel::Result<Scalar>& result,
                                       std::size_t max_chart_count = 18) {
    using Regression = gospel::Regression<Scalar>;
    std::vector<Regression> regressions = result.regressions;
    std::erase_if(regressions, [](const Regression& regression) { return regression.coefficients.empty(); });
    std::ranges::stable_sort(regressions, std::greater(), &Regression::r_squared);
    regressions.resize(std::min(regressions.size(), max_chart_count));

    BarOptions options{.axis = {.label = "Coefficient", .low = 0, .high = 0},
                       .width = regressions.size() > 2 ? third_width : half_width};
    for (const Regression& regression : regressions) {
        for (const Bar& bar : detail::make_coefficient_bars(regression, result.names)) {
            options.axis.low = std::min(*options.axis.low, 1.04 * (bar.value - bar.error));
            options.axis.high = std::max(*options.axis.high, 1.04 * (bar.value + bar.error));
            options.name_width = std::max(options.name_width, detail::estimate_text_width(bar.name));
        }
    }

    constexpr std::size_t max_bar_count = 12;
    std::vector<Figure> figures;
    for (const Regression& regression : regressions) {
        std::vector<Bar> items = detail::make_coefficient_bars(regression, result.names);
        options.title = std::format("{}, R² {}", result.names.at(regression.response),
                                    detail::format_two_decimals(static_cast<double>(regression.r_squared)));
        if (items.size() > max_bar_count) {
            options.title += std::format(" ({} of {})", max_bar_count, items.size());
            items.resize(max_bar_count);
        }
        figures.push_back(bars(items, options));
    }
    return figures;
}

/// For each pair, whether a result, a reference, both or neither link it: the paper's Fig. 4.
///
/// @param comparison  From `link_consistency`.
/// @param name        The reference's name.
/// @param width       In pixels.
template <std::same_as<LinkConsistency> Comparison = LinkConsistency>
Figure agreement_map(const Comparison& comparison, const std::string& name, double width = half_width) {
    const Index count = std::ssize(comparison.names);
    detail::check_pair_matrix(comparison.found, count, "comparison.found");
    detail::check_pair_matrix(comparison.reference, count, "comparison.reference");
    const auto to_indicator = [](const auto& network) {
        Dense<double> indicator = Dense<double>::Zero(network.rows(), network.cols());
        nonet::detail::for_each_nonzero(
            network, [&](Index i, Index j, double) { indicator(i, j) = indicator(j, i) = 1; });
        return indicator;
    };
    const auto make_category = [](std::string_view label, Index pair_count, Colour colour) {
        return Category{std::format("{} ({})", label, pair_count), colour};
    };
    const Confusion& counts = comparison.counts;
    return detail::draw_pair_map<double>(
        to_indicator(comparison.found) + 2 * to_indicator(comparison.reference),
        {.networks = comparison.names},
        {.title = "Against " + name,
         .categories = {make_category("neither", counts.true_negatives, sequential_colour(0)),
                        make_category("only here", counts.false_positives, group_colour(1)),
                        make_category("only there", counts.false_negatives, group_colour(4)),
                        make_category("both", counts.true_positives, sequential_colour(1))},
         .width = width});
}

/// The mean enrichment of the 30 most enriched tissues, in decreasing order.
template <std::same_as<gospel::StudyResult> Study = gospel::StudyResult>
Figure tissue_enrichment(const Study& study) {
    constexpr std::size_t max_bar_count = 30;
    auto tissues = study.tissues;
    std::ranges::stable_sort(tissues, std::greater(), &gospel::Tissue::mean_score);
    std::vector<Bar> items;
    for (const gospel::Tissue& tissue : tissues | std::views::take(max_bar_count))
        items.push_back(
            {.name = tissue.name,
             .value = tissue.mean_score,
             .group = tissue.kept ? 4 : -1,
             .note = detail::format_two_decimals(tissue.mean_score) + (tissue.kept ? "" : ", left out")});
    return bars(
        items,
        {.title = "Enrichment for risk genes", .axis = {.label = "Mean of −log10 p"}, .width = half_width});
}

}  // namespace nonet::plot
