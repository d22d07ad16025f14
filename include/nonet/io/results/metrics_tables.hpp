#pragma once

#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/metrics/measure_networks.hpp>
#include <nonet/io/write/tsv.hpp>

namespace nonet::io {

/// metrics_networks.tsv, with one row for each network.
///
/// @return        Files for `prepend_directory` and `write_files`.
/// @throws Error  Unless there is one name for each network.
NONET_LAZY std::vector<File> make_metrics_tables(const std::vector<std::string>& names,
                                                 const std::vector<NetworkMetrics>& networks) {
    nonet::detail::check_argument(names.size() == networks.size(), "names",
                                  "must have one element for each of {} networks, got {}", networks.size(),
                                  names.size());
    Records table{{"name", "nodes", "edges", "max_degree", "transitivity", "mean_clustering", "efficiency",
                   "mean_path_length", "degree_entropy", "small_worldness", "information_content"}};
    for (Index index = 0; const NetworkMetrics& metrics : networks)
        table.rows.push_back({names[index++], metrics.nodes, metrics.edges, metrics.max_degree,
                              metrics.transitivity, metrics.mean_clustering, metrics.efficiency,
                              metrics.mean_path_length, metrics.degree_entropy, metrics.small_worldness,
                              metrics.information_content});
    return {make_tsv_file("metrics_networks.tsv", std::move(table))};
}

/// The same for a result of `measure_networks`, and metrics_nodes.tsv if it has the metrics of single nodes.
///
/// @param result       From `measure_networks`.
/// @param node_labels  For each network, the labels of its nodes. A node without one is shown by its index.
NONET_LAZY std::vector<File> make_metrics_tables(
    const MeasureResult& result, const std::vector<std::vector<std::string>>& node_labels = {}) {
    std::vector<File> files = make_metrics_tables(result.names, result.networks);
    if (result.nodes.empty()) return files;
    const std::vector<std::string> no_labels;
    Records table{{"network", "node", "degree", "clustering", "betweenness"}};
    for (Index network = 0; network < std::ssize(result.nodes); ++network) {
        const auto& [degrees, coefficients, centralities] = result.nodes[network];
        const auto& labels = network < std::ssize(node_labels) ? node_labels[network] : no_labels;
        for (Index node = 0; node < std::ssize(degrees); ++node)
            table.rows.push_back({result.names.at(network), nonet::detail::get_name(labels, node),
                                  degrees[node], coefficients.at(node), centralities.at(node)});
    }
    files.push_back(make_tsv_file("metrics_nodes.tsv", std::move(table)));
    return files;
}

}  // namespace nonet::io
