// The figures of GOSPEL's rankings of nodes, and of the node features.
#pragma once

#include <algorithm>
#include <cstddef>
#include <format>
#include <functional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/node_scores.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/chart.hpp>
#include <nonet/plot/reports/network_of_networks.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {

/// The least similar nodes as bars, with a line at the median of all.
///
/// @param nodes      Least similar first, as in `gospel::Contrast` and `gospel::UnexplainedNodes`.
/// @param title      Above the chart.
/// @param bar_count  The maximum number of nodes shown.
/// @param width      In pixels.
NONET_LAZY Figure draw_least_similar_nodes(const std::vector<gospel::NodeScore>& nodes, std::string title,
                                           std::size_t bar_count = 15, double width = half_width) {
    std::vector<Bar> items;
    for (const gospel::NodeScore& score : nodes | std::views::take(bar_count))
        items.push_back({.name = score.name,
                         .value = score.similarity,
                         .group = 1,
                         .note = detail::format_two_decimals(score.similarity)});
    BarOptions options{.title = std::move(title), .axis = {.label = "Similarity", .high = 1}, .width = width};
    if (!nodes.empty()) options.guides = {{nodes[nodes.size() / 2].similarity, "median of all nodes"}};
    return bars(items, options);
}

/// The similarity of all nodes against their rank. A step shows how many nodes differ.
NONET_LAZY Figure draw_similarity_by_rank(const gospel::Contrast& contrast, double width = half_width) {
    constexpr std::size_t max_point_count = 1000;
    Series series{.marks = Marks::line, .group = 1};
    for (std::size_t rank = 0; rank < contrast.nodes.size();
         rank += 1 + contrast.nodes.size() / max_point_count) {
        series.x.push_back(static_cast<double>(rank + 1));
        series.y.push_back(contrast.nodes[rank].similarity);
    }
    return chart({series}, {.title = std::format("All {} scored nodes", contrast.nodes.size()),
                            .x = {.label = "Rank", .integer_ticks = true},
                            .y = {.label = "Similarity", .high = 1},
                            .width = width,
                            .height = 400});
}

/// The fraction of each network's kernel that the node features explain, for the 30 highest.
template <Real Scalar>
Figure draw_feature_r_squared(const gospel::Result<Scalar>& result) {
    constexpr std::size_t max_bar_count = 30;
    std::vector<Bar> items;
    for (const auto& [name, r_squared] : std::views::zip(result.names, result.feature_r_squared))
        items.push_back(
            {.name = name, .value = r_squared, .group = 4, .note = detail::format_two_decimals(r_squared)});
    std::ranges::stable_sort(items, std::greater(), &Bar::value);
    items.resize(std::min(items.size(), max_bar_count));
    return bars(items, {.title = "Explained by the node features",
                        .axis = {.label = "R²", .low = 0, .high = 1},
                        .width = half_width});
}

}  // namespace nonet::plot
