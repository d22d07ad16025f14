#include <cmath>
#include <format>
#include <limits>

#include "labnet/helpers.hpp"

namespace nonet::test {

inline Dense<double> simulate_small_expression() {
    return labnet::simulate_gaussian({.genes = 20, .samples = 100, .min_strength = 0.5, .max_strength = 0.6})
        .expression;
}

TEST_CASE("LABNet leaves out constant and mostly missing genes, names them, and changes nothing else") {
    const Dense<double> clean = simulate_small_expression();
    Dense<double> x(100, 24);
    x << clean, Dense<double>::Constant(100, 4, 0.3);
    x.col(21).head(40).setConstant(0.1 + 0.2);
    x.col(22) = clean.col(0);
    x.col(22).head(51).setConstant(std::nan(""));
    x.col(23).setConstant(std::nan(""));
    labnet::Options options;
    for (Index gene = 0; gene < 24; ++gene) options.names.push_back(std::format("g{}", gene));
    const auto result = labnet::infer(x, options);
    CHECK(result.edges == labnet::infer(clean).edges);
    CHECK(result.left_out == std::vector<Index>{20, 21, 22, 23});
    CHECK_THAT(result.warnings.at(0), contains_text("constant: 'g20', 'g21'"));
    CHECK_THAT(result.warnings.at(1), contains_text("over half of the samples: 'g22', 'g23'"));
    CHECK_THROWS_WITH(labnet::neighbourhood(x, 20, options), contains_text("'g20' is constant"));
    CHECK_THROWS_WITH(labnet::infer(x, {.regulators = {20}}),
                      contains_text("options.regulators must include a usable gene"));
    CHECK_THROWS_WITH(labnet::infer(Dense<double>(Dense<double>::Ones(9, 12))), contains_text("and 2 more"));
}

TEST_CASE("LABNet counts missing values, and leaves out a gene that the covariates explain") {
    Dense<double> x = simulate_small_expression();
    Dense<double> batch = Dense<double>::Zero(100, 2);
    batch.topRows(30).setOnes();
    x.col(19) = batch.col(0);
    x.col(3).head(7).setConstant(std::nan(""));
    const auto result = labnet::infer(x, {.covariates = batch});
    CHECK(result.missing_values == 7);
    CHECK_THAT(result.warnings.at(0), contains_text("explained by the covariates: 19"));
    CHECK_THAT(result.warnings.at(1), contains_text("7 missing values"));
    CHECK(result.edges.size() >= 17);
}

TEST_CASE("LABNet in float is invariant to an offset of a million") {
    const Dense<double> x =
        (16 * simulate_small_expression()).array().round() / 16;  // Exact in float at 1e6.
    const Dense<double> offset = x.array() + 1e6;
    for (const labnet::Options& options : {labnet::Options{}, labnet::Options::paper()})
        CHECK(get_gene_pairs(labnet::infer(Dense<float>(offset.cast<float>()), options)) ==
              get_gene_pairs(labnet::infer(Dense<float>(x.cast<float>()), options)));

    Dense<double> precise = simulate_small_expression().array() + 1e9;
    precise.col(0).setConstant(0.1);
    precise(0, 1) = std::nan("");
    const Dense<float> narrow = labnet::centred_cast<float>(precise);
    CHECK(narrow.col(0).isZero(0));
    CHECK(std::isnan(narrow(0, 1)));
    CHECK_THAT(narrow(1, 2) - narrow(0, 2), WithinAbs(precise(1, 2) - precise(0, 2), 1e-6));
}

TEST_CASE("LABNet links identical genes, with finite scores") {
    Dense<double> x = simulate_small_expression();
    x.col(7) = x.col(2);
    const auto result = labnet::infer(x, {.ranking = true});
    CHECK(get_gene_pairs(result).contains({2, 7}));
    CHECK(result.scores.allFinite());
    CHECK(result.converged);
    CHECK(get_gene_pairs(labnet::infer(Dense<float>(x.cast<float>()), labnet::Options::paper()))
              .contains({2, 7}));
    CHECK(labnet::infer(Dense<double>(x.col(0).replicate(1, 12))).edges.size() >= 11);
    CHECK(labnet::infer(Dense<double>(x.col(0).replicate(1, 2))).edges.size() == 1);
}

TEST_CASE("LABNet with very few samples or very many genes") {
    RandomStream random;
    for (const Index samples : {4, 10}) {
        const auto result = labnet::infer(draw_normal_matrix(samples, 120, random), {.ranking = true});
        CHECK(result.scores.allFinite());
        CHECK(result.edges.size() <= 2);
    }
    CHECK_THROWS_WITH(labnet::infer(draw_normal_matrix(3, 120, random)),
                      contains_text("at least 4 samples, got 3"));
    CHECK_THROWS_WITH(labnet::infer(draw_normal_matrix(50, 1, random)),
                      contains_text("at least 2 genes, got 1"));

    Dense<double> wide = draw_normal_matrix(16, 70'000, random);
    wide.col(69'999) = -wide.col(66'000);
    const auto result =
        labnet::infer(wide, {.permutations = 10, .factors = 0, .hubs = false, .regulators = {66'000}});
    CHECK(get_gene_pairs(result).contains({66'000, 69'999}));
    CHECK_THROWS_WITH(labnet::infer(Sparse<double>(100, 70'000), {.execution = {.memory_limit = 0x1p32}}),
                      contains_text("GiB of memory, but only 4 GiB"));
}

TEST_CASE("LABNet rejects invalid options and values, and can be cancelled") {
    Dense<double> x = simulate_small_expression();
    CHECK_THROWS_WITH(labnet::infer(x, {.fdr = 0}), "options.fdr must be in (0, 1], got 0");
    CHECK_THROWS_WITH(labnet::infer(x, {.permutations = 0}), contains_text("permutations"));
    CHECK_THROWS_WITH(labnet::infer(x, {.factors = 20}), contains_text("at most 19"));
    CHECK_THROWS_WITH(labnet::infer(x, {.regulators = {20}}),
                      contains_text("options.regulators must hold indices in [0, 20), got 20"));
    CHECK_THROWS_WITH(labnet::infer(x, {.covariates = Dense<double>::Ones(5, 1)}),
                      contains_text("100 samples, got 5"));
    CHECK_THROWS_WITH(labnet::infer(x, {.covariates = Dense<double>::Identity(100, 97)}),
                      contains_text("at least 101 samples"));
    CHECK_THROWS_WITH(labnet::infer(x, {.published = labnet::PublishedOptions{.fanout = 0}}),
                      contains_text("fanout"));
    CHECK_THROWS_WITH(labnet::neighbourhood(x, 20), contains_text("gene must be in [0, 20), got 20"));
    CHECK(catch_error([&] {
              labnet::infer(x, {.published = labnet::PublishedOptions{.folds = 1}});
          }).argument == "options.published.folds");
    Dense<double> covariates = Dense<double>::Zero(100, 2);
    covariates(3, 0) = std::nan("");
    CHECK(catch_error([&] { labnet::infer(x, {.covariates = covariates}); }).location == "entry (3, 0)");
    const auto cancel = [](const Progress& progress) { return progress.stage != "permutations"; };
    CHECK_THROWS_AS(labnet::infer(x, {.execution = {.progress = cancel}}), Cancelled);
    x(4, 2) = std::numeric_limits<double>::infinity();
    CHECK_THROWS_WITH(labnet::infer(x),
                      "sample 4, gene 2: expression must be finite, or NaN if missing, got inf");
}

}  // namespace nonet::test
