// Step 1: from expression to independent, standardised samples.
#pragma once

#include <cmath>
#include <utility>

#include <nonet/core/precompiled.hpp>
#include <nonet/labnet/preprocess/hidden_factors.hpp>
#include <nonet/labnet/preprocess/impute_values.hpp>
#include <nonet/labnet/preprocess/standardise.hpp>
#include <nonet/labnet/preprocess/whiten_samples.hpp>

namespace nonet::labnet {
namespace detail {

/// Rows x factors: Z times `data.factor_weights`, for a Z that is not stored, with variance 1.
template <Real Scalar>
Dense<Scalar> compute_factor_scores(const StandardisedData<Scalar>& data, const GeneScorer<Scalar>& scorer,
                                    const Execution& execution) {
    const Index factor_count = data.factor_weights.cols();
    Dense<Scalar> scores = Dense<Scalar>::Zero(data.row_count, factor_count);
    for_each_gene_block(
        execution, "factor scores", data.gene_count(),
        [&](IndexRange genes) {
            return multiply<Scalar>(score_block<Scalar>(scorer, data.columns, genes),
                                    data.factor_weights.middleRows(genes.first, genes.size()));
        },
        [&](IndexRange, const Dense<Scalar>& partial_sum) { scores += partial_sum; });
    scores *= std::sqrt(static_cast<Scalar>(data.row_count - 1));
    return scores;
}

template <Real Scalar>
StandardisedData<Scalar> preprocess_columns(const ExpressionColumns& expression, const Options& options,
                                            const Execution& execution) {
    auto [data, scorer] = standardise_columns<Scalar>(expression, options, slice_progress(execution, 0, 0.6));
    if (options.published) return std::move(data);
    refine_imputed_values(data, options.seed);
    remove_hidden_factors(data, options.factors, slice_progress(execution, 0.6, 0.9));
    if (data.z.size() == 0 && !data.factor_shares.empty())
        data.factor_scores = compute_factor_scores(data, scorer, slice_progress(execution, 0.9, 1));
    if (scorer.design().stratum == Stratum::between_subjects && !data.factor_shares.empty())
        data.factor_scores =
            transpose(select_columns(transpose(data.factor_scores), scorer.design().subjects));
    if (options.factors == 0)
        data.degrees_of_freedom = estimate_degrees_of_freedom(data);
    else
        decorrelate_samples(data);
    return std::move(data);
}

NONET_PRECOMPILE_METHOD(StandardisedData<double> preprocess_columns<double>(const ExpressionColumns&,
                                                                            const Options&, const Execution&))

}  // namespace detail

/// All that `infer` does before its regressions: `standardise`, `refine_imputed_values`,
/// `remove_hidden_factors` and `decorrelate_samples`. With `options.factors` = 0 nothing hidden is removed,
/// but the effective degrees of freedom are still estimated. With `options.published`, only the first step
/// runs.
///
/// @param expression  Samples x genes, as for `infer`.
/// @param options     See `Options`.
/// @throws Error      As `infer` does.
template <Matrix Expression, Real Scalar = double>
StandardisedData<Scalar> preprocess(const Expression& expression, const Options& options = {}) {
    return detail::preprocess_columns<Scalar>(detail::view_columns(expression), options, options.execution);
}

}  // namespace nonet::labnet
