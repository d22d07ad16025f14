// Simulated expression whose samples are dependent, for the tests and the study.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include <nonet/labnet.hpp>

namespace nonet::test {

/// Changes independent samples, given as rows, in place.
using Dependence = std::function<void(Dense<double>&, RandomStream&)>;

/// Sample i is in batch i % `count`. The batches' effects on each gene are normal.
inline Dependence make_batches(Index count, double deviation = 1) {
    return [=](Dense<double>& x, RandomStream& random) {
        std::vector<double> effects(count);
        for (Index gene = 0; gene < x.cols(); ++gene) {
            for (double& effect : effects) effect = deviation * random.normal();
            for (Index i = 0; i < x.rows(); ++i) x(i, gene) += effects[i % count];
        }
    };
}

/// Samples 2i and 2i + 1 have the given correlation, and their difference has the genes' links too.
inline Dependence make_pairs(double correlation) {
    return [=](Dense<double>& x, RandomStream&) {
        for (Index gene = 0; gene < x.cols(); ++gene)
            for (Index i = 1; i < x.rows(); i += 2)
                x(i, gene) =
                    correlation * x(i - 1, gene) + std::sqrt(1 - correlation * correlation) * x(i, gene);
    };
}

/// Each `size` consecutive samples measure one subject, with independent errors.
inline Dependence make_replicates(Index size, double correlation) {
    return [=](Dense<double>& x, RandomStream& random) {
        for (Index gene = 0; gene < x.cols(); ++gene)
            for (Index i = x.rows() - 1; i >= 0; --i)
                x(i, gene) = std::sqrt(correlation) * x(i - i % size, gene) +
                             std::sqrt(1 - correlation) * random.normal();
    };
}

/// A first-order autoregression along the samples.
inline Dependence make_drift(double correlation) {
    return [=](Dense<double>& x, RandomStream&) {
        for (Index gene = 0; gene < x.cols(); ++gene)
            for (Index i = 1; i < x.rows(); ++i)
                x(i, gene) =
                    correlation * x(i - 1, gene) + std::sqrt(1 - correlation * correlation) * x(i, gene);
    };
}

/// The first `count` samples have five times the spread.
inline Dependence make_outliers(Index count) {
    return [=](Dense<double>& x, RandomStream&) { x.topRows(count) *= 5; };
}

/// After `dependence`, a tenth of all values go missing, and a third of the genes lack a third of the
/// samples.
inline Dependence add_missing_values(const Dependence& dependence) {
    return [=](Dense<double>& x, RandomStream& random) {
        dependence(x, random);
        for (Index gene = 0; gene < x.cols(); ++gene)
            for (Index i = 0; i < x.rows(); ++i)
                if (gene % 3 == 0 ? 3 * i < x.rows() : random.uniform() < 0.1)
                    x(i, gene) = std::numeric_limits<double>::quiet_NaN();
    };
}

/// `count` disjoint pairs of genes with the given correlation.
inline std::vector<Edge<double>> list_disjoint_pairs(Index count, double correlation = 0.5) {
    std::vector<Edge<double>> links;
    for (Index pair = 0; pair < count; ++pair) links.push_back({2 * pair, 2 * pair + 1, correlation});
    return links;
}

inline labnet::Simulation<double> simulate_dependent_samples(const std::vector<Edge<double>>& links,
                                                             Index sample_count, Index gene_count,
                                                             const Dependence& dependence,
                                                             std::uint64_t seed) {
    auto simulation =
        labnet::simulate_gaussian(links, {.genes = gene_count, .samples = sample_count, .seed = seed});
    RandomStream random = RandomStream(seed).fork(3);
    if (dependence) dependence(simulation.expression, random);
    return simulation;
}

}  // namespace nonet::test
