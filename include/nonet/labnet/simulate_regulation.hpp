#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/random.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/labnet/simulation.hpp>

namespace nonet::labnet {

/// The options of `simulate_regulation`.
struct RegulationOptions {
    Index genes = 100;                    ///< Columns.
    Index samples = 100;                  ///< Rows.
    Index max_regulators = 2;             ///< Each gene but the first has from 1 to this many.
    double repression_probability = 0.3;  ///< The probability that a link represses.
    double perturbation = 0.3;            ///< The standard deviation of a gene's log transcription rate.
    double noise = 0.1;                   ///< The standard deviation of the log measurement error.
    std::uint64_t seed = default_seed;    ///< Of the network and the samples.
};

/// Steady states of a regulatory network in which every gene is slightly perturbed in every sample.
///
/// Each gene draws regulators from the earlier ones in proportion to 1 + 2 x their out-degree, which makes
/// the out-degrees scale-free. With Hill functions f_k = x_k^h / (x_k^h + K^h), or 1 - f_k for a repressor,
///
///     dx_j / dt = rate_j (0.1 + 0.9 prod_k f_k) - x_j = 0,
///
/// where h is uniform from 1 to 4 and K is near the regulator's unperturbed level. The network has no
/// cycles, so the steady state is unique. The measured value is x_j times a log-normal error.
///
/// @throws Error  If an option is out of range.
template <Real Scalar = double>
Simulation<Scalar> simulate_regulation(const RegulationOptions& options = {}) {
    using nonet::detail::check_argument;
    const Index n = options.samples;
    check_argument(options.genes > 0, "options.genes", "must be positive, got {}", options.genes);
    check_argument(n > 0, "options.samples", "must be positive, got {}", n);
    check_argument(options.max_regulators > 0, "options.max_regulators", "must be positive, got {}",
                   options.max_regulators);
    check_argument(options.perturbation >= 0, "options.perturbation", "must not be negative, got {}",
                   options.perturbation);
    check_argument(options.noise >= 0, "options.noise", "must not be negative, got {}", options.noise);
    nonet::detail::check_memory(
        {}, static_cast<double>(options.genes) * static_cast<double>(n) * 2 * sizeof(double),
        "the simulation");

    RandomStream network_random = RandomStream(options.seed).fork(0);
    RandomStream rate_random = RandomStream(options.seed).fork(1);
    RandomStream noise_random = RandomStream(options.seed).fork(2);
    Simulation<Scalar> simulation{Dense<Scalar>(n, options.genes)};
    std::vector<Edge<double>> links;
    std::vector<Index> urn;                   // Each gene 1 + 2 x its out-degree times.
    std::vector<std::vector<double>> levels;  // By gene, then sample; index n is the unperturbed state.
    for (Index gene = 0; gene < options.genes; ++gene) {
        const Index regulator_count = std::min(gene, 1 + network_random.below(options.max_regulators));
        std::set<Index> regulators;
        while (std::ssize(regulators) < regulator_count)
            regulators.insert(urn[network_random.below(std::ssize(urn))]);

        std::vector<double>& level = levels.emplace_back(n + 1, 1.0);
        for (const Index regulator : regulators) {
            double hill = network_random.uniform(1, 4);
            if (network_random.uniform() < options.repression_probability) hill = -hill;
            const double half_saturation = levels[regulator][n] * network_random.uniform(0.7, 1.4);
            for (Index i = 0; i <= n; ++i)
                level[i] /= 1 + std::pow(half_saturation / levels[regulator][i], hill);
            links.push_back({regulator, gene, hill});
            urn.insert(urn.end(), 2, regulator);
        }
        urn.push_back(gene);

        for (double& value : level) value = 0.1 + 0.9 * value;
        for (Index sample = 0; sample < n; ++sample) {
            level[sample] *= std::exp(options.perturbation * rate_random.normal());
            const double error = std::exp(options.noise * noise_random.normal());
            simulation.expression(sample, gene) =
                static_cast<Scalar>(level[sample]) * static_cast<Scalar>(error);
        }
    }
    simulation.truth = arrow_matrix(options.genes, links);
    return simulation;
}

}  // namespace nonet::labnet
