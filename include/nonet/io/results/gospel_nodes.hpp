// GOSPEL's rankings of nodes as JSON and as tables.
#pragma once

#include <concepts>
#include <cstddef>
#include <ostream>
#include <ranges>
#include <utility>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/node_scores.hpp>
#include <nonet/io/results/encode.hpp>
#include <nonet/io/results/json.hpp>
#include <nonet/io/write/tsv.hpp>

namespace nonet::io {
namespace detail {

NONET_LAZY Json encode_node_scores(const std::vector<gospel::NodeScore>& scores, std::size_t max_count) {
    Json records = Json::array();
    for (const gospel::NodeScore& score : scores | std::views::take(max_count))
        records.push_back(make_record({{"name", score.name}, {"similarity", score.similarity}}));
    return records;
}

}  // namespace detail

/// A contrast as it is stored under the key "contrast".
template <std::same_as<gospel::Contrast> Contrast>
Json to_json(const Contrast& contrast) {
    return detail::make_record(
        {{"nodes", detail::encode_node_scores(contrast.nodes, contrast.nodes.size())}});
}

/// The 100 least explained nodes of each network, under its name.
template <std::same_as<gospel::UnexplainedNodes> Ranking>
Json to_json(const std::vector<Ranking>& rankings) {
    constexpr std::size_t max_node_count = 100;
    Json json = Json::object();
    for (const auto& [name, nodes] : rankings) json[name] = detail::encode_node_scores(nodes, max_node_count);
    return json;
}

/// gospel_contrast.tsv, with every scored node, for `write_files`.
NONET_LAZY File make_contrast_table(const gospel::Contrast& contrast) {
    Records table{{"node", "similarity"}};
    for (const gospel::NodeScore& score : contrast.nodes)
        table.rows.push_back({score.name, score.similarity});
    return make_tsv_file("gospel_contrast.tsv", std::move(table));
}

/// gospel_unexplained.tsv, with every scored node of every network, and gospel_unexplained.json.
NONET_LAZY std::vector<File> make_unexplained_files(const std::vector<gospel::UnexplainedNodes>& rankings) {
    Records table{{"network", "node", "similarity"}};
    for (const auto& [name, nodes] : rankings)
        for (const gospel::NodeScore& score : nodes)
            table.rows.push_back({name, score.name, score.similarity});
    return {make_tsv_file("gospel_unexplained.tsv", std::move(table)),
            {"gospel_unexplained.json",
             [json = to_json(rankings)](std::ostream& stream) { write_json(stream, json); }}};
}

}  // namespace nonet::io
