#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <Eigen/SparseCholesky>

#include <nonet/core/error.hpp>
#include <nonet/core/random.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/graph/generate/random_graphs.hpp>
#include <nonet/labnet/simulation.hpp>

namespace nonet::labnet {

/// The structure of a simulated network.
enum class Topology {
    none,        ///< No links: pure noise.
    tree,        ///< Each gene is linked to a random earlier one.
    scale_free,  ///< A tree grown by preferential attachment.
    stars,       ///< In each group, the first gene is linked to all others.
    band,        ///< Each gene is linked to the two before it.
    modules,     ///< In each group, a pair is linked with probability `module_density`.
    random       ///< As many links as genes, among uniformly random pairs.
};

/// The options of `simulate_gaussian`.
struct GaussianOptions {
    Index genes = 100;                   ///< Columns.
    Index samples = 200;                 ///< Rows.
    Topology topology = Topology::tree;  ///< The network to draw.
    Index group_size = 25;               ///< Genes in a star or a module.
    double module_density = 0.1;         ///< See `Topology::modules`.
    double min_strength = 0.3;           ///< Strengths are uniform; on a tree they are correlations.
    double max_strength = 0.5;           ///< Below 1.
    double negative_probability = 0.5;   ///< The probability that a link is negative.
    Index factors = 0;                   ///< Hidden factors: the first is two batches, the others normal.
    double factor_strength = 1;          ///< The standard deviation of their effects on a gene.
    std::uint64_t seed = default_seed;   ///< Of the network and the samples.
};

/// A random network of `options.topology`, with signed strengths. The source is the earlier gene.
///
/// @throws Error  If an option is out of range.
inline std::vector<Edge<double>> simulate_network(const GaussianOptions& options = {}) {
    using nonet::detail::check_argument;
    check_argument(options.genes >= 3, "options.genes", "must be at least 3, got {}", options.genes);
    check_argument(options.group_size >= 2, "options.group_size", "must be at least 2, got {}",
                   options.group_size);
    check_argument(options.max_strength > 0 && options.max_strength < 1, "options.max_strength",
                   "must be in (0, 1), got {}", options.max_strength);
    check_argument(options.min_strength > 0 && options.min_strength <= options.max_strength,
                   "options.min_strength", "must be in (0, {}], got {}", options.max_strength,
                   options.min_strength);
    RandomStream random = RandomStream(options.seed).fork(0);
    std::vector<Edge<double>> links;
    if (options.topology == Topology::scale_free) links = barabasi_albert(options.genes, 1, random);
    if (options.topology == Topology::random) links = erdos_renyi(options.genes, options.genes, random);
    for (Index gene = 1; gene < options.genes; ++gene) {
        const Index group_start = gene / options.group_size * options.group_size;
        if (options.topology == Topology::tree) links.push_back({random.below(gene), gene});
        if (options.topology == Topology::stars && gene != group_start) links.push_back({group_start, gene});
        if (options.topology == Topology::band)
            for (Index source = std::max<Index>(gene - 2, 0); source < gene; ++source)
                links.push_back({source, gene});
        if (options.topology == Topology::modules)
            for (Index source = group_start; source < gene; ++source)
                if (random.uniform() < options.module_density) links.push_back({source, gene});
    }
    for (Edge<double>& link : links) {
        link.weight = random.uniform(options.min_strength, options.max_strength);
        if (random.uniform() < options.negative_probability) link.weight = -link.weight;
    }
    return links;
}

namespace detail {

/// I plus, for each link of strength r, [r^2, -r; -r, r^2] / (1 - r^2) on its two genes.
template <Real Scalar>
Sparse<Scalar> build_precision_matrix(Index gene_count, const std::vector<Edge<Scalar>>& links) {
    std::vector<Edge<Scalar>> entries;
    for (Index gene = 0; gene < gene_count; ++gene) entries.push_back({gene, gene, 1});
    for (const auto& [a, b, r] : links) {
        nonet::detail::check_argument(
            std::min(a, b) >= 0 && std::max(a, b) < gene_count && a != b && std::abs(r) < 1, "links",
            "must join two different indices in [0, {}) with a strength in (-1, 1), got ({}, {}, {})",
            gene_count, a, b, r);
        const Scalar off_diagonal = -r / (1 - r * r);
        const Scalar diagonal = -r * off_diagonal;
        entries.insert(entries.end(),
                       {{a, a, diagonal}, {b, b, diagonal}, {a, b, off_diagonal}, {b, a, off_diagonal}});
    }
    return arrow_matrix(gene_count, entries);
}

/// `simulate_gaussian`, computed in `Working`.
template <Real Scalar, Real Working>
Simulation<Scalar> sample_gaussian_model(const std::vector<Edge<Working>>& links,
                                         const GaussianOptions& options) {
    const Index gene_count = options.genes;
    const Sparse<Working> precision = build_precision_matrix(gene_count, links);
    Eigen::SimplicialLLT<Sparse<Working>> cholesky(precision);
    for (int step = 1; cholesky.info() != Eigen::Success; ++step) {
        cholesky.setShift(0.1 * step).compute(precision);
        if (cholesky.info() == Eigen::Success) cholesky.setShift(0.1 * (step + 1)).compute(precision);
    }

    RandomStream random = RandomStream(options.seed).fork(1);
    RandomStream factor_random = RandomStream(options.seed).fork(2);
    Dense<Working> effects(gene_count, options.factors);
    for (Working& effect : std::span(effects.data(), effects.size()))
        effect = options.factor_strength * factor_random.normal();
    Simulation<Scalar> simulation{Dense<Scalar>(options.samples, gene_count), arrow_matrix(gene_count, links),
                                  Dense<Working>(options.samples, options.factors)};
    Vector<Working> noise(gene_count);
    for (Index sample = 0; sample < options.samples; ++sample) {
        for (Working& entry : noise) entry = random.normal();
        cholesky.matrixU().solveInPlace(noise);
        Vector<Working> values = cholesky.permutationPinv() * noise;
        const Working batch_level = 2 * sample < options.samples ? -1 : 1;
        for (Index factor = 0; factor < options.factors; ++factor) {
            const Working level = factor == 0 ? batch_level : factor_random.normal();
            simulation.factors(sample, factor) = level;
            values += level * effects.col(factor);
        }
        for (Index gene = 0; gene < gene_count; ++gene)
            simulation.expression(sample, gene) = static_cast<Scalar>(values[gene]);
    }
    return simulation;
}

}  // namespace detail

/// Samples of a Gaussian graphical model: genes that are not linked are independent given the rest.
///
/// The precision matrix is I plus, for a link of strength r, [r^2, -r; -r, r^2] / (1 - r^2) on its two genes.
/// That gives a tree unit variances and correlations r. If cycles make it indefinite, the diagonal is
/// raised in steps of 0.1, to one step past positive definiteness.
///
/// @param links    Each pair once, with a strength in (-1, 1). They replace `options.topology`.
/// @param options  See `GaussianOptions`.
/// @throws Error   If a link or an option is out of range.
template <Real Scalar = double>
Simulation<Scalar> simulate_gaussian(const std::vector<Edge<double>>& links, const GaussianOptions& options) {
    using nonet::detail::check_argument;
    check_argument(options.genes > 0, "options.genes", "must be positive, got {}", options.genes);
    check_argument(options.samples > 0, "options.samples", "must be positive, got {}", options.samples);
    check_argument(options.factors >= 0, "options.factors", "must not be negative, got {}", options.factors);
    nonet::detail::check_memory(
        {}, static_cast<double>(options.genes) * static_cast<double>(options.samples) * sizeof(Scalar),
        "the simulation");
    return detail::sample_gaussian_model<Scalar>(links, options);
}

/// The same, on a network from `simulate_network`.
template <Real Scalar = double>
Simulation<Scalar> simulate_gaussian(const GaussianOptions& options = {}) {
    return simulate_gaussian<Scalar>(simulate_network(options), options);
}

}  // namespace nonet::labnet
