// Which genes can be analysed, and the warnings that name the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/labnet/options.hpp>
#include <nonet/labnet/preprocess/expression_columns.hpp>
#include <nonet/labnet/preprocess/observed_values.hpp>
#include <nonet/labnet/preprocess/standardised_data.hpp>

namespace nonet::labnet::detail {

enum class GeneStatus { usable, constant, mostly_missing, rare, explained_by_covariates };

struct GeneSummary {
    GeneStatus status = GeneStatus::usable;
    std::vector<Index> missing_samples = {};
};

/// True if under 10 of the values, and under a quarter, differ from the most frequent one. Two such genes
/// can correlate at 1 by chance.
template <Real Scalar>
bool is_rare(std::vector<Scalar> observed) {
    const Index min_count = std::min<Index>(10, ceil_div(std::ssize(observed), 4));
    // In a rare gene, the mode is the median of any 2 `min_count` - 1 values.
    const auto median = observed.begin() + min_count - 1;
    std::nth_element(observed.begin(), median, median + min_count);
    return std::ssize(observed) - std::ranges::count(observed, Scalar{*median}) < min_count;
}

/// Checks and classifies one gene by its raw values.
template <Real Scalar>
GeneSummary summarise_gene(const ExpressionColumns& expression, Index gene, const Options& options) {
    std::vector<Scalar> values(expression.sample_count);
    expression.read(gene, values);
    const auto infinite = std::ranges::find_if(values, [](Scalar value) { return std::isinf(value); });
    if (infinite != values.end())
        throw_error_at(
            std::format("sample {}, gene {}", infinite - values.begin(), format_label(options.names, gene)),
            "expression", "must be finite, or NaN if missing, got {}", *infinite);
    std::vector<Index> missing;
    for (Index sample = 0; sample < expression.sample_count; ++sample)
        if (std::isnan(values[sample])) missing.push_back(sample);
    if (2 * std::ssize(missing) > expression.sample_count) return {GeneStatus::mostly_missing};
    if (!missing.empty()) std::erase_if(values, [](Scalar value) { return std::isnan(value); });
    const auto observed = Vector<Scalar>::Map(values.data(), std::ssize(values));
    if (is_constant_range(observed.minCoeff(), observed.maxCoeff(), expression.epsilon))
        return {GeneStatus::constant};
    if (!options.published && is_rare(std::move(values))) return {GeneStatus::rare};
    return {GeneStatus::usable, std::move(missing)};
}

template <Real Scalar>
std::vector<GeneSummary> summarise_genes(const ExpressionColumns& expression, const Options& options,
                                         const Execution& execution) {
    constexpr Index block_size = 64;
    const IndexRange all_genes{0, expression.gene_count};
    return parallel_flat_map(execution, "checking genes", ceil_div(all_genes.size(), block_size),
                             [&](Index task) {
                                 const IndexRange genes = all_genes.get_chunk(task, block_size);
                                 std::vector<GeneSummary> summaries;
                                 for (Index gene = genes.first; gene < genes.last; ++gene)
                                     summaries.push_back(summarise_gene<Scalar>(expression, gene, options));
                                 return summaries;
                             });
}

/// One warning for each reason for which genes are left out.
inline std::vector<std::string> describe_left_out(const std::vector<GeneSummary>& genes,
                                                  const std::vector<std::string>& names) {
    constexpr Index max_listed = 10;
    constexpr std::pair<GeneStatus, std::string_view> reasons[] = {
        {GeneStatus::constant, "constant"},
        {GeneStatus::mostly_missing, "missing in over half of the samples"},
        {GeneStatus::rare, "detected in too few samples"},
        {GeneStatus::explained_by_covariates, "wholly explained by the covariates"}};
    std::vector<std::string> warnings;
    for (const auto& [status, reason] : reasons) {
        Index count = 0;
        std::string list;
        for (Index gene = 0; gene < std::ssize(genes); ++gene)
            if (genes[gene].status == status && ++count <= max_listed)
                list.append(count > 1 ? ", " : "").append(format_label(names, gene));
        if (count > max_listed) list += std::format(" and {} more", count - max_listed);
        if (count > 0)
            warnings.push_back(std::format("left out {} that {} {}: {}", format_count(count, "gene"),
                                           count == 1 ? "is" : "are", reason, list));
    }
    return warnings;
}

/// The fields of `StandardisedData` that list the genes, the candidate predictors first.
template <Real Scalar>
StandardisedData<Scalar> list_usable_genes(const std::vector<GeneSummary>& genes, const Options& options) {
    StandardisedData<Scalar> data{.warnings = describe_left_out(genes, options.names)};
    std::vector<bool> is_candidate(genes.size(), options.regulators.empty());
    for (const Index regulator : options.regulators) is_candidate[regulator] = true;
    std::vector<Index> non_candidates;
    for (Index gene = 0; gene < std::ssize(genes); ++gene) {
        if (genes[gene].status == GeneStatus::usable) {
            (is_candidate[gene] ? data.columns : non_candidates).push_back(gene);
            data.imputed_count += std::ssize(genes[gene].missing_samples);
        } else {
            data.left_out.push_back(gene);
        }
    }
    data.candidate_count = std::ssize(data.columns);
    for (const Index gene : non_candidates) data.columns.push_back(gene);

    const std::string reason = data.warnings.empty() ? "" : std::format(" ({})", data.warnings.front());
    check_argument(data.columns.size() >= 2, "expression", "must have at least 2 genes that vary, got {}{}",
                   data.columns.size(), reason);
    check_argument(data.candidate_count > 0, "options.regulators", "must include a usable gene, got none{}",
                   reason);
    if (data.imputed_count > 0)
        data.warnings.push_back(std::format("filled in {} with random draws from the same gene",
                                            format_count(data.imputed_count, "missing value")));
    return data;
}

}  // namespace nonet::labnet::detail
