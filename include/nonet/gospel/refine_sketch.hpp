// The size of the sketch: it doubles while its own error leaves a link in doubt.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/gospel/group_fit.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/run_regressions.hpp>
#include <nonet/kernel/alignment/sketcher.hpp>
#include <nonet/stats/distributions.hpp>

namespace nonet::gospel::detail {

/// A predictor's coefficient in a regression or, if it was not selected, the one it would get if added.
struct CoefficientEstimate {
    double magnitude = 0;
    double error = 0;         ///< By the jackknife, to first order. It includes twice `sketch_error`.
    double sketch_error = 0;  ///< The standard deviation that the sketch adds.
    /// The norm of the part of the predictor that the selected ones leave unexplained; 0 if it is selected.
    double residual_norm = 0;
    bool is_selected = false;
};

/// One estimate per network; all zeros for the response, and for a network that adds nothing.
///
/// With weights r of the residual, and a of a predictor's part that is orthogonal to the others, divided by
/// its squared norm, a change X of the alignments changes the coefficient by a'X r.
template <Real Sum>
std::vector<CoefficientEstimate> estimate_coefficients(const Dense<Sum>& matrix,
                                                       const std::vector<Dense<Sum>>& blocks,
                                                       const std::vector<Dense<Sum>>& deviations,
                                                       Index response, const Groups& groups) {
    const Index p = matrix.rows();
    std::vector<Index> selected;
    std::vector<Index> group_of(p, -1);
    for (Index group = 0; group < std::ssize(groups); ++group)
        for (const Index member : groups[group]) group_of[selected.emplace_back(member)] = group;
    Dense<Sum> inverse;  // Of Z'GZ.
    if (!groups.empty())
        inverse = factorise_equations(build_normal_equations(matrix, response, groups)).inverse();
    // The coefficient of each group in the regression of network k.
    const auto regress_network = [&](Index k) {
        Vector<Sum> coefficients = Vector<Sum>::Zero(inverse.rows());
        for (const Index j : selected) coefficients += matrix(j, k) * inverse.col(group_of[j]);
        return coefficients;
    };

    // X r as rows: for X = G, then for each block, and then for each deviation.
    const Index block_count = std::ssize(blocks);
    const Vector<Sum> theta = regress_network(response);
    Dense<Sum> products(1 + 2 * block_count, p);
    Vector<Sum> product;
    for (Index row = 0; row < products.rows(); ++row) {
        const Dense<Sum>& x = row == 0             ? matrix
                              : row <= block_count ? blocks[row - 1]
                                                   : deviations[row - 1 - block_count];
        product = x.col(response);
        for (const Index j : selected) product -= theta[group_of[j]] * x.col(j);
        for (Index k = 0; k < p; ++k) products(row, k) = product[k];
    }

    std::vector<CoefficientEstimate> estimates(p);
    Vector<Sum> changes;
    for (Index k = 0; k < p; ++k) {
        const bool is_selected = group_of[k] >= 0;
        Sum squared_norm = 1;
        if (is_selected) {
            changes.setZero(products.rows());
            for (const Index j : selected) changes += inverse(group_of[j], group_of[k]) * products.col(j);
        } else {
            const Vector<Sum> coefficients = regress_network(k);
            changes = products.col(k);
            squared_norm = matrix(k, k);
            for (const Index j : selected) {
                changes -= coefficients[group_of[j]] * products.col(j);
                squared_norm -= coefficients[group_of[j]] * matrix(j, k);
            }
        }
        if (k == response || !(squared_norm > 1e-8)) continue;
        Sum variance = 0;
        Sum sketch_variance = 0;
        for (Index row = 1; row <= block_count; ++row) {
            const Sum change = 2 * (changes[row] - changes[0] / static_cast<Sum>(block_count));
            variance += change * change;
            sketch_variance += changes[block_count + row] * changes[block_count + row];
        }
        estimates[k] = {
            static_cast<double>(std::abs(is_selected ? theta[group_of[k]] : changes[0] / squared_norm)),
            static_cast<double>(std::sqrt(variance) / squared_norm),
            static_cast<double>(std::sqrt(sketch_variance) / squared_norm),
            is_selected ? 0 : static_cast<double>(std::sqrt(squared_norm)), is_selected};
    }
    return estimates;
}

/// True if the sketch is a material part of a coefficient's error, and the exact method may decide otherwise.
///
/// @param size_ratio  s / (n - s).
/// @param pair_count  The number of links that are tested.
inline bool is_in_doubt(const CoefficientEstimate& estimate, double alpha, double size_ratio,
                        Index pair_count) {
    constexpr double degrees_of_freedom = nonet::detail::NodeBuckets::max_block_count - 1;
    constexpr double max_sketch_error = 0.01;  // Of a predictor's contribution to the fit.
    constexpr double false_doubt_rate = 0.05;  // Over all links.
    const auto [magnitude, error, sketch_error, residual_norm, is_selected] = estimate;
    // Below 1e-7, the coefficient is that of an exact linear dependence.
    if (sketch_error <= std::max(error / 4, 1e-7)) return false;
    const auto is_significant = [&](double t) {
        return t > 0 && student_t_p_value(t, degrees_of_freedom) <= alpha;
    };
    // The exact method's error. For unrelated networks it is the second term.
    const double sketch_variance = sketch_error * sketch_error;
    const double exact_error =
        std::sqrt(std::max(error * error - 4 * sketch_variance, 4 * sketch_variance * size_ratio));
    if (is_selected) return !is_significant((magnitude - 2 * sketch_error) / exact_error);

    // Any estimate near 0 is consistent with a small coefficient, so doubt needs a large error, or evidence
    // against 0. The variance under that hypothesis pools both estimates of the error.
    const double null_error = std::sqrt(sketch_variance * (0.5 + 1.5 * size_ratio) + error * error / 8);
    const bool has_evidence =
        magnitude > 2 * null_error && student_t_p_value(magnitude / null_error, 2 * degrees_of_freedom) <=
                                          false_doubt_rate / static_cast<double>(pair_count);
    if (!has_evidence && null_error * residual_norm <= max_sketch_error) return false;
    // A larger sketch changes nothing if the predictor is far from significant, or was excluded although it
    // is.
    return is_significant((magnitude + 2 * sketch_error) / exact_error) &&
           !is_significant(magnitude / (2 * error));
}

/// The number of pairs of networks whose link, or its absence, is in doubt.
template <Real Scalar>
Index count_doubtful_links(const Alignments<Scalar>& alignments, const Result<Scalar>& result) {
    const Index p = std::ssize(alignments.names);
    const bool is_single = result.regressions.size() == 1;
    const double size_ratio = static_cast<double>(alignments.sampled_columns) /
                              static_cast<double>(alignments.nodes - alignments.sampled_columns);
    std::vector<bool> is_doubtful(p * p);
    std::vector<bool> is_certain(p * p);
    for (const Regression<Scalar>& regression : result.regressions) {
        Groups groups;
        for (const Coefficient<Scalar>& coefficient : regression.coefficients) {
            groups.resize(std::max(std::ssize(groups), coefficient.group + 1));
            groups[coefficient.group].push_back(coefficient.predictor);
        }
        for (Index scale = 0; scale < std::ssize(alignments.scales); ++scale) {
            const auto& [value, matrix, blocks] = alignments.scales[scale];
            if (!groups.empty() && value != regression.scale) continue;
            const auto estimates = estimate_coefficients(matrix, blocks, alignments.deviations[scale],
                                                         regression.response, groups);
            for (Index k = 0; k < p; ++k) {
                const Index pair = std::min(k, regression.response) * p + std::max(k, regression.response);
                if (is_in_doubt(estimates[k], result.options.alpha, size_ratio,
                                is_single ? p - 1 : nonet::detail::pair_count(p)))
                    is_doubtful[pair] = true;
                else if (estimates[k].is_selected)
                    is_certain[pair] = true;
            }
        }
    }
    const bool needs_both = result.options.symmetrisation == Symmetrisation::both ||
                            result.options.symmetrisation == Symmetrisation::minimum;
    Index count = 0;
    for (Index pair = 0; pair < p * p; ++pair)
        count += is_doubtful[pair] && (needs_both || !is_certain[pair]) ? 1 : 0;
    return count;
}

/// Aligns and regresses, and repeats that with a larger sketch while a link is in doubt.
///
/// @param adjust  If set, it transforms the alignments before each round's regressions.
template <Real Scalar>
Result<Scalar> refine_sketch(nonet::detail::KernelSketcher<Scalar>& sketcher, std::optional<Index> response,
                             const Options& options,
                             const std::function<void(Alignments<Scalar>&)>& adjust = {}) {
    constexpr double alignment_fraction = 0.9;
    Options round_options = options;
    Index size = sketcher.select_first_size();
    for (int round = 0;; ++round) {
        const std::optional<Index> next_size = sketcher.select_next_size(size);
        const Execution execution = nonet::detail::slice_round_progress(options.execution, round, !next_size);
        Alignments<Scalar> alignments =
            sketcher.align(size, slice_progress(execution, 0, alignment_fraction));
        if (adjust) adjust(alignments);
        round_options.execution = slice_progress(execution, alignment_fraction, 1);
        Result<Scalar> result = run_regressions(alignments, response, round_options);

        // The paper's criterion has no test whose outcome could be in doubt.
        const bool is_final =
            size == alignments.nodes || options.kernels.columns > 0 || options.criterion == Criterion::bic;
        const Index doubtful_count = is_final ? 0 : count_doubtful_links(alignments, result);
        if (doubtful_count > 0 && next_size) {
            size = *next_size;
            continue;
        }
        if (doubtful_count > 0)
            result.warnings.push_back(
                std::format("the sketch stopped at {} columns for lack of time or memory; a larger one may "
                            "decide {} otherwise",
                            size, format_count(doubtful_count, "link")));
        if (next_size) nonet::detail::finish_round_progress(options.execution);
        return result;
    }
}

}  // namespace nonet::gospel::detail
