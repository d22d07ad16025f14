#include <cmath>
#include <cstdint>
#include <vector>

#include "labnet/helpers.hpp"

namespace nonet::test {

inline labnet::StandardisedData<double> make_standardised_data(const Dense<double>& values) {
    return {.z = standardise_columns(values),
            .columns = std::vector<Index>(values.cols()),
            .candidate_count = values.cols(),
            .degrees_of_freedom = static_cast<double>(values.rows() - 1)};
}

TEST_CASE("LABNet's null responses have the covariance G / F, from any source") {
    RandomStream random;
    // Permutations, the Cholesky factor and, for a single target, the samples.
    for (const auto& [sample_count, target_count] : {std::pair<Index, Index>{200, 4}, {400, 4}, {400, 1}}) {
        Dense<double> values = draw_normal_matrix(sample_count, 4, random);
        values.col(1) += values.col(0);
        values.col(3) = values.col(1);
        auto data = make_standardised_data(values);
        data.degrees_of_freedom = 100.5;
        const labnet::detail::Regressions<double> regressions(data, {0, target_count}, Execution::serial());
        const labnet::detail::NullDistribution<double> null(regressions, default_seed);
        CHECK(null.is_permuted() == (sample_count == 200));
        const Index permutation_count = 20'000 / target_count;
        Dense<double> sum = Dense<double>::Zero(4, 4);
        for (Index task = 0; task < null.count_tasks(permutation_count); ++task)
            null.for_each_response(permutation_count, task, [&](Index, const auto& c) {
                for (Index k = 0; k < 4; ++k) sum.col(k) += c[k] * c;
            });
        const Dense<double> gram = labnet::detail::multiply_transposed<double>(data.z, data.z);
        CHECK(max_difference(sum * 100.5 / 20'000, gram) < 0.07);  // Five standard errors.
    }
}

TEST_CASE("the calibrated correlation of two sparse genes has the tail of their overlap") {
    constexpr Index n = 5000;
    constexpr Index seen_count = 100;
    for (const Index overlap : {8, 12, 20}) {
        Dense<double> values = Dense<double>::Zero(n, 2);
        values.col(0).head(seen_count).setOnes();
        values.col(1).segment(seen_count - overlap, seen_count).setOnes();
        const auto data = make_standardised_data(values);
        const double r = data.z.col(0).dot(data.z.col(1));
        const auto log_choose = [](double a, double b) {
            return std::lgamma(a + 1) - std::lgamma(b + 1) - std::lgamma(a - b + 1);
        };
        double tail = 0;  // Hypergeometric.
        for (Index shared = overlap; shared <= static_cast<Index>(seen_count); ++shared) {
            const auto count = static_cast<double>(shared);
            tail += std::exp(log_choose(seen_count, count) + log_choose(n - seen_count, seen_count - count) -
                             log_choose(n, seen_count));
        }
        const double z = std::sqrt(n * labnet::detail::TailCalibration(data).calibrate_square(0, 1, r));
        CHECK_THAT(z, WithinAbs(-normal_quantile(tail), 0.3));
        CHECK(r * std::sqrt(n) > z + 1);
    }
}

TEST_CASE("sparse genes neither get chance links nor hide others' links, under both null distributions") {
    for (const Index sample_count : {240, 600}) {
        int runs_with_sparse_links = 0;
        for (std::uint64_t seed = 1; seed <= 10; ++seed) {
            RandomStream random(seed);
            Dense<double> values = draw_normal_matrix(sample_count, 60, random);
            for (Index gene = 0; gene < 10; gene += 2) values.col(gene) += 0.5 * values.col(gene + 1);
            values.rightCols(50).setZero();
            for (Index gene = 10; gene < 60; ++gene)
                for (Index i = 0; i <= gene % 8; ++i) values(random.below(sample_count), gene) = 1;
            const labnet::Options options{.permutations = 20, .seed = seed};
            labnet::Result<double> result;
            labnet::detail::run_default_procedure(make_standardised_data(values), {0, 60}, options,
                                                  Execution::serial(), result);
            const GenePairs pairs = get_gene_pairs(result);
            for (Index gene = 0; gene < 10; gene += 2) CHECK(pairs.contains({gene, gene + 1}));
            runs_with_sparse_links += pairs.lower_bound({10, 0}) != pairs.end() ? 1 : 0;
        }
        CHECK(runs_with_sparse_links <= 4);  // Five true links allow 0.5 false ones in each run.
    }
}

}  // namespace nonet::test
