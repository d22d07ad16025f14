// Enrichment results as JSON.
#pragma once

#include <utility>

#include <nonet/core/precompiled.hpp>
#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/io/results/encode.hpp>
#include <nonet/io/results/json.hpp>

namespace nonet::io {

/// @cond
template <>
struct EnumNames<Distance> {
    static constexpr EnumEntry<Distance> list[] = {{Distance::automatic, "automatic"},
                                                   {Distance::hops, "hops"},
                                                   {Distance::path, "path"},
                                                   {Distance::line, "line"}};
};
template <>
struct EnumNames<EdgeLength> {
    static constexpr EnumEntry<EdgeLength> list[] = {{EdgeLength::automatic, "automatic"},
                                                     {EdgeLength::line, "line"},
                                                     {EdgeLength::log, "log"},
                                                     {EdgeLength::inverse, "inverse"},
                                                     {EdgeLength::weight, "weight"},
                                                     {EdgeLength::relative, "relative"}};
};
template <>
struct Fields<NeighbourhoodOptions> {
    static void visit(auto& options, auto field) {
        field("distance", options.distance);
        field("edge_length", options.edge_length);
        field("absolute_weights", options.absolute_weights);
        field("radius", options.radius);
        field("radius_percentile", options.radius_percentile);
    }
};
/// @endcond

/// An enrichment as it is stored: each attribute's enriched nodes, highest score first, with their scores
/// and q-values. Of the options `alpha` and `fdr`, the one that did not apply is null.
///
/// @param result   From `enrichment` or `enrich_network`.
/// @param options  The options that made it.
NONET_LAZY Json to_json(const EnrichmentResult& result, const EnrichmentOptions& options) {
    const NeighbourhoodSummary& summary = result.neighbourhoods;
    Json stored_options = encode(summary.options);
    stored_options["alpha"] = encode(options.alpha);
    stored_options["fdr"] = options.alpha ? Json() : Json(options.fdr);
    stored_options["permutations"] = encode(result.options.permutations);
    stored_options["precision"] = "double";

    Json attributes = Json::array();
    for (Index column = 0; column < result.scores.cols(); ++column) {
        const AttributeEnrichment& attribute = result.attributes[column];
        Json node_names = Json::array();
        Json scores = Json::array();
        Json q_values = Json::array();
        for (const Index node : attribute.enriched) {
            node_names.push_back(result.node_names.at(node));
            scores.push_back(result.scores(node, column));
            q_values.push_back(result.q_values(node, column));
        }
        attributes.push_back({{"name", attribute.name},
                              {"numeric", attribute.numeric},
                              {"known", attribute.known_count},
                              {"total", encode(attribute.total)},
                              {"mean_score", result.scores.col(column).mean()},
                              {"enriched", std::move(node_names)},
                              {"scores", std::move(scores)},
                              {"q", std::move(q_values)},
                              {"min_q", attribute.min_q}});
    }
    Json body = {{"nodes", result.scores.rows()},
                 {"distance", encode(summary.distance)},
                 {"edge_length", summary.distance == Distance::path ? encode(summary.edge_length) : Json()},
                 {"radius", summary.radius},
                 {"mean_neighbourhood", summary.mean_size},
                 {"neighbourhood_deviation", summary.size_deviation},
                 {"attributes", std::move(attributes)}};
    return make_envelope("enrich", std::move(stored_options), options.seed, std::move(body), result.warnings);
}

/// The same, with `result.options`.
NONET_LAZY Json to_json(const EnrichmentResult& result) {
    return to_json(result, result.options);
}

}  // namespace nonet::io
