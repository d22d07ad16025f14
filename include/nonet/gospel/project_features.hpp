// Removes from each kernel its least-squares fit on the kernels of the feature networks. Every residual is a
// linear combination of kernels, so this needs only their alignments.
#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignments.hpp>

namespace nonet::gospel::detail {

/// A unit kernel whose residual has a smaller squared norm is a linear combination of the others.
inline constexpr double min_residual_variance = 1e-6;

/// The projection at one scale, for p networks followed by f feature networks.
template <Real Scalar>
struct FeatureProjection {
    /// T, (p + f) x p. Column k combines the kernels to the residual of network k, with unit norm; it is zero
    /// if that residual is.
    Dense<Scalar> weights = {};
    std::vector<double> r_squared = {};  ///< The fraction of each network's kernel that the features explain.

    /// Gram-Schmidt with pivoting, in the inner product that `alignments` defines.
    FeatureProjection(const Dense<Scalar>& alignments, Index network_count) {
        const Index size = alignments.rows();
        Dense<Scalar> combinations = Dense<Scalar>::Identity(size, size);
        Dense<Scalar> gram = alignments;  // Of those combinations.
        for (Index step = network_count; step < size; ++step) {
            const Index pivot = std::ranges::max(std::views::iota(network_count, size), {},
                                                 [&](Index k) { return gram(k, k); });
            if (gram(pivot, pivot) < min_residual_variance) break;
            const Vector<Scalar> direction = combinations.col(pivot);
            const Vector<Scalar> products = gram.col(pivot);
            for (Index k = 0; k < size; ++k) {
                const Scalar coefficient = products[k] / products[pivot];
                combinations.col(k) -= coefficient * direction;
                gram.col(k) -= coefficient * products;
            }
        }
        weights = combinations.leftCols(network_count);
        for (Index k = 0; k < network_count; ++k) {
            weights.col(k) *= gram(k, k) < min_residual_variance ? 0 : 1 / std::sqrt(gram(k, k));
            r_squared.push_back(std::min(static_cast<double>(alignments(k, k) - gram(k, k)), 1.0));
        }
    }

    /// X <- T'XT, exactly symmetric.
    void apply(Dense<Scalar>& products) const {
        const Dense<Scalar> transposed = weights.transpose();
        const Dense<Scalar> half = products * weights;
        products = transposed * half;
        for (Index k = 0; k < products.cols(); ++k)
            for (Index j = 0; j < k; ++j) products(j, k) = products(k, j);
    }
};

/// Replaces the alignments of p networks and the feature networks after them by those of the p residuals.
///
/// @return  The projection at each scale.
template <Real Scalar>
std::vector<FeatureProjection<Wide<Scalar>>> project_features(Alignments<Scalar>& alignments,
                                                              Index network_count) {
    std::vector<FeatureProjection<Wide<Scalar>>> projections;
    for (const ScaleAlignment<Scalar>& alignment : alignments.scales)
        projections.emplace_back(alignment.matrix, network_count);
    if (std::ssize(alignments.names) == network_count) return projections;

    alignments.names.resize(network_count);
    alignments.zero_kernels.clear();
    alignments.sampling_error = 0;
    for (Index k = 0; k < network_count; ++k) {
        if (std::ranges::all_of(projections,
                                [&](const auto& projection) { return projection.weights(k, k) != 0; }))
            continue;
        alignments.zero_kernels.push_back(k);
        for (auto& projection : projections) projection.weights.col(k).setZero();
    }
    for (Index scale = 0; scale < std::ssize(projections); ++scale) {
        ScaleAlignment<Scalar>& alignment = alignments.scales[scale];
        projections[scale].apply(alignment.matrix);
        for (Index k = 0; k < network_count; ++k) alignment.matrix(k, k) = std::round(alignment.matrix(k, k));
        for (auto& block : alignment.blocks) projections[scale].apply(block);
        if (alignments.deviations.empty()) continue;
        Dense<Wide<Scalar>> variances = Dense<Wide<Scalar>>::Zero(network_count, network_count);
        for (auto& deviation : alignments.deviations[scale]) {
            projections[scale].apply(deviation);
            variances += deviation.cwiseAbs2();
        }
        variances.diagonal().setZero();
        alignments.sampling_error =
            std::max(alignments.sampling_error, std::sqrt(static_cast<double>(variances.maxCoeff())));
    }
    return projections;
}

}  // namespace nonet::gospel::detail
