// The figures and the page of an enrichment result.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include <nonet/graph/edge.hpp>
#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/graph/enrichment/neighbourhoods.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/network.hpp>
#include <nonet/plot/reports/report.hpp>

namespace nonet::plot {

/// The network that attributes were mapped onto.
struct MappedNetwork {
    std::vector<std::string> names = {};  ///< One for each node.
    Sparse<double> links = {};            ///< Symmetric. Of over 30,000, only each node's strongest is drawn.
    Dense<double> coordinates = {};     ///< Nodes x 2 or more, of which two are drawn; or none for a layout.
    std::uint64_t seed = default_seed;  ///< Of the layout.
};

namespace detail {

/// Every link if there are at most 30,000, and otherwise each node's strongest.
inline std::vector<Line> select_drawn_links(const Sparse<double>& links) {
    const bool draws_all = links.nonZeros() <= 60'000;
    std::vector<Line> lines;
    for (Index node = 0; node < links.cols(); ++node) {
        Edge<double> strongest{node, node, 0};
        for (Sparse<double>::InnerIterator link(links, node); link; ++link) {
            if (draws_all && link.row() < node) lines.push_back({link.row(), node, 0});
            if (link.row() != node && std::abs(link.value()) > strongest.weight)
                strongest = {link.row(), node, std::abs(link.value())};
        }
        if (!draws_all && strongest.weight > 0) lines.push_back({strongest.source, node, 0});
    }
    return lines;
}

}  // namespace detail

/// The network with its enriched regions coloured. Up to seven attributes get a colour, chosen greedily
/// by the number of uncoloured nodes at which each is enriched.
inline Figure enrichment_map(const EnrichmentResult& result, const MappedNetwork& mapped) {
    const Index node_count = result.scores.rows();
    nonet::detail::check_argument(std::ssize(mapped.names) == node_count, "mapped.names",
                                  "must name each of {} nodes, got {}", node_count, mapped.names.size());
    nonet::detail::check_argument(mapped.links.rows() == node_count && mapped.links.cols() == node_count,
                                  "mapped.links", "must be {0} x {0}, got {1} x {2}", node_count,
                                  mapped.links.rows(), mapped.links.cols());
    nonet::detail::check_argument(mapped.coordinates.size() == 0 || mapped.coordinates.rows() == node_count,
                                  "mapped.coordinates", "must be empty or have {} rows, got {}", node_count,
                                  mapped.coordinates.rows());
    NetworkOptions style{.title = "Enriched regions",
                         .ungrouped = "none of these",
                         .labels = node_count <= 60 ? node_count : 0,
                         .width = full_width,
                         .height = node_count <= 200 ? 600.0 : 900.0,
                         .seed = mapped.seed};
    std::vector<Node> nodes(node_count);
    for (Index node = 0; node < node_count; ++node) {
        nodes[node] = {mapped.names[node], 0, -1};
        if (mapped.coordinates.cols() >= 2)
            style.positions.push_back({mapped.coordinates(node, 0), mapped.coordinates(node, 1)});
    }
    const auto count_uncoloured = [&](const AttributeEnrichment& attribute) {
        return std::ranges::count_if(attribute.enriched,
                                     [&](Index node) { return nodes.at(node).group < 0; });
    };
    for (Index group = 0; group < std::ssize(palette); ++group) {
        const auto next = std::ranges::max_element(result.attributes, {}, count_uncoloured);
        if (next == result.attributes.end() || count_uncoloured(*next) == 0) break;
        style.groups.push_back(next->name);
        for (const Index node : next->enriched)
            if (nodes[node].group < 0) nodes[node] = {mapped.names[node], 0.2, group, next->name};
    }
    return network(nodes, detail::select_drawn_links(mapped.links), style);
}

/// A page about where in a network the attributes are enriched.
inline Report enrichment_report(const EnrichmentResult& result, const MappedNetwork& mapped) {
    using namespace detail;
    const Figure map = enrichment_map(result, mapped);
    const auto enriched_count = std::ranges::count_if(
        result.attributes, [](const AttributeEnrichment& attribute) { return !attribute.enriched.empty(); });
    const std::string criterion =
        result.options.alpha
            ? std::format(
                  "p < {:g}. These p-values are not adjusted for the number of nodes or attributes; the "
                  "q-values are.",
                  *result.options.alpha)
            : std::format("q ≤ {:g}: the false discovery rate over all nodes and attributes together.",
                          result.options.fdr);
    Report report(
        "Enrichment: where attributes gather",
        "A node is enriched if its neighbourhood holds more of an attribute than chance explains, at " +
            criterion);

    report.warnings(result.warnings);
    report.facts({{std::to_string(mapped.names.size()), "nodes"},
                  {format_number(result.neighbourhoods.mean_size), "in the mean neighbourhood"},
                  {std::to_string(result.attributes.size()), "attributes"},
                  {std::to_string(enriched_count), "enriched somewhere"}});
    report.figures({map});

    std::vector<Bar> top_attributes;
    std::vector<std::vector<std::string>> rows = {
        {"Attribute", "Best node", "Its −log10 p", "Its q", "Enriched nodes"}};
    for (const Index column : rank_attributes(result, 200)) {
        const AttributeEnrichment& attribute = result.attributes[column];
        if (attribute.enriched.empty()) break;
        if (top_attributes.size() < 20)
            top_attributes.push_back({attribute.name, static_cast<double>(attribute.enriched.size()), 0, 4});
        rows.push_back({attribute.name, mapped.names.at(attribute.enriched[0]),
                        format_two_decimals(result.scores(attribute.enriched[0], column)),
                        std::format("{:.2g}", attribute.min_q), std::to_string(attribute.enriched.size())});
    }
    if (top_attributes.empty()) return report;
    report.section("The most widely enriched attributes");
    report.figures({bars(top_attributes,
                         {.axis = {.label = "Enriched nodes", .integer_ticks = true}, .width = full_width})});
    report.table(rows, 2);
    return report;
}

}  // namespace nonet::plot
