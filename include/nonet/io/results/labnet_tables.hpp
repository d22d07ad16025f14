#pragma once

#include <format>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/names.hpp>
#include <nonet/io/write/graphml.hpp>
#include <nonet/io/write/tsv.hpp>
#include <nonet/labnet/result.hpp>
#include <nonet/labnet/sample_table.hpp>

namespace nonet::io {

/// A LABNet result as tables of links, genes, discoveries and any factor scores, and as a directed GraphML
/// network.
///
/// @param result   From `labnet::infer`.
/// @param samples  For the samples' names; without them, samples are named by their indices.
/// @return         Files for `prepend_directory` and `write_files`.
template <Real Scalar>
std::vector<File> make_labnet_tables(const labnet::Result<Scalar>& result,
                                     const labnet::SampleTable& samples = {}) {
    const std::vector<std::string> names = nonet::detail::complete_names(result.names, result.genes, "gene");
    Records edges{{"source", "target", "score", "sign", "q", "permutation_q"}};
    for (Index index = 0; const labnet::Link<Scalar>& link : result.edges)
        edges.rows.push_back({names.at(link.source), names.at(link.target), link.score, link.sign, link.q,
                              labnet::get_permutation_q(result, index++)});

    Records genes{{"name", "links", "targets", "regulators", "left_out"}};
    for (Index gene = 0; const labnet::GeneDegree& degree : labnet::count_degrees(result))
        genes.rows.push_back({names[gene++], degree.total(), degree.targets, degree.regulators, false});
    for (const Index gene : result.left_out) genes.rows.at(gene).back() = true;

    Records discoveries{{"q", "links"}};
    for (const auto& [q, link_count] : result.discoveries) discoveries.rows.push_back({q, link_count});
    std::vector<File> files{make_tsv_file("labnet_edges.tsv", edges),
                            make_tsv_file("labnet_genes.tsv", genes),
                            make_tsv_file("labnet_discoveries.tsv", discoveries),
                            make_graphml_file("labnet.graphml", genes, edges, true)};
    const Dense<double>& scores = result.factor_scores;
    Records factors{{"sample"}};
    for (Index factor = 0; factor < scores.cols(); ++factor)
        factors.columns.push_back(std::format("factor_{}", factor));
    for (Index sample = 0; sample < scores.rows() && scores.cols() > 0; ++sample) {
        auto& row = factors.rows.emplace_back(1, nonet::detail::get_name(samples.names, sample));
        for (Index factor = 0; factor < scores.cols(); ++factor) row.emplace_back(scores(sample, factor));
    }
    files.push_back(make_tsv_file("labnet_factors.tsv", std::move(factors)));
    return files;
}

}  // namespace nonet::io
