#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/names.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/metrics/measure_networks.hpp>
#include <nonet/io/results/json.hpp>

namespace nonet::io {

/// One record of the stored `networks`.
struct NamedMetrics {
    std::string name = {};        ///< The network's name.
    NetworkMetrics metrics = {};  ///< Its metrics.
};

/// @cond
template <>
struct Fields<NamedMetrics> {
    static void visit(auto& network, auto field) {
        field("name", network.name);
        field("nodes", network.metrics.nodes);
        field("edges", network.metrics.edges);
        field("max_degree", network.metrics.max_degree);
        field("transitivity", network.metrics.transitivity);
        field("mean_clustering", network.metrics.mean_clustering);
        field("efficiency", network.metrics.efficiency);
        field("mean_path_length", network.metrics.mean_path_length);
        field("degree_entropy", network.metrics.degree_entropy);
        field("small_worldness", network.metrics.small_worldness);
        field("information_content", network.metrics.information_content);
    }
};
/// @endcond

/// The stored form of a result of `measure_networks`, without the metrics of single nodes.
template <std::same_as<MeasureResult> Result>
Json to_json(const Result& result) {
    std::vector<NamedMetrics> records;
    records.reserve(result.networks.size());
    for (const NetworkMetrics& metrics : result.networks)
        records.push_back({nonet::detail::get_name(result.names, std::ssize(records)), metrics});
    Json options = Json::object();
    options["density"] = encode(result.options.density);
    options["random_graphs"] = result.options.random_graphs;
    options["precision"] = result.precision;
    Json body = Json::object();
    body["networks"] = encode(records);
    return make_envelope("metrics", std::move(options), result.options.seed, std::move(body),
                         result.warnings);
}

/// The inverse of `to_json`.
/// @throws Error  If the JSON is not a result of metrics.
NONET_LAZY MeasureResult metrics_from_json(const Json& json) {
    check_envelope(json, "metrics");
    MeasureResult result;
    for (auto& [name, metrics] : decode<std::vector<NamedMetrics>>(json, "networks")) {
        result.names.push_back(std::move(name));
        result.networks.push_back(std::move(metrics));
    }
    result.options.names = result.names;
    decode_if_present(json, "warnings", result.warnings);
    decode_if_present(json, "seed", result.options.seed);
    if (json.contains("options")) {
        const Json& options = json["options"];
        decode_if_present(options, "density", result.options.density);
        decode_if_present(options, "random_graphs", result.options.random_graphs);
        decode_if_present(options, "precision", result.precision);
    }
    return result;
}

}  // namespace nonet::io
