#include <algorithm>
#include <limits>
#include <vector>

#include <nonet/stats/ks.hpp>

#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("KS tests agree with SciPy, with ties and far into the tail") {
    const auto stored = reference("network_metrics");
    for (const auto& expected : stored["ks"]) {
        const KsResult test = ks_test(to_matrix(expected["a"]), to_matrix(expected["b"]));
        CHECK_THAT(test.statistic, WithinAbs(expected["statistic"].get<double>(), 1e-14));
        CHECK_THAT(test.p_value, WithinRel(expected["p_value"].get<double>(), 1e-10));
        CHECK_THAT(ks_test(to_matrix<float>(expected["b"]), to_matrix<float>(expected["a"])).p_value,
                   WithinRel(test.p_value, 1e-12));
    }
    for (const auto& expected : stored["ks_of_shifted_counts"]) {
        const auto size = expected["size"].get<Index>();
        const Dense<double> counts = Vector<double>::LinSpaced(size, 0, static_cast<double>(size - 1));
        const Dense<double> shifted = counts.array() + expected["shift"].get<double>();
        CHECK_THAT(ks_test(counts, shifted).p_value,
                   WithinRel(expected["p_value"].get<double>(), size > 10000 ? 5e-3 : 1e-9));
    }
}

TEST_CASE("the one-pass bound on the KS statistic agrees with the merge") {
    RandomStream random;
    for (Index trial = 0; trial < 50; ++trial) {
        const Index size = 1 + random.below(150);
        std::vector<float> a;
        std::vector<float> b;
        for (std::vector<float>* sample : {&a, &b}) {
            while (std::ssize(*sample) < size) sample->push_back(static_cast<float>(random.below(2 + trial)));
            std::ranges::sort(*sample);
        }
        const Index offset = detail::scaled_ks_statistic<float>(a, b) / size;
        CHECK_FALSE(detail::exceeds_ks_statistic<float>(a, b, offset));
        if (offset > 0) CHECK(detail::exceeds_ks_statistic<float>(a, b, offset - 1));
    }
}

TEST_CASE("a KS test takes mixed scalar types, and counts the zeros of a sparse sample") {
    const Dense<float> mostly_zero{{0, 0}, {0, 3}};
    CHECK(ks_test(Sparse<float>(mostly_zero.sparseView()), Vector<long double>{{1, 2}}).statistic == 0.75);
    CHECK(ks_test(mostly_zero.row(1), Vector<double>{{1, 2}}).statistic == 0.5);
}

TEST_CASE("a KS test rejects empty samples and NaN") {
    const Dense<double> valid{{1.0, 2.0}};
    CHECK_THROWS_WITH(ks_test(Dense<double>(), valid), contains_text("a must not be empty"));
    CHECK_THROWS_WITH(ks_test(valid, Dense<double>{{1.0, std::numeric_limits<double>::quiet_NaN()}}),
                      contains_text("b must not contain NaN"));
}

}  // namespace nonet::test
