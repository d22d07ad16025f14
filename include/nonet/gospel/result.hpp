#pragma once

#include <string>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet::gospel {

/// A predictor that a regression selected.
template <Real Scalar>
struct Coefficient {
    Index predictor = 0;  ///< The network's index in the input.
    Scalar value = 0;     ///< Never 0.
    Scalar error = 0;     ///< The jackknife standard error; NaN under `Criterion::bic`.
    Index group = 0;      ///< Predictors in one group were fused, and tested together.
};

/// The regression of one network's kernel on those of the others.
template <Real Scalar>
struct Regression {
    Index response = 0;                                  ///< The network's index in the input.
    std::vector<Coefficient<Scalar>> coefficients = {};  ///< Sorted by predictor; empty for the null model.
    Scalar r_squared = 0;                                ///< The fraction of the kernel that is explained.
    double scale = 0;       ///< The selected m, or gamma for absolute scales; NaN for the null model.
    double criterion = 0;   ///< EBIC or BIC, minus that of the null model.
    double lambda1 = 0;     ///< The selected penalty on differences of coefficients.
    double lambda2 = 0;     ///< The selected penalty on magnitudes of coefficients.
    double tau = 0;         ///< The selected minimum alignment of a fused pair of predictors.
    bool converged = true;  ///< True if every fused lasso of the search converged.

    /// A copy in another scalar type, without the coefficients that round to 0.
    template <Real Target>
    [[nodiscard]] Regression<Target> cast() const {
        Regression<Target> copy{.response = response,
                                .r_squared = static_cast<Target>(r_squared),
                                .scale = scale,
                                .criterion = criterion,
                                .lambda1 = lambda1,
                                .lambda2 = lambda2,
                                .tau = tau,
                                .converged = converged};
        for (const auto& [predictor, value, error, group] : coefficients)
            if (static_cast<Target>(value) != 0)
                copy.coefficients.push_back(
                    {predictor, static_cast<Target>(value), static_cast<Target>(error), group});
        return copy;
    }
};

/// A network of networks.
template <Real Scalar>
struct Result {
    Index nodes = 0;                      ///< n, the node count of each input network.
    std::vector<std::string> names = {};  ///< The p names, or the indices as text.
    /// Links with source < target, by decreasing magnitude. The weight merges the pair's two coefficients
    /// as `options.symmetrisation` specifies.
    std::vector<Edge<Scalar>> edges = {};
    std::vector<Regression<Scalar>> regressions = {};  ///< One for each response that was not left out.
    std::vector<Index> communities = {};               ///< Each network's Walktrap community, from 0.
    Dense<Scalar> alignments = {};     ///< p x p, at `alignment_scale`; 0 for a network that was left out.
    double alignment_scale = 0;        ///< The scale selected most often; the largest of a tie.
    std::vector<Index> left_out = {};  ///< Networks whose centred kernel is zero.
    Index sampled_columns = 0;         ///< The size of the sketch, in buckets; n if the alignments are exact.
    Scalar sampling_error = 0;         ///< The largest standard error that the sketch adds to an alignment.
    /// With `options.node_features`: the fraction of each network's kernel that they explain, at
    /// `alignment_scale`. All other fields then describe the remainder.
    std::vector<double> feature_r_squared = {};
    std::vector<std::string> warnings = {};  ///< Networks left out, sampling, and failures to converge.
    Options options = {};                    ///< The options of the call, without `execution`.

    /// The links as a symmetric p x p matrix of absolute weights.
    [[nodiscard]] Sparse<Scalar> adjacency() const {
        return adjacency_matrix(std::ssize(names), edges).cwiseAbs();
    }

    /// A copy in another scalar type.
    template <Real Target>
    [[nodiscard]] Result<Target> cast() const {
        Result<Target> copy{.nodes = nodes,
                            .names = names,
                            .communities = communities,
                            .alignments = alignments.template cast<Target>(),
                            .alignment_scale = alignment_scale,
                            .left_out = left_out,
                            .sampled_columns = sampled_columns,
                            .sampling_error = static_cast<Target>(sampling_error),
                            .feature_r_squared = feature_r_squared,
                            .warnings = warnings,
                            .options = options};
        for (const auto& [source, target, weight] : edges)
            copy.edges.push_back({source, target, static_cast<Target>(weight)});
        for (const Regression<Scalar>& regression : regressions)
            copy.regressions.push_back(regression.template cast<Target>());
        return copy;
    }
};

}  // namespace nonet::gospel
