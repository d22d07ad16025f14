#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/symmetrisation.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::gospel {

/// How a regression selects its model.
enum class Criterion {
    ebic,  ///< Refit, take the lowest extended BIC, and drop groups that fail a jackknife test over nodes.
    bic,   ///< The paper's: the lowest BIC of the penalised fit, with n^2 samples.
};

/// How a regression searches its penalties.
enum class Search {
    grid,      ///< 36 settings at each scale.
    bayesian,  ///< The paper's: Bayesian optimisation of the penalties, the threshold and the scale.
};

using nonet::Symmetrisation;

/// Options of `infer` and `regress`. The default and the published values can be combined freely.
struct Options {
    KernelOptions kernels = {};             ///< Centring, scales, route and sampling.
    Criterion criterion = Criterion::ebic;  ///< How a model is selected.
    Search search = Search::grid;           ///< How the penalties are searched.
    bool fuse = true;                       ///< False sets lambda_1 = 0: the paper's HSIC lasso baseline.
    Symmetrisation symmetrisation = Symmetrisation::either;  ///< How a pair's two coefficients are merged.
    double alpha = 0.01;                                     ///< Significance level of the jackknife t-test.
    Index evaluations = 50;                                  ///< Fits per response in the Bayesian search.
    /// n x f, in any units; empty for none. What the distances between nodes' features explain is removed
    /// from every kernel. This stores one dense n x n network.
    Dense<double> node_features = {};
    std::vector<std::string> node_names = {};  ///< For rankings of nodes; indices by default.
    std::vector<std::string> names = {};       ///< For messages and results; indices by default.
    std::uint64_t seed = default_seed;         ///< Of the node blocks and the Bayesian search.
    Execution execution = {};                  ///< Threads and progress.

    /// The published procedure. It keeps most predictors even when the networks are unrelated.
    static Options paper() {
        return {.kernels = {.centring = Centring::plain,
                            .scaling = Scaling::shared_degree,
                            .scales = {0.5, 1, 2, 4, 8, 16, 32}},
                .criterion = Criterion::bic,
                .search = Search::bayesian};
    }

    /// The options for `align_networks` or `align_kernels` that these imply.
    [[nodiscard]] AlignmentOptions alignment() const {
        return {.kernels = kernels, .names = names, .seed = seed, .execution = execution};
    }
};

}  // namespace nonet::gospel
