#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include <nonet/core/random.hpp>
#include <nonet/stats/sample_sum.hpp>

#include "support/test.hpp"

namespace nonet::test {
namespace {

/// P(S >= s) for every integer s, by counting the subsets of `draw_count` non-negative integers.
std::vector<double> count_subset_tails(const std::vector<double>& values, Index draw_count) {
    const auto max_sum = static_cast<Index>(std::reduce(values.end() - draw_count, values.end()));
    std::vector counts(draw_count + 1, std::vector<double>(max_sum + 1));
    counts[0][0] = 1;
    for (const double value : values)
        for (Index k = draw_count, step = static_cast<Index>(value); k > 0; --k)
            for (Index sum = step; sum <= max_sum; ++sum) counts[k][sum] += counts[k - 1][sum - step];
    std::vector<double> tails = counts.back();
    std::partial_sum(tails.rbegin(), tails.rend(), tails.rbegin());
    for (const double total = tails[0]; double& tail : tails) tail /= total;
    return tails;
}

/// Ascending integers from 0: a function of normal draws, rounded.
std::vector<double> draw_integer_population(Index size, const std::function<double(double)>& transform) {
    RandomStream random(1);
    std::vector<double> values(size);
    for (double& value : values) value = std::round(transform(random.normal()));
    std::ranges::sort(values);
    for (const double minimum = values[0]; double& value : values) value -= minimum;
    return values;
}

}  // namespace

TEST_CASE("Saddlepoint tails of a light-tailed sum are within a quarter of the exact ones, down to 1e-12") {
    const std::vector<double> values = draw_integer_population(120, [](double z) { return 10 * z; });
    const detail::SampleSumTails<double> tails(values);
    for (const Index draw_count : {1, 12, 40, 100}) {
        const std::vector<double> exact = count_subset_tails(values, draw_count);
        double max_error = 0;
        for (Index sum = 0; sum < std::ssize(exact) && exact[sum] > 1e-12; ++sum)
            max_error = std::max(max_error, std::abs(tails.log_upper(static_cast<double>(sum), draw_count) -
                                                     std::log(exact[sum])));
        CAPTURE(draw_count);
        CHECK(max_error < std::log(1.25));
    }
}

TEST_CASE(
    "Saddlepoint tails are at least half the exact ones for skewed values, outliers and the largest sum") {
    const std::vector<std::function<double(double)>> transforms = {
        [](double z) { return 3 * std::exp(1.5 * z); }, [](double z) { return -3 * std::exp(1.5 * z); },
        [](double z) { return z > 2.4 ? 500 : 3 * z; }, [](double z) { return z < -2.4 ? -500 : 3 * z; },
        [](double z) { return z > 1.5 ? 20 * z : 0; },  [](double z) { return std::exp(z - 2); }};
    for (Index index = 0; index < std::ssize(transforms); ++index) {
        const std::vector<double> values = draw_integer_population(400, transforms[index]);
        const detail::SampleSumTails<double> tails(values);
        for (const Index draw_count : {2, 5, 30}) {
            const std::vector<double> exact = count_subset_tails(values, draw_count);
            double min_ratio = 1;
            double max_far_ratio = 1;
            for (Index sum = 0; sum < std::ssize(exact); ++sum) {
                if (sum + 1 < std::ssize(exact) && exact[sum] == exact[sum + 1])
                    continue;  // No subset has it.
                const double ratio =
                    std::exp(tails.log_upper(static_cast<double>(sum), draw_count)) / exact[sum];
                min_ratio = std::min(ratio, min_ratio);
                if (exact[sum] < 1e-4 && exact[sum] > 1e-12) max_far_ratio = std::max(ratio, max_far_ratio);
            }
            CAPTURE(index, draw_count);
            CHECK(min_ratio > 0.5);
            CHECK(max_far_ratio < 50);
        }
    }
}

}  // namespace nonet::test
