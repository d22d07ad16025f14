#include <cmath>

#include <nonet/stats/hypergeometric.hpp>

#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("Hypergeometric tails agree with SciPy, also where the probability underflows") {
    const HypergeometricTails tails(20'000);
    const nlohmann::json stored = reference("enrichment");
    for (const auto& row : stored["tails"]) {
        const auto get_count = [&](int index) { return row[index].get<Index>(); };
        CHECK_THAT(tails.log_upper(get_count(0), get_count(1), get_count(2), get_count(3)),
                   WithinAbs(row[4].get<double>(), 1e-9));
    }
    CHECK(tails.log_upper(0, 0, 0, 0) == 0);
    CHECK(tails.log_upper(4, 3, 5, 10) == -HUGE_VAL);
    CHECK_THROWS_WITH(tails.log_upper(1, 11, 5, 10), contains_text("[0, population = 10], got 11"));
    CHECK(catch_error([&] { return tails.log_upper(1, 1, 1, 20'001); }).argument == "population");
    CHECK(catch_error([] { HypergeometricTails(-5); }).argument == "max_population");
}

}  // namespace nonet::test
