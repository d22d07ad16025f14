// The input of every lasso fit: the correlations of the candidates with each other and with the targets.
#pragma once

#include <algorithm>
#include <concepts>

#include <nonet/core/parallel_for.hpp>
#include <nonet/labnet/preprocess/standardised_data.hpp>
#include <nonet/labnet/products.hpp>
#include <nonet/solver/lasso/solver.hpp>

namespace nonet::labnet::detail {

using namespace nonet::detail;

/// The number of responses in one matrix product.
inline Index get_panel_width(Index sample_count) {
    return std::clamp<Index>(sample_count / 16 * 8, 32, 256);
}

/// Whether to store the candidates' correlations with every gene. With few samples it is as fast to
/// recompute them, and a single target needs too few of them.
inline bool should_store_correlations(Index sample_count, Index candidate_count, Index target_count) {
    return target_count > 1 && (sample_count > 24 || candidate_count <= 2000);
}

template <Real Scalar>
Column<Scalar> get_column(const Dense<Scalar>& matrix, Index column) {
    return {&matrix(0, column), matrix.rows()};
}

/// The regressions of the target genes on the candidates.
template <Real Scalar>
class Regressions {
public:
    /// @param data     Must outlive this object.
    /// @param targets  All genes, or one.
    template <Real Working>
    Regressions(const StandardisedData<Working>& data, IndexRange targets, const Execution& execution)
        : z_(data.z.template cast<Scalar>()),
          gene_count_(std::ssize(data.columns)),
          candidate_count_(data.candidate_count),
          targets_(targets),
          degrees_of_freedom_(data.degrees_of_freedom) {
        if (z_.size() == 0) {
            correlations_ = data.correlations.topRows(candidate_count_).template cast<Scalar>();
        } else if (should_store_correlations(z_.rows(), candidate_count_, targets.size())) {
            store_correlations(execution);
        } else {
            predictor_samples_ = {candidate_count_, z_.rows(), [&data](Index k) -> Vector<Wide<Scalar>> {
                                      return data.z.col(k).template cast<Wide<Scalar>>();
                                  }};
        }
    }

    [[nodiscard]] Index gene_count() const { return gene_count_; }
    [[nodiscard]] Index candidate_count() const { return candidate_count_; }
    [[nodiscard]] IndexRange targets() const { return targets_; }
    [[nodiscard]] double degrees_of_freedom() const { return degrees_of_freedom_; }

    /// The n of the method's equations: the number of independent samples with these degrees of freedom.
    [[nodiscard]] double effective_sample_count() const { return degrees_of_freedom_ + 1; }

    /// Samples x genes, the candidates first. Empty if preprocessing kept only the correlations.
    [[nodiscard]] const Dense<Scalar>& z() const { return z_; }

    /// True if `get_correlation` only reads a stored value.
    [[nodiscard]] bool has_stored_correlations() const { return correlations_.size() > 0; }

    [[nodiscard]] Scalar get_correlation(Index candidate, Index gene) const {
        return has_stored_correlations() ? correlations_(candidate, gene)
                                         : z_.col(candidate).dot(z_.col(gene));
    }

    /// A solver on the candidates. It refers to this object.
    [[nodiscard]] LassoSolver<Scalar> make_solver() const {
        return {correlations_, predictor_samples_, {.tolerance = 1e-7}};
    }

    /// Calls visit(gene, its correlations with the candidates) for each of a few genes.
    template <std::invocable<Index, Column<Scalar>> Visit>
    void for_each_observed(IndexRange genes, Visit visit) const {
        const bool is_stored = has_stored_correlations();
        const Dense<Scalar> computed = is_stored ? Dense<Scalar>() : compute_correlations(0, genes);
        for (Index gene = genes.first; gene < genes.last; ++gene)
            visit(gene,
                  is_stored ? get_column(correlations_, gene) : get_column(computed, gene - genes.first));
    }

private:
    /// The candidates from `first_candidate` on x `genes`.
    [[nodiscard]] Dense<Scalar> compute_correlations(Index first_candidate, IndexRange genes) const {
        return multiply_transposed<Scalar>(z_.middleCols(first_candidate, candidate_count_ - first_candidate),
                                           z_.middleCols(genes.first, genes.size()));
    }

    /// A panel of candidates is computed from the diagonal down, and its transpose fills the rows above.
    void store_correlations(const Execution& execution) {
        const Index width = get_panel_width(z_.rows());
        correlations_.resize(candidate_count_, gene_count_);
        parallel_for(
            execution, "correlations", ceil_div(gene_count_, width),
            [&](Index task) {
                const IndexRange genes = targets_.get_chunk(task, width);
                return compute_correlations(genes.last <= candidate_count_ ? genes.first : 0, genes);
            },
            [&](Index task, const Dense<Scalar>& panel) {
                const IndexRange genes = targets_.get_chunk(task, width);
                const Index first_row = candidate_count_ - panel.rows();
                correlations_.block(first_row, genes.first, panel.rows(), genes.size()) = panel;
                const Index below_count = std::max<Index>(candidate_count_ - genes.last, 0);
                if (below_count > 0)
                    correlations_.block(genes.first, genes.last, genes.size(), below_count) =
                        panel.bottomRows(below_count).transpose();
            });
    }

    Dense<Scalar> z_;
    Index gene_count_;
    Index candidate_count_;
    IndexRange targets_;
    double degrees_of_freedom_;
    Dense<Scalar> correlations_;                        // Candidates x genes, or empty.
    PredictorSamples<Wide<Scalar>> predictor_samples_;  // Set if `correlations_` is empty.
};

}  // namespace nonet::labnet::detail
