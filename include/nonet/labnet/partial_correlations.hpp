// Partial correlations from a correlation matrix, and their test.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <nonet/labnet/factorise_correlations.hpp>
#include <nonet/stats/distributions.hpp>

namespace nonet::labnet::detail {

/// (candidate, gene) -> their correlation.
using CorrelationFunction = std::function<double(Index, Index)>;

/// What the links of one gene are conditioned on.
struct Conditioning {
    Index gene = 0;
    std::vector<Index> selected = {};  // All of these at once,
    std::vector<Index> rivals = {};    // and each of these in addition. None is selected.
    /// A link from k is not conditioned on a gene whose |correlation| with k exceeds this, since duplicates
    /// would hide each other's links.
    double duplicate_threshold = 1;
};

/// The covariances of genes j, k and l given other genes.
template <Real Scalar>
struct ResidualCovariances {
    Scalar jj, jk, kk, jl = 0, kl = 0, ll = 1;

    /// The correlation of j and k given l too.
    [[nodiscard]] Scalar compute_partial_correlation() const {
        constexpr Scalar min_variance = 1e-5;  // Below it, rounding errors dominate.
        const Scalar l_variance = std::max(ll, min_variance);
        const Scalar j_variance = std::max(jj - jl * jl / l_variance, min_variance);
        const Scalar k_variance = std::max(kk - kl * kl / l_variance, min_variance);
        return std::clamp<Scalar>((jk - jl * kl / l_variance) / std::sqrt(j_variance * k_variance), -1, 1);
    }
};

/// Of the gene with a candidate k.
struct PartialCorrelations {
    double given_selected = 0;  // Given the selected genes other than k.
    double given_rival = 0;     // The least in magnitude of that and of those given one rival too.
};

/// One result for each k of `tested`.
template <Real Scalar>
std::vector<PartialCorrelations> compute_partial_correlations(const CorrelationFunction& get_correlation,
                                                              const Conditioning& conditioning,
                                                              std::span<const Index> tested) {
    const std::vector<Index>& selected = conditioning.selected;
    const auto is_selected = [&](Index k) { return std::ranges::contains(selected, k); };
    const auto are_duplicates = [&](Index k, Index l) {
        return k != l && std::abs(get_correlation(k, l)) > conditioning.duplicate_threshold;
    };
    std::vector<Index> genes(tested.begin(), tested.end());
    genes.insert(genes.end(), conditioning.rivals.begin(), conditioning.rivals.end());
    genes.push_back(conditioning.gene);
    const Index j = std::ssize(genes) - 1;

    // With LL' = G on the selected, column a of W is L^-1 times the correlations of genes[a] with them, or
    // times its unit vector if it is one of them.
    Dense<Scalar> w(std::ssize(selected), j + 1);
    for (Index a = 0; a <= j; ++a) {
        const bool is_unit = is_selected(genes[a]);
        for (Index row = 0; row < w.rows(); ++row)
            w(row, a) =
                is_unit ? Scalar(selected[row] == genes[a]) : get_correlation(selected[row], genes[a]);
    }
    const Dense<Scalar> lower = factorise_correlations<Scalar>(
        w.rows(), [&](Index row, Index column) { return get_correlation(selected[row], selected[column]); });
    if (w.rows() > 0) lower.template triangularView<Eigen::Lower>().solveInPlace(w);
    const auto multiply_columns = [&](Index a, Index b) { return w.col(a).dot(w.col(b)); };
    const auto compute_covariance = [&](Index a, Index b) {
        return (a == b ? 1 : get_correlation(genes[a], genes[b])) - multiply_columns(a, b);
    };

    std::vector<PartialCorrelations> partials;
    for (Index k = 0; k < std::ssize(tested); ++k) {
        Conditioning distinct = conditioning;
        if (std::erase_if(distinct.selected, [&](Index l) { return are_duplicates(tested[k], l); }) > 0) {
            partials.push_back(
                compute_partial_correlations<Scalar>(get_correlation, distinct, tested.subspan(k, 1))[0]);
            continue;
        }
        // Without a selected k in the condition, a residual gains b_a times k's, where b_a = w_k'w_a is the
        // least-squares coefficient of k, and k's residual has the variance 1 / w_k'w_k.
        const bool is_removed = is_selected(tested[k]);
        const Scalar kk = is_removed ? 1 / multiply_columns(k, k) : compute_covariance(k, k);
        const auto covary_with_k = [&](Index a) {
            return is_removed ? kk * multiply_columns(k, a) : compute_covariance(k, a);
        };
        const Scalar gain = is_removed ? 1 / kk : 0;
        const Scalar jk = covary_with_k(j);
        ResidualCovariances<Scalar> c{.jj = compute_covariance(j, j) + gain * jk * jk, .jk = jk, .kk = kk};
        const Scalar given_selected = c.compute_partial_correlation();
        Scalar weakest = given_selected;
        for (Index l = std::ssize(tested); l < j; ++l) {
            if (genes[l] == tested[k] || are_duplicates(tested[k], genes[l])) continue;
            c.kl = covary_with_k(l);
            c.jl = compute_covariance(l, j) + gain * jk * c.kl;
            c.ll = compute_covariance(l, l) + gain * c.kl * c.kl;
            const Scalar r = c.compute_partial_correlation();
            if (std::abs(r) < std::abs(weakest)) weakest = r;
        }
        partials.push_back({given_selected, weakest});
    }
    return partials;
}

/// The two-sided p-value of a squared partial correlation, from Student's t.
///
/// @param degrees_of_freedom  Of the residuals: for n independent samples, n - 2 - the genes conditioned on.
inline double compute_partial_p_value(double squared_correlation, double degrees_of_freedom) {
    if (degrees_of_freedom < 1) return 1;
    const double square = std::min(squared_correlation, 1 - 1e-12);
    return student_t_p_value(std::sqrt(degrees_of_freedom * square / (1 - square)), degrees_of_freedom);
}

}  // namespace nonet::labnet::detail
