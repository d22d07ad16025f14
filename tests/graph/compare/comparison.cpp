#include <limits>
#include <vector>

#include <nonet/graph/compare/comparison.hpp>

#include "graph/matrix_types.hpp"
#include "support/networks.hpp"
#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("confusion counts, AUPR and AUROC are scikit-learn's, with ties, directions and sources") {
    const auto stored = reference("comparison");
    const Dense<double> scores = to_matrix(stored["scores"]);
    const Sparse<double> truth = to_matrix(stored["truth"]).sparseView();
    const Dense<float> found = (scores.array() > 6).cast<float>();
    for (const auto& expected : stored["cases"]) {
        const ComparisonOptions options{expected["directed"], expected["sources"].get<std::vector<Index>>()};
        const auto& cells = expected["tn_fp_fn_tp"];
        const Confusion counts = confusion(found, truth, options);
        CHECK(counts == Confusion{cells[3], cells[1], cells[2], cells[0]});
        CHECK_THAT(counts.mcc(), WithinAbs(expected["mcc"].get<double>(), 1e-12));
        const RankingResult ranking = score_ranking(scores, truth, options);
        CHECK_THAT(ranking.aupr, WithinAbs(expected["aupr"].get<double>(), 1e-12));
        CHECK_THAT(ranking.auroc, WithinAbs(expected["auroc"].get<double>(), 1e-12));
        CHECK(ranking.curve.back().recall == 1);
    }
}

TEST_CASE("the ratios of a confusion, also without links and with more than 2^31 pairs") {
    const Confusion counts{6, 2, 4, 8};
    CHECK(counts.precision() == 0.75);
    CHECK(counts.recall() == 0.6);
    CHECK(counts.false_positive_rate() == 0.2);
    CHECK(counts.consistency() == 0.7);
    CHECK(counts.f_score() == 12.0 / 18);

    const Sparse<double> empty(100'000, 100'000);
    const Confusion none = confusion(empty, empty);
    CHECK(none.true_negatives == 4'999'950'000);
    CHECK(none.mcc() == 0);
    CHECK(none.precision() == 0);
    CHECK(none.consistency() == 1);
}

TEST_CASE("a comparison rejects invalid arguments") {
    const Sparse<double> truth = Dense<double>::Ones(3, 3).sparseView();
    Dense<double> scores = Dense<double>::Zero(3, 3);
    CHECK_THROWS_WITH(confusion(Sparse<double>(2, 2), truth),
                      contains_text("found must be 3 x 3, got 2 x 2"));
    CHECK_THROWS_WITH(confusion(truth, truth, {.sources = {3}}),
                      contains_text("options.sources must be in [0, 3), got 3"));
    CHECK_THROWS_WITH(score_ranking(scores, Sparse<double>(3, 3)), contains_text("no link"));
    scores(2, 1) = std::numeric_limits<double>::quiet_NaN();
    CHECK_THROWS_WITH(score_ranking(scores, truth), contains_text("entry (2, 1): scores must not be NaN"));
    CHECK_THROWS_WITH(confusion(scores, truth), contains_text("entry (2, 1): found must not be NaN"));
}

TEST_CASE("a symmetric sparse network is compared as its dense matrix is") {
    RandomStream random;
    const Sparse<double> found = draw_weighted_network(20, 60, random);
    const Sparse<double> truth = draw_weighted_network(20, 90, random);
    const auto to_dense_float = [](const Sparse<double>& network) -> Dense<float> {
        return Dense<double>(network).cast<float>();
    };
    for (const ComparisonOptions& options :
         std::vector<ComparisonOptions>{{}, {true}, {false, {3, 11}}, {true, {3, 11}}})
        CHECK(confusion(found, truth, options) ==
              confusion(to_dense_float(found), to_dense_float(truth), options));
}

TEST_CASE("confusion and score_ranking accept every matrix type") {
    const Dense<long double> scores{{0, 3, 1}, {3, 0, 2}, {1, 2, 0}};
    const Dense<float> truth{{0, 1, 1}, {1, 0, 0}, {1, 0, 0}};
    for_each_matrix_type(truth, [&](const auto& matrix) {
        CHECK(confusion(scores, matrix) == Confusion{2, 1, 0, 0});
        CHECK(score_ranking(scores.transpose(), matrix).auroc == 0.5);
    });
}

}  // namespace nonet::test
