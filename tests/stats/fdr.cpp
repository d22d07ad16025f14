#include <nonet/stats/fdr.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("permutation q-values count tied null scores and are monotone in the score") {
    PermutationFdr fdr({9, 7, 7, 4, 1});
    for (const double null_score : {7.0, 3.0, 2.0, 2.0, 1.0, 0.5}) fdr.count_null(fdr.find_rank(null_score));
    CHECK(fdr.q_values(10) == std::vector{2.0 / 40, 2.0 / 40, 2.0 / 40, 2.0 / 40, 6.0 / 50});
    CHECK(fdr.q_values(1).back() == 1);
    CHECK_THROWS_WITH(fdr.q_values(0), "permutations must be positive, got 0");
    CHECK_THROWS_WITH(PermutationFdr({1, 2}), "observed must be sorted in descending order, got 1 before 2");
}

}  // namespace nonet::test
