// The null distribution for many samples: with F degrees of freedom, the correlations of an unrelated
// response with the candidates tend to N(0, G / F).
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include <nonet/core/random.hpp>
#include <nonet/labnet/factorise_correlations.hpp>
#include <nonet/labnet/regressions.hpp>

namespace nonet::labnet::detail {

/// Draws c = R'x with R'R = G and x standard normal. R is the Cholesky factor, or the samples if those are
/// fewer than the candidates or G is not stored.
///
/// A task multiplies R by only `base_count` vectors. The sum and the difference of any two results, over
/// sqrt(2), have the same distribution, and cost one pass over the candidates. Two such draws correlate at 0
/// or 1/2, so they rarely exceed a high threshold together.
template <Real Scalar>
class GaussianNull {
public:
    /// @param regressions  Must outlive this object.
    GaussianNull(const Regressions<Scalar>& regressions, std::uint64_t seed)
        : regressions_(regressions), seed_(seed) {
        const Index m = regressions.candidate_count();
        const Index n = regressions.z().rows();
        if (!regressions.has_stored_correlations() || (n > 0 && n <= m)) return;
        const Dense<double> lower = factorise_correlations<double>(
            m, [&](Index row, Index column) { return regressions.get_correlation(row, column); });
        cholesky_.setZero(m, m);
        for (Index column = 0; column < m; ++column)
            for (Index row = 0; row <= column; ++row)
                cholesky_(row, column) = static_cast<Scalar>(lower(column, row));
    }

    /// With fewer candidates, the product is cheaper and the thresholds are lower, so fewer draws share it.
    [[nodiscard]] Index fits_per_task() const {
        return std::clamp(regressions_.candidate_count(), 2 * base_count, 32 * base_count);
    }

    /// Calls visit(gene, a draw) for each of `fits`, at most `fits_per_task()`. Fit f is gene f %
    /// genes.size().
    template <std::invocable<Index, Column<Scalar>> Visit>
    void for_each_response(IndexRange genes, IndexRange fits, const Visit& visit) const {
        const Dense<Scalar> bases = draw_bases(RandomStream(seed_).fork(-3).fork(fits.first));
        Vector<Scalar> c(bases.rows());
        for (Index draw = 0; draw < fits.size(); ++draw) {
            combine_bases(bases, draw, c);
            visit(genes.first + (fits.first + draw) % genes.size(), Column<Scalar>(c.data(), c.size()));
        }
    }

private:
    static constexpr Index base_count = 64;

    /// Candidates x `base_count`, each column from N(0, G / (2 (F - 3/2))). The 3/2 offsets the variance that
    /// `combine_bases` removes.
    [[nodiscard]] Dense<Scalar> draw_bases(RandomStream random) const {
        const Dense<Scalar>& root = cholesky_.size() > 0 ? cholesky_ : regressions_.z();
        const double scale = 1 / std::sqrt(2 * regressions_.degrees_of_freedom() - 3);
        Dense<Scalar> x(root.rows(), base_count);
        std::generate_n(x.data(), x.size(), [&] { return static_cast<Scalar>(scale * random.normal()); });
        return multiply_transposed<Scalar>(root.middleCols(0, regressions_.candidate_count()), x);
    }

    /// The tail of a correlation r falls as (1 - r^2)^(F / 2), faster than that of a normal g. Mapping g to
    /// g / (1 + g^2 / 4) matches it to third order.
    static void combine_bases(const Dense<Scalar>& bases, Index draw, Vector<Scalar>& c) {
        const Index round = draw / base_count;
        const Scalar sign = round % 2 == 0 ? 1 : -1;
        c = bases.col(draw % base_count) + sign * bases.col((draw + 1 + round / 2) % base_count);
        c.array() /= 1 + static_cast<Scalar>(0.25) * c.array().square();
    }

    const Regressions<Scalar>& regressions_;
    std::uint64_t seed_;
    Dense<Scalar> cholesky_;  // R, upper triangular, or empty.
};

}  // namespace nonet::labnet::detail
