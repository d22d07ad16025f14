// Simulated counts, for tests and studies.
#pragma once

#include <cmath>

#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>

namespace nonet::test {

/// By inversion or, for a large mean, by the normal approximation.
inline double draw_poisson(double mean, RandomStream& random) {
    if (mean > 100) return std::round(mean + std::sqrt(mean) * random.normal());
    double count = 0;
    double mass = std::exp(-mean);
    double rest = random.uniform() - mass;
    while (rest > 0 && mass > 0) {
        mass *= mean / ++count;
        rest -= mass;
    }
    return count;
}

struct CountSimulation {
    Index sample_count = 100;
    Index gene_count = 100;
    Index pair_count = 0;         // Genes 2k and 2k + 1 are linked, for k below this.
    double correlation = 0.6;     // Of their log abundances.
    double median_mean = 50;      // Of the genes.
    double mean_deviation = 1.5;  // The standard deviation of the genes' log means.
    double depth_deviation = 0.5;
    double noise_deviation = 0.5;
    double noise_spread = 0;       // The standard deviation of the genes' log `noise_deviation`.
    double dominant_fraction = 0;  // Of the reads, in the last gene.
};

/// Poisson counts of log-normal abundances, in libraries of log-normal depth.
inline Dense<double> draw_counts(const CountSimulation& simulation, RandomStream random) {
    Dense<double> counts(simulation.sample_count, simulation.gene_count);
    Vector<double> depths(counts.rows());
    Vector<double> noise = Vector<double>::Zero(counts.rows());
    for (double& depth : depths) depth = std::exp(simulation.depth_deviation * random.normal());
    double total_mean = 0;
    for (Index gene = 0; gene < counts.cols(); ++gene) {
        double mean = simulation.median_mean * std::exp(simulation.mean_deviation * random.normal());
        if (gene + 1 == counts.cols() && simulation.dominant_fraction > 0)
            mean = total_mean * simulation.dominant_fraction / (1 - simulation.dominant_fraction);
        total_mean += mean;
        const double deviation =
            simulation.noise_deviation * std::exp(simulation.noise_spread * random.fork(gene).normal());
        const double r = gene % 2 == 1 && gene / 2 < simulation.pair_count ? simulation.correlation : 0;
        for (Index sample = 0; sample < counts.rows(); ++sample) {
            noise[sample] = r * noise[sample] + std::sqrt(1 - r * r) * random.normal();
            counts(sample, gene) =
                draw_poisson(depths[sample] * mean * std::exp(deviation * noise[sample]), random);
        }
    }
    return counts;
}

}  // namespace nonet::test
