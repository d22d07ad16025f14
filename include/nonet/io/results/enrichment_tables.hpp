// An enrichment result as TSV files.
#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/io/write/tsv.hpp>

namespace nonet::io {
namespace detail {

/// Nodes x attributes, in single precision. It may have millions of cells, so it is formatted row by row.
NONET_LAZY File make_node_attribute_file(std::string file_name, const Dense<double>& matrix,
                                         const EnrichmentResult& result,
                                         const std::vector<std::string>& node_names) {
    std::vector<Cell> header = {"node"};
    for (const AttributeEnrichment& attribute : result.attributes) header.emplace_back(attribute.name);
    std::vector<float> cells;  // Row-major.
    cells.reserve(matrix.size());
    for (Index node = 0; node < matrix.rows(); ++node)
        for (Index column = 0; column < matrix.cols(); ++column)
            cells.push_back(static_cast<float>(matrix(node, column)));
    return {std::move(file_name),
            [header = std::move(header), cells = std::move(cells), node_names](std::ostream& stream) {
                write_tsv_row(stream, header);
                std::vector<Cell> row(header.size());
                for (Index offset = 0; const std::string& name : node_names) {
                    row[0] = name;
                    for (Index column = 1; column < std::ssize(row); ++column) row[column] = cells[offset++];
                    write_tsv_row(stream, row);
                }
            }};
}

}  // namespace detail

/// An enrichment as tables: the attributes, each one's enriched nodes, and every node's scores and q-values.
///
/// @param result      From `enrichment`.
/// @param node_names  One for each node.
/// @return            Files for `write_files`, with relative paths.
NONET_LAZY std::vector<File> make_enrichment_tables(const EnrichmentResult& result,
                                                    const std::vector<std::string>& node_names) {
    nonet::detail::check_argument(std::ssize(node_names) == result.scores.rows(), "node_names",
                                  "must name each of {} nodes, got {}", result.scores.rows(),
                                  node_names.size());
    nonet::detail::check_argument(result.q_values.size() == result.scores.size(), "result.q_values",
                                  "must have {} entries, one for each score, got {}", result.scores.size(),
                                  result.q_values.size());
    Records attributes{{"name", "numeric", "known", "total", "enriched", "min_q"}};
    Records nodes{{"attribute", "node", "score", "q"}};
    for (Index column = 0; column < std::ssize(result.attributes); ++column) {
        const AttributeEnrichment& attribute = result.attributes[column];
        attributes.rows.push_back({attribute.name, attribute.numeric, attribute.known_count, attribute.total,
                                   attribute.enriched.size(), attribute.min_q});
        for (const Index node : attribute.enriched)
            nodes.rows.push_back({attribute.name, node_names.at(node), result.scores(node, column),
                                  result.q_values(node, column)});
    }
    std::vector<File> files;  // A braced list would copy each file's data.
    files.push_back(make_tsv_file("enrich_attributes.tsv", std::move(attributes)));
    files.push_back(make_tsv_file("enrich_nodes.tsv", std::move(nodes)));
    files.push_back(detail::make_node_attribute_file("enrich_scores.tsv", result.scores, result, node_names));
    files.push_back(
        detail::make_node_attribute_file("enrich_q_values.tsv", result.q_values, result, node_names));
    return files;
}

/// The same, with `result.node_names`.
NONET_LAZY std::vector<File> make_enrichment_tables(const EnrichmentResult& result) {
    return make_enrichment_tables(result, result.node_names);
}

}  // namespace nonet::io
