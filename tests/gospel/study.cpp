#include <cmath>
#include <ranges>
#include <string>
#include <vector>

#include <nonet/gospel/study.hpp>

#include "support/test.hpp"

namespace nonet::test {
namespace {

/// Ten cliques of five on the first 50 of 60 nodes, each taking every `stride`-th node of its block.
Sparse<double> make_study_cliques(Index stride) {
    std::vector<Edge<double>> edges;
    for (Index j = 0; j < 50; ++j)
        for (Index i = 0; i < j; ++i)
            if (i / (5 * stride) == j / (5 * stride) && i % stride == j % stride) edges.push_back({i, j});
    return adjacency_matrix(60, edges);
}

}  // namespace

TEST_CASE("The study keeps the nodes that are enriched for risk genes in any tissue") {
    // The risk genes fill a clique in "tight", give 4 of 5 in "loose", and are spread over "weak".
    const std::vector<Sparse<double>> networks = {make_study_cliques(1), make_study_cliques(2),
                                                  make_study_cliques(10), Sparse<double>(60, 60)};
    const std::vector<Index> risk_genes = {0, 1, 2, 3, 4, 6, 59};
    gospel::StudyOptions options{.names = {"tight", "loose", "weak", "empty"}};
    const gospel::StudyResult all = gospel::study(networks, risk_genes, options);
    CHECK(all.nodes == std::vector<Index>{0, 1, 2, 3, 4, 6, 8});
    CHECK(all.names() == options.names);
    CHECK_THAT(all.warnings.at(0), contains_text("are few (7)"));

    // Node 59 has no edge, so 6 of 50 nodes are risk genes; C(50, 5) = 2118760 and C(44, 5) = 1086008.
    const gospel::Tissue& tight = all.tissues[0];
    CHECK(tight.nodes == 50);
    CHECK(tight.risk_genes == 6);
    CHECK(tight.enriched == std::vector<Index>{0, 1, 2, 3, 4});
    CHECK_THAT(tight.mean_score,
               WithinRel(-(std::log10(6 / 2118760.0) + std::log10(1 - 1086008 / 2118760.0)) / 10, 1e-12));
    CHECK(all.tissues[2].enriched.empty());
    CHECK(all.tissues[3].mean_score == 0);

    options.min_enrichment = 0.5;
    const gospel::StudyResult strong = gospel::study(networks, risk_genes, options);
    CHECK(strong.names() == std::vector<std::string>{"tight"});
    CHECK_THAT(strong.warnings.at(1), contains_text("below 0.5: loose, weak, empty"));
    const std::vector<Sparse<double>> restricted = strong.restrict(networks);
    REQUIRE(restricted.size() == 1);
    CHECK(max_difference(restricted[0], Eigen::MatrixXd::Ones(5, 5) - Eigen::MatrixXd::Identity(5, 5)) == 0);
}

TEST_CASE("The study's errors name the argument") {
    const std::vector<Sparse<double>> networks = {make_study_cliques(1), -make_study_cliques(2)};
    CHECK_THROWS_WITH(gospel::study(networks, {}), contains_text("risk_genes must not be empty"));
    CHECK_THROWS_WITH(gospel::study(networks, {60}), contains_text("risk_genes must be in [0, 60), got 60"));
    CHECK_THROWS_WITH(gospel::study(networks, {0}, {.names = {"a", "b"}}), contains_text("network 'b'"));
    CHECK(catch_error([&] { gospel::study(networks, {0}); }).argument == "networks[1]");
    CHECK(catch_error([&] { gospel::study(networks, {0}, {.node_names = {"a"}}); }).argument ==
          "options.node_names");
}

TEST_CASE("check_study rejects a study that keeps too few tissues or nodes") {
    const std::vector<Sparse<double>> networks = {make_study_cliques(1), make_study_cliques(10)};
    const std::vector<Index> risk_genes = {0, 1, 2, 3, 4};
    CHECK_NOTHROW(gospel::check_study(gospel::study(networks, risk_genes)));
    const auto get_argument = [&](const gospel::StudyOptions& options) {
        return catch_error([&] { gospel::check_study(gospel::study(networks, risk_genes, options)); })
            .argument;
    };
    CHECK(get_argument({.min_enrichment = 0.5}) == "options.min_enrichment");
    CHECK(get_argument({.alpha = 1e-12}) == "risk_genes");
}

TEST_CASE("study and restrict accept lazy views") {
    const std::vector<Index> risk_genes = {0, 1, 2, 3, 4, 6};
    const std::vector<Sparse<double>> networks = {make_study_cliques(1), Sparse<double>(2, 2),
                                                  make_study_cliques(2)};
    const auto check_view = [&](auto view) {
        const gospel::StudyResult study = gospel::study(view, risk_genes);
        CHECK(study.nodes == std::vector<Index>{0, 1, 2, 3, 4, 6, 8});
        const auto restricted = study.restrict(view);
        REQUIRE(restricted.size() == 2);
        CHECK(max_difference(restricted[1], subnetwork(networks[2], study.nodes)) == 0);
    };
    check_view(std::views::iota(1, 3) | std::views::transform([](Index stride) -> Dense<float> {
                   return Dense<double>(make_study_cliques(stride)).cast<float>();
               }));
    check_view(networks | std::views::filter([](const auto& network) { return network.rows() == 60; }));
}

TEST_CASE("The study reports the progress of the whole job, even if tissues have no edges") {
    const Sparse<double> empty(60, 60);
    const std::vector<Sparse<double>> networks = {empty, make_study_cliques(1), make_study_cliques(2), empty};
    check_progress([&](const Execution& execution) {
        CHECK_FALSE(gospel::study(networks, {0}, {.execution = execution}).options.execution.progress);
    });
}

}  // namespace nonet::test
