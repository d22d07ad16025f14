#include <cmath>
#include <vector>

#include <nonet/stats/benjamini_hochberg.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("Benjamini-Hochberg q-values are the running minimum of m p / rank, in input order") {
    const std::vector<double> q = benjamini_hochberg(std::vector{0.04, 1.0, 0.01, 0.03, 0.0, 0.03, 0.9, 0.5});
    const std::vector<double> expected = {0.064, 1, 0.04, 0.06, 0, 0.06, 1, 2.0 / 3};
    REQUIRE(q.size() == expected.size());
    for (std::size_t i = 0; i < q.size(); ++i) CHECK_THAT(q[i], WithinAbs(expected[i], 1e-15));
    CHECK(benjamini_hochberg({}).empty());
    CHECK_THROWS_WITH(benjamini_hochberg(std::vector{0.5, std::nan("")}),
                      contains_text("p_values must be in [0, 1], got nan at index 1"));
}

}  // namespace nonet::test
