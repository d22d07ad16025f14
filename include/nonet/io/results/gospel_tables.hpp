#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/study_result.hpp>
#include <nonet/io/write/graphml.hpp>
#include <nonet/io/write/tsv.hpp>

namespace nonet::io {
namespace detail {

template <Real Scalar>
Records tabulate_links(const gospel::Result<Scalar>& result) {
    Records table{{"source", "target", "weight", "alignment"}};
    for (const auto& [source, target, weight] : result.edges)
        table.rows.push_back(
            {result.names.at(source), result.names.at(target), weight, result.alignments(source, target)});
    return table;
}

template <Real Scalar>
Records tabulate_networks(const gospel::Result<Scalar>& result, const gospel::StudyResult& study) {
    std::vector<Cell> r_squared(result.names.size());
    for (const gospel::Regression<Scalar>& regression : result.regressions)
        r_squared.at(regression.response) = regression.r_squared;
    Records table{{"name", "community", "r_squared", "mean_enrichment"}};
    for (Index network = 0; network < std::ssize(result.names); ++network) {
        const gospel::Tissue* tissue = study.find_tissue(result.names[network]);
        table.rows.push_back({result.names[network],
                              result.communities.empty() ? Cell() : result.communities.at(network),
                              r_squared[network], tissue ? tissue->mean_score : Cell()});
        if (!result.feature_r_squared.empty())
            table.rows.back().emplace_back(result.feature_r_squared.at(network));
    }
    if (!result.feature_r_squared.empty()) table.columns.emplace_back("feature_r_squared");
    return table;
}

template <Real Scalar>
Records tabulate_coefficients(const gospel::Result<Scalar>& result) {
    Records table{{"response", "predictor", "coefficient", "error", "group"}};
    for (const gospel::Regression<Scalar>& regression : result.regressions)
        for (const auto& [predictor, value, error, group] : regression.coefficients)
            table.rows.push_back(
                {result.names.at(regression.response), result.names.at(predictor), value, error, group});
    return table;
}

template <Real Scalar>
Records tabulate_alignments(const gospel::Result<Scalar>& result) {
    Records table{{"network"}};
    for (Index row = 0; row < result.alignments.rows(); ++row) {
        table.columns.push_back(result.names[row]);
        table.rows.push_back({result.names[row]});
        for (Index column = 0; column < result.alignments.cols(); ++column)
            table.rows.back().emplace_back(result.alignments(row, column));
    }
    return table;
}

NONET_LAZY Records tabulate_enriched_nodes(const gospel::StudyResult& study) {
    Records table{{"network", "node"}};
    for (const gospel::Tissue& tissue : study.tissues)
        for (const Index node : tissue.enriched)
            table.rows.push_back({tissue.name, nonet::detail::get_name(study.options.node_names, node)});
    return table;
}

}  // namespace detail

/// A GOSPEL result as tables of links, networks, coefficients, alignments and enriched nodes, and as GraphML.
///
/// @param result  From `gospel::infer` or `gospel::regress`.
/// @param study   From `gospel::study`. Without it, the mean enrichments are missing and the table of
///                enriched nodes has no rows.
/// @return        Files for `write_files`, with paths relative to the output directory.
template <Real Scalar>
std::vector<File> make_gospel_tables(const gospel::Result<Scalar>& result,
                                     const std::optional<gospel::StudyResult>& study = {}) {
    const Index network_count = std::ssize(result.names);
    nonet::detail::check_argument(
        result.alignments.rows() == network_count && result.alignments.cols() == network_count,
        "result.alignments", "must be {0} x {0}, got {1} x {2}", network_count, result.alignments.rows(),
        result.alignments.cols());
    const gospel::StudyResult study_or_empty = study.value_or(gospel::StudyResult{});
    const Records links = detail::tabulate_links(result);
    const Records networks = detail::tabulate_networks(result, study_or_empty);
    return {make_tsv_file("gospel_edges.tsv", links),
            make_tsv_file("gospel_networks.tsv", networks),
            make_tsv_file("gospel_coefficients.tsv", detail::tabulate_coefficients(result)),
            make_tsv_file("gospel_alignments.tsv", detail::tabulate_alignments(result)),
            make_graphml_file("gospel.graphml", networks, links),
            make_tsv_file("gospel_enriched.tsv", detail::tabulate_enriched_nodes(study_or_empty))};
}

}  // namespace nonet::io
