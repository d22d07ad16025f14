// Spatial analysis of functional enrichment (SAFE).
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/names.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/graph/enrichment/neighbourhood_scores.hpp>
#include <nonet/graph/enrichment/neighbourhoods.hpp>
#include <nonet/stats/benjamini_hochberg.hpp>
#include <nonet/stats/hypergeometric.hpp>

namespace nonet {
namespace detail {

/// Every field but `enriched` and `min_q`.
template <Real Scalar>
AttributeEnrichment summarise_attribute(std::span<const Scalar> values, std::string name,
                                        const std::vector<std::string>& node_names) {
    AttributeEnrichment attribute{.name = std::move(name)};
    for (Index node = 0; node < std::ssize(values); ++node) {
        const Scalar value = values[node];
        if (std::isinf(value))
            throw_error("attributes", "must be finite or NaN, but '{}' is infinite at node {}",
                        attribute.name, format_label(node_names, node));
        if (std::isnan(value)) continue;
        ++attribute.known_count;
        attribute.total += value;
        attribute.numeric = attribute.numeric || (value != 0 && value != 1);
    }
    return attribute;
}

inline std::vector<std::string> collect_enrichment_warnings(
    const std::vector<AttributeEnrichment>& attributes, const EnrichmentOptions& options) {
    std::vector<std::string> warnings;
    const auto is_constant = [](const AttributeEnrichment& attribute) {
        return !attribute.numeric &&
               (attribute.total == 0 || attribute.total == static_cast<double>(attribute.known_count));
    };
    if (const auto first = std::ranges::find_if(attributes, is_constant); first != attributes.end())
        warnings.push_back(
            std::format("attributes that no node has, or every node, cannot be enriched: '{}' ({} in all)",
                        first->name, std::ranges::count_if(attributes, is_constant)));
    if (options.alpha && 1 / static_cast<double>(*options.permutations + 1) >= *options.alpha &&
        std::ranges::any_of(attributes, &AttributeEnrichment::numeric))
        warnings.push_back(std::format(
            "{} permutations cannot give p < {:g}, so no numeric attribute can be enriched; use more",
            *options.permutations, *options.alpha));
    return warnings;
}

/// Validates the options, and sets `permutations` if `alpha` is set.
inline EnrichmentOptions resolve_enrichment_options(EnrichmentOptions options) {
    check_argument(options.fdr > 0 && options.fdr < 1, "options.fdr", "must be in (0, 1), got {}",
                   options.fdr);
    if (options.alpha) {
        check_argument(*options.alpha > 0 && *options.alpha < 1, "options.alpha", "must be in (0, 1), got {}",
                       *options.alpha);
        options.permutations = options.permutations.value_or(9999);
    }
    if (options.permutations)
        check_argument(*options.permutations >= 1 && *options.permutations <= 1'000'000'000,
                       "options.permutations", "must be in [1, 10^9], got {}", *options.permutations);
    return options;
}

/// Nodes x attributes: -log10 p.
template <Real Scalar>
Dense<Scalar> score_attributes(const Neighbourhoods& neighbourhoods, const DenseView<Scalar>& values,
                               const std::vector<AttributeEnrichment>& attributes,
                               const EnrichmentOptions& options) {
    const auto get_column = [&](Index column) {
        return std::span<const Scalar>(values.col(column).data(), values.rows());
    };
    std::vector<Index> permuted_columns;
    for (Index column = 0; column < values.cols(); ++column)
        if (options.permutations && attributes[column].numeric) permuted_columns.push_back(column);

    // An analytic score takes about as long as one permutation.
    const auto analytic_cost = static_cast<double>(values.cols());
    const auto permutation_cost =
        static_cast<double>(std::ssize(permuted_columns) * options.permutations.value_or(0));
    const double analytic_fraction =
        permutation_cost > 0 ? analytic_cost / (analytic_cost + permutation_cost) : 1;
    Dense<Scalar> scores(values.rows(), values.cols());
    const HypergeometricTails tails(values.rows());
    parallel_for(
        slice_progress(options.execution, 0, analytic_fraction), "enrichment", values.cols(),
        [&](Index column) {
            return score_analytically(neighbourhoods, get_column(column), attributes[column].numeric, tails);
        },
        [&](Index column, const Vector<Scalar>& column_scores) { scores.col(column) = column_scores; });

    const Execution permutation_execution = slice_progress(options.execution, analytic_fraction, 1);
    for (Index i = 0; i < std::ssize(permuted_columns); ++i) {
        const Index column = permuted_columns[i];
        const Vector<Scalar> permuted = score_by_permutation(
            neighbourhoods, get_column(column), *options.permutations, options.seed,
            slice_progress_evenly(permutation_execution, i, std::ssize(permuted_columns)));
        // Among many tests, p = 1 / (permutations + 1) is too large for a small q, so the analytic p
        // continues below that floor.
        const Scalar max_score = std::log10(static_cast<Scalar>(1 + *options.permutations));
        for (Index node = 0; node < values.rows(); ++node)
            if (options.alpha || permuted[node] < max_score || scores(node, column) < max_score)
                scores(node, column) = permuted[node];
    }
    return scores;
}

/// The q-values of all scores, as one family of tests.
template <Real Scalar>
Dense<double> adjust_scores(const Dense<Scalar>& scores) {
    std::vector<double> p_values(scores.size());
    for (Index i = 0; i < scores.size(); ++i)
        p_values[i] = scores(i) > 0 ? std::exp(-std::numbers::ln10 * scores(i)) : 1;
    const std::vector<double> q_values = benjamini_hochberg(p_values);
    return Dense<double>::Map(q_values.data(), scores.rows(), scores.cols());
}

template <Real Scalar>
EnrichmentResult compute_enrichment(const Neighbourhoods& neighbourhoods, const DenseView<Scalar>& values,
                                    const EnrichmentOptions& given_options) {
    const EnrichmentOptions options = resolve_enrichment_options(given_options);
    const Index node_count = neighbourhoods.node_count();
    const Index attribute_count = values.cols();
    check_argument(values.rows() == node_count, "attributes", "must have a row for each of {} nodes, got {}",
                   node_count, values.rows());
    const std::vector<std::string> names = complete_names(options.names, attribute_count, "attribute");
    check_memory(options.execution, 6.0 * sizeof(Scalar) * static_cast<double>(values.size()), "enrichment");
    std::vector<AttributeEnrichment> attributes;
    for (Index column = 0; column < attribute_count; ++column)
        attributes.push_back(
            summarise_attribute(std::span<const Scalar>(values.col(column).data(), node_count), names[column],
                                neighbourhoods.options.names));

    Dense<Scalar> scores = score_attributes(neighbourhoods, values, attributes, options);
    Dense<double> q_values = adjust_scores(scores);
    // The tolerances exclude p = alpha and include q = fdr, whatever the rounding of the logarithms.
    const double min_score = options.alpha ? -std::log10(*options.alpha) + 1e-9 : 0;
    const double max_q = options.fdr * (1 + 1e-9);
    for (Index column = 0; column < attribute_count; ++column) {
        AttributeEnrichment& attribute = attributes[column];
        for (Index node = 0; node < node_count; ++node) {
            attribute.min_q = std::min(attribute.min_q, q_values(node, column));
            if (options.alpha ? scores(node, column) > min_score : q_values(node, column) <= max_q)
                attribute.enriched.push_back(node);
        }
        std::ranges::stable_sort(attribute.enriched, {}, [&](Index node) { return -scores(node, column); });
    }
    std::vector<std::string> warnings = collect_enrichment_warnings(attributes, options);
    return {.scores = std::move(scores),
            .attributes = std::move(attributes),
            .warnings = std::move(warnings),
            .node_names = neighbourhoods.names,
            .neighbourhoods = {neighbourhoods.distance, neighbourhoods.edge_length, neighbourhoods.radius,
                               neighbourhoods.mean_size(), neighbourhoods.size_deviation(),
                               neighbourhoods.options},
            .options = strip_execution(options),
            .q_values = std::move(q_values)};
}

NONET_PRECOMPILE(EnrichmentResult compute_enrichment<double>(const Neighbourhoods&, const DenseView<double>&,
                                                             const EnrichmentOptions&))

}  // namespace detail

/// Spatial analysis of functional enrichment (SAFE; Baryshnikova 2016): tests whether an attribute's sum
/// over each node's neighbourhood exceeds chance. It computes in double.
///
/// A column of 0 and 1 is a binary attribute and gets the hypergeometric upper tail. Any other is numeric,
/// and gets a permutation test, by default in its saddlepoint approximation. Nodes whose value is unknown are
/// excluded from both. The false discovery rate is controlled over all nodes and attributes together.
///
/// @param neighbourhoods  From `neighbourhoods`, for n nodes.
/// @param attributes      n x a; NaN where a value is unknown.
/// @param options         The false discovery rate or the significance level, and the permutations.
/// @throws Error          If the shapes disagree, a value is infinite or an option is out of range.
template <Matrix Attributes>
EnrichmentResult enrichment(const Neighbourhoods& neighbourhoods, const Attributes& attributes,
                            const EnrichmentOptions& options = {}) {
    return detail::compute_enrichment<double>(neighbourhoods, detail::to_dense<double>(attributes), options);
}

/// `neighbourhoods` and then `enrichment`, as one job. `options.alpha` selects the filter of `gospel::study`,
/// so it implies `neighbourhood_options.absolute_weights`.
///
/// @param adjacency              n x n, symmetric, finite and non-negative; the diagonal is ignored.
/// @param coordinates            n x d, finite; or empty.
/// @param attributes             n x a; NaN where a value is unknown.
/// @param neighbourhood_options  The distance, the radius and the nodes' names. Its execution is not used.
/// @param options                Those of `enrichment`, with the execution of both steps.
/// @throws Error                 If either step does.
template <Matrix Adjacency, Matrix Coordinates, Matrix Attributes>
EnrichmentResult enrich_network(const Adjacency& adjacency, const Coordinates& coordinates,
                                const Attributes& attributes, NeighbourhoodOptions neighbourhood_options = {},
                                EnrichmentOptions options = {}) {
    if (options.alpha) neighbourhood_options.absolute_weights = true;
    neighbourhood_options.execution = slice_progress(options.execution, 0, 0.5);
    options.execution = slice_progress(options.execution, 0.5, 1);
    return enrichment(neighbourhoods(adjacency, coordinates, neighbourhood_options), attributes, options);
}

}  // namespace nonet
