// Size factors that leave independent genes uncorrelated.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/random.hpp>
#include <nonet/labnet/preprocess/expression_columns.hpp>

namespace nonet::labnet {
namespace detail {

using namespace nonet::detail;

/// One sample's sums over its observed genes, of y = w Y and m = w mean.
struct WeightedCountSums {
    double y = 0;
    double m = 0;
    double yy = 0;
    double ym = 0;
    double mm = 0;
};

/// Adds one gene with the weight w = 1 / (mean v), where v is its squared coefficient of variation about
/// `size_factors` * mean.
NONET_LAZY void add_weighted_gene(const std::vector<double>& counts, const double* size_factors,
                                  std::vector<WeightedCountSums>& sums) {
    constexpr double min_variance = 0.01;  // Keeps any one gene from taking all of the weight.
    WeightedCountSums gene;                // Over the samples, with the size factor as m.
    for (Index sample = 0; sample < std::ssize(counts); ++sample) {
        const double count = counts[sample];
        const double factor = size_factors[sample];
        if (std::isnan(count)) continue;
        gene = {gene.y + count, gene.m + factor, gene.yy + count * count, gene.ym + count * factor,
                gene.mm + factor * factor};
    }
    if (!(gene.y > 0 && gene.m > 0)) return;
    const double mean = gene.y / gene.m;
    const double m = 1 / std::max(min_variance, (gene.yy / mean - 2 * gene.ym) / (mean * gene.mm) + 1);
    const double weight = m / mean;
    for (Index sample = 0; sample < std::ssize(counts); ++sample) {
        const double y = weight * counts[sample];
        if (std::isnan(y)) continue;
        WeightedCountSums& sum = sums[sample];
        sum = {sum.y + y, sum.m + m, sum.yy + y * y, sum.ym + y * m, sum.mm + m * m};
    }
}

NONET_LAZY Vector<double> compute_refined_size_factors(const ExpressionColumns& counts,
                                                       Vector<double> size_factors, std::uint64_t seed) {
    check_argument(size_factors.size() == counts.sample_count, "size_factors",
                   "must have a value for each of the {} samples, got {}", counts.sample_count,
                   size_factors.size());
    std::vector<WeightedCountSums> sums(counts.sample_count);
    std::vector<double> values(counts.sample_count);
    for (Index gene = 0; gene < counts.gene_count; ++gene) {
        counts.read(gene, values);
        add_weighted_gene(values, size_factors.data(), sums);
    }
    RandomStream random = RandomStream(seed).fork(-1);  // Genes and permutations fork from 0 upwards.
    for (Index sample = 0; sample < counts.sample_count; ++sample) {
        const auto [y, m, yy, ym, mm] = sums[sample];
        const double factor = y > 0 ? y / m : 0;
        const double variance =
            y > 0 ? std::clamp((yy - factor * (2 * ym - factor * mm)) / (y * y), 0.0, 1.0) : 0;
        size_factors[sample] = factor * std::exp(std::sqrt(variance) * random.normal());
    }
    return size_factors;
}

}  // namespace detail

/// The size factors that `infer` uses, which matter where there are few genes or many samples.
///
/// A size factor that is estimated from p genes makes any two of them correlate at about -1 / p. With the
/// genes weighted by their inverse variances, that covariance is minus the variance V of the log size factor
/// for every pair. Multiplying each size factor by exp(N(0, V)) cancels it.
///
/// @param counts        Samples x genes, as for `fit_count_model`.
/// @param size_factors  A first estimate, from `fit_count_model`.
/// @param seed          Of the noise.
/// @throws Error        If there is not one size factor for each sample.
template <Matrix Counts>
Vector<double> refine_size_factors(const Counts& counts, const Vector<double>& size_factors,
                                   std::uint64_t seed = default_seed) {
    return detail::compute_refined_size_factors(detail::view_columns(counts), size_factors, seed);
}

}  // namespace nonet::labnet
