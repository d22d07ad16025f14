#include <algorithm>
#include <set>
#include <vector>

#include "labnet/helpers.hpp"

namespace nonet::test {

/// A direct implementation of the published steps: |b| for each selected link.
inline Dense<double> select_reference_links(const Dense<double>& z, const labnet::PublishedOptions& paper,
                                            Index permutations) {
    const Index p = z.cols();
    const Vector<double> penalties = Vector<double>::Constant(p, paper.lambda.value_or(0));
    Dense<double> selected = Dense<double>::Zero(p, p);
    for (Index gene = 0; gene < p; ++gene) {
        const Eigen::ArrayXd magnitudes = fit_reference_lasso(z, gene, penalties).col(0).cwiseAbs();
        Eigen::ArrayXi counts = Eigen::ArrayXi::Zero(p);
        for (Index b = 0; b < permutations; ++b)
            counts += (fit_reference_lasso(z, gene, penalties,
                                           labnet::detail::draw_permutation(default_seed, b, z.rows()))
                           .col(0)
                           .array() != 0)
                          .cast<int>();
        const double max_rank = permutations > 0
                                    ? paper.best * static_cast<double>((magnitudes > 0).count()) - 1e-9
                                    : static_cast<double>(paper.fanout);
        std::vector<Index> kept;
        std::set<int> distinct;
        for (Index k = 0; k < p; ++k) {
            if (magnitudes[k] == 0 || static_cast<double>((magnitudes > magnitudes[k]).count()) >= max_rank)
                continue;
            kept.push_back(k);
            distinct.insert(counts[k]);
        }
        if (kept.empty()) continue;
        const double p_value =
            static_cast<double>((counts <= *distinct.begin()).count() - 1) / static_cast<double>(p - 1);
        if (paper.counter_test && p_value > *paper.counter_test) continue;
        for (const Index k : kept)
            if (std::distance(distinct.begin(), distinct.find(counts[k])) < paper.fanout)
                selected(k, gene) = magnitudes[k];
    }
    return selected;
}

TEST_CASE("the published LABNet follows its steps, for each parameter and symmetrisation") {
    const Dense<double> x = labnet::simulate_gaussian({.genes = 16, .samples = 40}).expression;
    const std::vector<std::pair<labnet::PublishedOptions, Index>> settings = {
        {{.lambda = 0.15}, 30},
        {{.best = 0.5, .fanout = 2, .lambda = 0.1}, 30},
        {{.counter_test = 0.25, .lambda = 0.15}, 30},
        {{.fanout = 2, .lambda = 0.05}, 0}};
    for (auto [paper, permutations] : settings) {
        const Dense<double> selected = select_reference_links(standardise_columns(x), paper, permutations);
        REQUIRE(selected.sum() > 0);
        const Dense<double> larger = selected.cwiseMax(selected.transpose());
        const Dense<double> smaller = selected.cwiseMin(selected.transpose());
        using enum labnet::Symmetrisation;
        const std::vector<std::pair<labnet::Symmetrisation, Dense<double>>> rules = {
            {either, larger.cwiseSign()},
            {both, smaller.cwiseSign()},
            {mean, (larger + smaller) / 2},
            {maximum, larger},
            {minimum, smaller}};
        for (const auto& [rule, expected] : rules) {
            paper.symmetrisation = rule;
            const auto result =
                labnet::infer(x, {.permutations = permutations, .ranking = true, .published = paper});
            CHECK(max_difference(result.scores, selected) < 1e-6);
            CHECK(max_difference(result.adjacency(), expected) < 1e-6);
        }
    }
}

TEST_CASE("the published LABNet cross-validates its penalty, the same on any threads and in any units") {
    const auto data =
        labnet::simulate_gaussian({.genes = 30, .samples = 100, .min_strength = 0.6, .max_strength = 0.8});
    labnet::Options options = labnet::Options::paper();
    options.execution.threads = 1;
    const auto result = labnet::infer(data.expression, options);
    CHECK(result.permutations == 500);
    CHECK(result.lambda > 0.02);
    CHECK(result.lambda < 0.3);
    CHECK(labnet::evaluate(result, data.truth).undirected.mcc() > 0.2);
    options.execution.threads = 4;
    CHECK(labnet::infer(data.expression, options).edges == result.edges);
    CHECK(get_gene_pairs(labnet::infer(Dense<double>(1e9 * data.expression.array() + 1e12), options)) ==
          get_gene_pairs(result));

    options.regulators = {0};
    CHECK(labnet::infer(data.expression, options).edges.at(0).source == 0);
}

}  // namespace nonet::test
