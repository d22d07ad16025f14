#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/graph/generate/random_graphs.hpp>
#include <nonet/graph/generate/shuffle_nodes.hpp>
#include <nonet/kernel/align_networks.hpp>
#include <nonet/kernel/centre.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

namespace nonet::gospel {

/// The topology of a simulation's base network.
enum class Topology {
    random,       ///< Erdős–Rényi.
    scale_free,   ///< Barabási–Albert.
    small_world,  ///< Watts–Strogatz, with a tenth of the edges rewired.
};

/// How the response is computed from the relevant predictors A1 to A4.
enum class Signal {
    additive,      ///< (A1 + A2 + A3 + A4) / 4.
    non_additive,  ///< (A1 A2 + A3 A4) / 2, entry by entry.
};

/// Options of `simulate`.
struct SimulationOptions {
    Index nodes = 500;                     ///< n.
    Index predictors = 30;                 ///< At least 4, the relevant ones.
    Index edges_per_node = 3;              ///< Half the mean degree.
    Topology topology = Topology::random;  ///< Of the base network.
    Signal signal = Signal::additive;      ///< Of the response.
    double shuffled = 0.05;                ///< The fraction of nodes shuffled in a relevant predictor.
    std::uint64_t seed = default_seed;     ///< Of all random draws.
};

/// Networks with a known ground truth: the first `relevant` explain the last.
template <Real Scalar>
struct Simulation {
    static constexpr Index relevant = 4;        ///< The number of relevant predictors.
    std::vector<Sparse<Scalar>> networks = {};  ///< The predictors, then the response.

    /// The response's index.
    [[nodiscard]] Index response() const { return std::ssize(networks) - 1; }

    /// The harmonic mean of precision and recall of the predictors that a regression selected.
    [[nodiscard]] double f_measure(const Regression<Scalar>& regression) const {
        const Index true_positives = std::ranges::count_if(
            regression.coefficients,
            [](const Coefficient<Scalar>& coefficient) { return coefficient.predictor < relevant; });
        return 2 * static_cast<double>(true_positives) /
               static_cast<double>(std::ssize(regression.coefficients) + relevant);
    }
};

namespace detail {

template <Real Scalar>
Sparse<Scalar> draw_base_network(const SimulationOptions& options, RandomStream& random) {
    const Index n = options.nodes;
    const Index m = options.edges_per_node;
    std::vector<Edge<Scalar>> edges =
        options.topology == Topology::random       ? erdos_renyi<Scalar>(n, n * m, random)
        : options.topology == Topology::scale_free ? barabasi_albert<Scalar>(n, m, random)
                                                   : watts_strogatz<Scalar>(n, m, 0.1, random);
    for (Edge<Scalar>& edge : edges) edge.weight = static_cast<Scalar>(random.uniform());
    return adjacency_matrix(n, edges);
}

/// A symmetric matrix of standard normal draws.
template <Real Scalar>
Dense<Scalar> draw_symmetric_noise(Index size, RandomStream& random) {
    Dense<Scalar> lower(size, size);
    for (Index column = 0; column < size; ++column)
        for (Scalar& entry : lower.col(column).tail(size - column))
            entry = static_cast<Scalar>(random.normal());
    return lower.template selfadjointView<Eigen::Lower>();
}

}  // namespace detail

/// The simulation of the paper's Table 2.
///
/// A base network gets uniform weights A. The relevant predictors have the weights A, A, sin(pi A) and
/// 4 (A - 1/2)^3 + 1/2 on its edges, with a fraction of the nodes shuffled. The others are A with all nodes
/// shuffled.
template <Real Scalar = double>
Simulation<Scalar> simulate(const SimulationOptions& options = {}) {
    constexpr Index relevant = Simulation<Scalar>::relevant;
    nonet::detail::check_argument(options.predictors >= relevant, "options.predictors",
                                  "must be at least {}, got {}", relevant, options.predictors);
    RandomStream random(options.seed);
    std::vector<Sparse<Scalar>> networks(options.predictors,
                                         detail::draw_base_network<Scalar>(options, random));
    for (Scalar& a : networks[2].coeffs()) a = std::abs(std::sin(std::numbers::pi_v<Scalar> * a));
    for (Scalar& a : networks[3].coeffs()) a = (2 * a - 1) * (2 * a - 1) * (2 * a - 1) / 2 + Scalar{0.5};
    for (Index k = 0; k < options.predictors; ++k)
        networks[k] = shuffle_nodes(networks[k], random, k < relevant ? options.shuffled : 1);

    Sparse<Scalar> response;
    if (options.signal == Signal::additive)
        response = (networks[0] + networks[1] + networks[2] + networks[3]) / 4;
    else
        response = (networks[0].cwiseProduct(networks[1]) + networks[2].cwiseProduct(networks[3])) / 2;
    networks.push_back(response);
    return {std::move(networks)};
}

/// A simulation's alignments, with Gaussian noise added to the response's kernel independently at each
/// scale. The noise has the Frobenius norm of the centred kernel, as in the paper.
template <Real Scalar>
Alignments<Scalar> align_with_noise(const Simulation<Scalar>& simulation, const Options& options = {}) {
    std::vector<nonet::detail::NetworkSummary> summaries;
    for (const Sparse<Scalar>& network : simulation.networks)
        summaries.push_back(nonet::detail::Network<Scalar>(network, "network").compute_summary());
    nonet::detail::check_kernel_options(options.kernels);
    const std::vector<long double> gammas =
        nonet::detail::plan_alignment(summaries, options.kernels, summaries[0].node_count, false)
            .networks.back()
            .gammas;

    constexpr double noise_fraction = 0.25;
    const Execution noise_execution = slice_progress(options.execution, 0, noise_fraction);
    RandomStream random = RandomStream(options.seed).fork(simulation.response());
    std::vector<std::vector<Dense<Scalar>>> noisy_kernels(1);
    for (Index scale = 0; scale < std::ssize(gammas); ++scale) {
        Dense<Scalar>& kernel = noisy_kernels[0].emplace_back(centre(diffusion_kernel(
            simulation.networks.back(), static_cast<Scalar>(gammas[scale]),
            {.execution = slice_progress_evenly(noise_execution, scale, std::ssize(gammas))})));
        const Dense<Scalar> noise = detail::draw_symmetric_noise<Scalar>(kernel.rows(), random);
        kernel += noise * (kernel.norm() / noise.norm());
    }

    AlignmentOptions alignment_options = options.alignment();
    alignment_options.execution = slice_progress(options.execution, noise_fraction, 1);
    return align_networks(std::span(simulation.networks).first(simulation.response()), noisy_kernels,
                          alignment_options);
}

}  // namespace nonet::gospel
