#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include <nonet/stats/ranks.hpp>

#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("normal scores are SciPy's, with ties") {
    const auto stored = reference("comparison");
    const Dense<double> values = to_matrix(stored["scores"]).leftCols(3);
    CHECK(max_difference(normal_scores(values), to_matrix(stored["normal_scores"])) < 1e-12);
}

TEST_CASE("a missing value is not ranked") {
    const Dense<double> values{{5, 1}, {std::numeric_limits<double>::quiet_NaN(), 2}, {2, 3}, {5, 4}};
    const Dense<double> ranks = midranks(values);
    CHECK(std::isnan(ranks(1, 0)));
    CHECK(ranks(0, 0) == 2.5);
    CHECK(ranks(2, 0) == 1);
    const Dense<double> scores = normal_scores(values);
    CHECK(std::isnan(scores(1, 0)));
    CHECK(scores(2, 0) == normal_quantile(0.25));
    CHECK(scores(0, 1) == normal_quantile(0.2));
    const Sparse<float> sparse = Dense<float>{{0}, {-1}, {0}}.sparseView();
    CHECK(max_difference(midranks(sparse), Eigen::Vector3d(2.5, 1, 2.5)) == 0);
}

TEST_CASE("midranks match their definition for values of any distribution") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::vector<std::function<double(double)>> transforms{
        [](double z) { return z; },
        [](double z) { return std::round(z); },
        [](double) { return 3.0; },
        [](double z) { return std::exp(40 * z); },
        [](double z) { return z * 1e-320; },
        [](double z) { return std::tanh(z) * 1.7e308; },
        [](double z) { return std::abs(z) > 2 ? z * infinity : z; }};
    RandomStream random;
    for (const auto& transform : transforms) {
        for (const Index size : {0, 1, 33, 300}) {
            Dense<double> values(size, 1);
            for (double& value : values.reshaped()) value = transform(random.normal());
            Dense<double> expected(size, 1);
            for (Index i = 0; i < size; ++i) {
                const Index below = (values.array() < values(i)).count();
                expected(i) = static_cast<double>(below + (values.array() <= values(i)).count() + 1) / 2;
            }
            CHECK(midranks(values) == expected);
        }
    }
}

}  // namespace nonet::test
