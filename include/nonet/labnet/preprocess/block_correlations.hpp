// The correlations of many samples, without a samples x genes matrix.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <nonet/core/parallel_for.hpp>
#include <nonet/labnet/preprocess/gene_scorer.hpp>
#include <nonet/labnet/preprocess/standardised_data.hpp>
#include <nonet/labnet/products.hpp>

namespace nonet::labnet::detail {

/// The number of genes whose scores are in memory throughout a pass over the others.
inline constexpr Index resident_gene_count = 1024;

/// The number of other genes that a task scores and multiplies by them.
inline constexpr Index streamed_gene_count = 128;

/// Whether only the correlations are stored. They are then no larger than the scores.
inline bool should_store_only_correlations(Index row_count, Index gene_count, const Options& options) {
    return !options.published && row_count >= std::max<Index>(2000, gene_count);
}

/// Rows x `genes`, which index `columns`.
template <Real Stored, Real Scalar>
Dense<Stored> score_block(const GeneScorer<Scalar>& scorer, const std::vector<Index>& columns,
                          IndexRange genes) {
    Dense<Stored> block(scorer.row_count(), genes.size());
    for (Index i = 0; i < genes.size(); ++i)
        std::copy_n(scorer.score_gene(columns[genes.first + i]).data(), block.rows(), block.col(i).data());
    return block;
}

/// `score_block` in parallel.
template <Real Stored, Real Scalar>
Dense<Stored> score_genes(const GeneScorer<Scalar>& scorer, const std::vector<Index>& columns,
                          IndexRange genes, const Execution& execution) {
    Dense<Stored> scores(scorer.row_count(), genes.size());
    for_each_gene_block(
        execution, "standardising", genes.size(),
        [&](IndexRange part) {
            return score_block<Stored>(scorer, columns, {genes.first + part.first, genes.first + part.last});
        },
        [&](IndexRange part, const Dense<Stored>& block) {
            std::copy_n(block.data(), block.size(), scores.col(part.first).data());
        });
    return scores;
}

/// Appends the skewness and excess kurtosis of columns that have mean 0 and norm 1.
template <Real Stored, Real Scalar>
void append_moments(const Dense<Stored>& scores, StandardisedData<Scalar>& data) {
    const auto n = static_cast<double>(scores.rows());
    for (Index gene = 0; gene < scores.cols(); ++gene) {
        double cubes = 0;
        double fourth_powers = 0;
        for (const double score : std::span(scores.col(gene).data(), scores.rows())) {
            cubes += score * score * score;
            fourth_powers += score * score * score * score;
        }
        data.skewness.push_back(cubes * std::sqrt(n));
        data.excess_kurtosis.push_back(fourth_powers * n - 3);
    }
}

/// Sets the correlations and moments of `data.columns`.
///
/// Scoring a gene again for each resident block costs far less than its product with that block. The products
/// are in float, whose rounding error of about 1e-6 is negligible beside the sampling error 1 / sqrt(n).
template <Real Scalar, Real Stored = float>
void compute_block_correlations(const GeneScorer<Scalar>& scorer, StandardisedData<Scalar>& data,
                                const Execution& execution) {
    const Index p = std::ssize(data.columns);
    const auto get_progress = [&](Index gene) {
        const double remaining = static_cast<double>(p - gene) / static_cast<double>(p);
        return 1 - remaining * remaining;
    };
    data.correlations.resize(p, p);
    for (Index pass = 0; pass < ceil_div(p, resident_gene_count); ++pass) {
        const IndexRange block = IndexRange{0, p}.get_chunk(pass, resident_gene_count);
        const Execution slice =
            slice_progress(execution, get_progress(block.first), get_progress(block.last));
        const Dense<Stored> resident =
            score_genes<Stored>(scorer, data.columns, block, slice_progress(slice, 0, 0.2));
        append_moments(resident, data);
        const IndexRange remaining{block.first, p};
        parallel_for(
            slice_progress(slice, 0.2, 1), "correlations", ceil_div(remaining.size(), streamed_gene_count),
            [&](Index task) {
                const IndexRange genes = remaining.get_chunk(task, streamed_gene_count);
                if (genes.first >= block.last)
                    return multiply_transposed<Stored>(resident,
                                                       score_block<Stored>(scorer, data.columns, genes));
                return multiply_transposed<Stored>(
                    resident.middleCols(0, genes.last - block.first),
                    resident.middleCols(genes.first - block.first, genes.size()));
            },
            [&](Index task, const Dense<Stored>& products) {
                const Index first = block.first + task * streamed_gene_count;
                for (Index j = 0; j < products.cols(); ++j)
                    for (Index k = 0; k < products.rows(); ++k)
                        data.correlations(block.first + k, first + j) =
                            data.correlations(first + j, block.first + k) = products(k, j);
            });
    }
}

}  // namespace nonet::labnet::detail
