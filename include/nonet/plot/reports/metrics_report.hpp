#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/metrics/measure_networks.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/boxes.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {
namespace detail {

inline constexpr std::array network_metric_titles = {"Nodes",
                                                     "Edges",
                                                     "Maximum degree",
                                                     "Transitivity",
                                                     "Mean clustering",
                                                     "Efficiency",
                                                     "Mean path length",
                                                     "Degree entropy (bits)",
                                                     "Small-worldness",
                                                     "Information Content (bits)"};

/// In the order of `network_metric_titles`.
inline std::array<double, network_metric_titles.size()> list_metric_values(const NetworkMetrics& metrics) {
    return {static_cast<double>(metrics.nodes),
            static_cast<double>(metrics.edges),
            static_cast<double>(metrics.max_degree),
            metrics.transitivity,
            metrics.mean_clustering,
            metrics.efficiency,
            metrics.mean_path_length,
            metrics.degree_entropy,
            metrics.small_worldness,
            metrics.information_content};
}

/// One metric across the networks: a bar for each of up to 20, or else a box plot.
NONET_LAZY Figure draw_network_metric(const std::string& title, const std::vector<std::string>& names,
                                      const std::vector<double>& values) {
    constexpr std::size_t max_bar_count = 20;
    if (values.size() > max_bar_count)
        return boxes({{"all networks", {values}}}, {.title = title, .width = third_width, .height = 260});
    std::vector<Bar> named_values;
    named_values.reserve(values.size());
    for (const double value : values) named_values.push_back({names[named_values.size()], value});
    return bars(named_values, {.title = title, .width = third_width});
}

}  // namespace detail

/// A page of networks' metrics: bars for up to 20 networks and box plots for more, then a table.
///
/// @throws Error  Unless there is one name for each network.
NONET_LAZY Report metrics_report(const std::vector<std::string>& names,
                                 const std::vector<NetworkMetrics>& networks) {
    nonet::detail::check_argument(names.size() == networks.size(), "names",
                                  "must have one element for each of {} networks, got {}", networks.size(),
                                  names.size());
    const auto& titles = detail::network_metric_titles;
    std::vector<std::vector<double>> columns(titles.size());
    std::vector<std::vector<std::string>> rows = {{"Network"}};
    rows[0].insert(rows[0].end(), titles.begin(), titles.end());
    for (std::size_t index = 0; index < networks.size(); ++index) {
        rows.push_back({names[index]});
        for (std::size_t column = 0; const double value : detail::list_metric_values(networks[index])) {
            columns[column++].push_back(value);
            rows.back().push_back(detail::format_number(value));
        }
    }
    std::vector<Figure> figures;
    for (std::size_t column = 1; column < titles.size(); ++column)
        figures.push_back(detail::draw_network_metric(titles[column], names, columns[column]));

    Report report("Network metrics",
                  format_count(std::ssize(networks), "network") + ", each unweighted and on its own nodes.");
    report.figures(figures);
    report.table(rows);
    return report;
}

/// The same for a result of `measure_networks`, with its warnings.
NONET_LAZY Report metrics_report(const MeasureResult& result) {
    Report report = metrics_report(result.names, result.networks);
    report.warnings(result.warnings);
    return report;
}

}  // namespace nonet::plot
