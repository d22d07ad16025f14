#include <algorithm>
#include <cmath>
#include <vector>

#include "labnet/helpers.hpp"

namespace nonet::test {

using labnet::Topology;

TEST_CASE("LABNet's penalty, scores and q-values match a direct implementation of its equations") {
    constexpr Index p = 30;
    constexpr Index permutations = 10;
    constexpr double n = 60;
    const Dense<double> x =
        labnet::simulate_gaussian({.genes = p, .samples = 60, .topology = Topology::stars, .group_size = 20})
            .expression;
    const labnet::Options options{.fdr = 1, .permutations = permutations, .factors = 0, .ranking = true};
    const auto result = labnet::infer(x, options);
    const auto data = labnet::preprocess(x, options);
    REQUIRE(data.degrees_of_freedom == n - 1);
    const Dense<double>& z = data.z;
    const auto get_permutation = [](Index b) {
        return labnet::detail::draw_permutation(default_seed, b, 60);
    };

    std::vector<double> maxima;
    for (Index fit = 0; fit < p * permutations; ++fit)
        maxima.push_back(
            fit_reference_lasso(z, fit % p, Vector<double>::Constant(p, 2), get_permutation(fit / p))
                .cwiseAbs()
                .maxCoeff());
    std::ranges::sort(maxima);
    const double lambda = maxima[maxima.size() / 2];
    CHECK_THAT(result.lambda, WithinAbs(lambda, 1e-12));

    Eigen::ArrayXXd penalty = Eigen::ArrayXXd::Constant(p, p, lambda);
    Eigen::ArrayXXd odds = Eigen::ArrayXXd::Constant(p, p, 1.0 / p);
    Eigen::ArrayXXd h;
    const auto compute_all_u = [&](const std::vector<Index>& samples) {
        Eigen::ArrayXXd u(p, p);
        for (Index j = 0; j < p; ++j) u.col(j) = fit_reference_lasso(z, j, penalty.col(j), samples).col(1);
        return u;
    };
    for (int round = 0; round < 5; ++round) {
        Eigen::ArrayXXd e = 1 / (1 + (-n / 2 * compute_all_u({}).square()).exp() * std::sqrt(n) / odds);
        e.matrix().diagonal().setZero();
        const Eigen::ArrayXd d = e.rowwise().sum();
        const double a = std::clamp(
            ((d - d.mean()).square().mean() + (e * (1 - e)).sum() / p - d.mean()) / d.mean() / d.mean(), 0.0,
            2.0);
        h = 1 + a * (d.replicate(1, p) - (e > 0.01).select(e, 0));
        const Eigen::ArrayXXd w = h / (1 + a * d.mean());
        odds = w * d.mean() / p;
        penalty = (lambda * lambda - 2 * w.log() / n).max(lambda * lambda / 4).sqrt();
    }
    const auto compute_scores = [&](const std::vector<Index>& samples) {
        Dense<double> s = (compute_all_u(samples).square() + 2 * h.log() / n).sqrt();
        s.diagonal().setZero();
        return s;
    };
    const Dense<double> observed = compute_scores({});
    CHECK(result.hub_strength > 1);
    CHECK(max_difference(result.scores, observed) < 1e-5);

    const labnet::detail::TailCalibration tails(data);
    const auto calibrate_scores = [&](const std::vector<Index>& samples) {
        Dense<double> s = compute_all_u(samples);
        for (Index j = 0; j < p; ++j)
            for (Index k = 0; k < p; ++k)
                s(k, j) =
                    k == j ? 0 : std::sqrt(tails.calibrate_square(j, k, s(k, j)) + 2 * std::log(h(k, j)) / n);
        return s;
    };
    Dense<double> nulls(p, p * permutations);
    for (Index b = 0; b < permutations; ++b)
        nulls.middleCols(b * p, p) = calibrate_scores(get_permutation(b));
    const Dense<double> calibrated = calibrate_scores({});
    const Dense<double> pair_scores = calibrated.cwiseMax(calibrated.transpose());
    const auto compute_fdr = [&](double t) {
        return static_cast<double>(2 + 2 * (nulls.array() >= t).count()) /
               static_cast<double>(permutations * (pair_scores.array() >= t).count());
    };
    Eigen::ArrayXXd rates = pair_scores.array().unaryExpr(compute_fdr);
    rates.matrix().diagonal().setOnes();
    const auto q = [&](double score) { return (pair_scores.array() <= score).select(rates, 1).minCoeff(); };
    REQUIRE(std::ssize(result.edges) == p * (p - 1) / 2);
    CHECK(result.permutation_q[10] <= 0.2);
    for (Index i = 0; i < std::ssize(result.edges); ++i) {
        const auto& link = result.edges[i];
        const double expected = q(pair_scores(link.source, link.target));
        if (std::min(expected, result.permutation_q[i]) <= 0.2)
            CHECK_THAT(result.permutation_q[i], WithinAbs(expected, 1e-12));
        CHECK(link.score == result.scores(link.source, link.target));
        CHECK(link.score >= result.scores(link.target, link.source));
    }
}

TEST_CASE("LABNet finds trees and stars, with their signs, under a hidden or a known batch effect") {
    for (const Topology topology : {Topology::tree, Topology::stars}) {
        for (const Index factors : {0, 1, 2}) {
            CAPTURE(topology, factors);
            const auto data = labnet::simulate_gaussian({.topology = topology, .factors = factors});
            const auto result = labnet::infer(data.expression, {.permutations = 20});
            CHECK(std::ssize(result.factor_shares) == factors);
            const labnet::Evaluation scores = labnet::evaluate(result, data.truth);
            CHECK(scores.undirected.precision() >= 0.85);
            CHECK(scores.undirected.recall() >= 0.85);
            if (topology == Topology::stars) CHECK(scores.directed.recall() >= 0.8);
            CHECK(std::ranges::none_of(result.edges, [&](const auto& link) {
                return data.truth.coeff(link.source, link.target) * link.sign < 0;
            }));
            if (factors != 2) continue;
            const auto adjusted = labnet::infer(
                data.expression, {.permutations = 20, .factors = 0, .covariates = data.factors});
            CHECK(labnet::evaluate(adjusted, data.truth).undirected.f_score() >= 0.85);
            const auto ignored = labnet::infer(data.expression, {.permutations = 20, .factors = 0});
            CHECK(labnet::evaluate(ignored, data.truth).undirected.precision() < 0.5);
        }
    }
}

TEST_CASE("LABNet does not remove a hub, dense modules or a master regulator as a hidden factor") {
    const auto count_factors = [](const Dense<double>& x) {
        return labnet::infer(x, {.permutations = 1}).factor_shares.size();
    };
    CHECK(count_factors(
              labnet::simulate_gaussian({.topology = Topology::stars, .group_size = 100}).expression) == 0);
    CHECK(count_factors(
              labnet::simulate_gaussian({.topology = Topology::stars, .group_size = 100, .factors = 1})
                  .expression) == 1);
    CHECK(count_factors(labnet::simulate_gaussian(
                            {.topology = Topology::modules, .module_density = 0.3, .negative_probability = 0})
                            .expression) == 0);
    CHECK(count_factors(labnet::simulate_regulation().expression) == 0);
    const auto get_warnings = [](double strength) {
        return labnet::infer(
                   labnet::simulate_gaussian({.factors = 1, .factor_strength = strength}).expression,
                   {.permutations = 1})
            .warnings;
    };
    CHECK(get_warnings(1).empty());
    CHECK_THAT(get_warnings(0.3).at(0), contains_text("may be master regulators"));
}

TEST_CASE("LABNet whitens what 20 factors leave, and removes the requested number") {
    const Dense<double> x =
        labnet::simulate_gaussian({.genes = 300, .factors = 24, .factor_strength = 2}).expression;
    CHECK(labnet::preprocess(x).whitened);
    CHECK(labnet::preprocess(x, {.factors = 3}).factor_shares.size() == 3);
    CHECK_FALSE(labnet::preprocess(x, {.factors = 0}).whitened);
}

TEST_CASE("LABNet rarely reports a link in noise, also where many genes lack the same samples") {
    for (const bool has_missing_block : {false, true}) {
        int runs_with_links = 0;
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            Dense<double> x = labnet::simulate_gaussian(
                                  {.genes = 30, .samples = 40, .topology = Topology::none, .seed = seed})
                                  .expression;
            if (has_missing_block) x.topLeftCorner(20, 15).setConstant(std::nan(""));
            runs_with_links +=
                labnet::infer(x, {.permutations = 30, .seed = seed, .execution = Execution::serial()})
                        .edges.empty()
                    ? 0
                    : 1;
        }
        CHECK(runs_with_links <= 10);  // 4 are expected, and over 10 have a chance of 0.0015.
    }
}

TEST_CASE("LABNet does not depend on threads, gene order, units, type or storage") {
    Dense<double> x = labnet::simulate_gaussian(
                          {.genes = 70, .samples = 100, .topology = Topology::scale_free, .factors = 1})
                          .expression;
    x.col(5).head(9).setConstant(std::nan(""));
    labnet::Options options{.permutations = 40, .ranking = true, .execution = {.threads = 1}};
    const auto result = labnet::infer(x, options);
    REQUIRE(result.edges.size() > 30);
    for (const int threads : {2, 4}) {
        options.execution.threads = threads;
        const auto parallel = labnet::infer(x, options);
        CHECK(parallel.edges == result.edges);
        CHECK(max_difference(parallel.scores, result.scores) == 0);
    }
    const std::vector<Index> order = RandomStream().permutation(x.cols());
    Dense<double> shuffled(x.rows(), x.cols());
    for (Index gene = 0; gene < x.cols(); ++gene) shuffled.col(gene) = x.col(order[gene]);
    CHECK(get_gene_pairs(labnet::infer(shuffled, options), order) == get_gene_pairs(result));
    CHECK(labnet::infer(Dense<double>(0x1p30 * x), options).edges == result.edges);
    CHECK(labnet::infer(Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>(x), options)
              .edges == result.edges);
    CHECK(labnet::infer(Sparse<double>(x.sparseView()), options).edges == result.edges);

    const auto single = labnet::infer(x.cast<float>(), options);
    CHECK(get_gene_pairs(single) == get_gene_pairs(result));
    CHECK(max_difference(single.scores, result.scores) < 1e-4);
    CHECK(max_difference(labnet::infer(x.cast<long double>(), options).scores, result.scores) < 1e-6);
    CHECK(result.adjacency().coeff(result.edges[0].target, result.edges[0].source) == result.edges[0].score);
}

TEST_CASE("LABNet reports the progress of the whole job, and returns its options") {
    const auto data = labnet::simulate_gaussian({.genes = 40, .samples = 60, .factors = 2});
    for (labnet::Options options :
         {labnet::Options{.permutations = 5}, labnet::Options{.permutations = 5, .ranking = true},
          labnet::Options{.permutations = 5, .published = labnet::PublishedOptions{}}}) {
        labnet::Result<double> result;
        check_progress([&](const Execution& execution) {
            options.execution = execution;
            result = labnet::infer(data.expression, options);
        });
        CHECK(result.options.permutations == 5);
        CHECK_FALSE(result.options.execution.progress);
        check_progress([&](const Execution& execution) {
            options.execution = execution;
            labnet::neighbourhood(data.expression, 1, options);
        });
        check_progress([&](const Execution& execution) {
            labnet::evaluate(result, data.truth, {.execution = execution});
        });
    }
}

TEST_CASE("LABNet with regulators, and for a single target") {
    const auto data = labnet::simulate_gaussian({.genes = 75, .topology = Topology::stars});
    const std::vector<Index> regulators = {50, 0, 25, 25, 3};
    const auto result = labnet::infer(data.expression, {.regulators = regulators, .ranking = true});
    const labnet::Evaluation scores = labnet::evaluate(result, data.truth);
    CHECK(scores.directed == labnet::evaluate(result, data.truth, {regulators}).directed);
    CHECK(scores.directed.f_score() > 0.9);
    CHECK(scores.directed_ranking.value_or(RankingResult{}).aupr > 0.95);
    CHECK(result.scores.row(1).isZero());

    const auto hub = labnet::neighbourhood(data.expression, 27, {.ranking = true});
    REQUIRE_FALSE(hub.edges.empty());
    CHECK(hub.edges[0].source == 25);
    CHECK(hub.edges[0].target == 27);
    const Dense<double> fit = fit_reference_lasso(standardise_columns(labnet::robust_scores(data.expression)),
                                                  27, Vector<double>::Constant(75, hub.lambda));
    CHECK(max_difference(hub.scores.col(27), fit.col(1).cwiseAbs()) < 1e-5);
}

TEST_CASE("LABNet's elastic net links a gene to both of two nearly collinear genes") {
    RandomStream random;
    Dense<double> x = draw_normal_matrix(200, 20, random);
    x.col(1) = x.col(0) + 0.01 * x.col(1);
    x.col(2) += x.col(0);
    const Dense<double> scores = labnet::neighbourhood(x, 2, {.mixing = 0.5, .ranking = true}).scores;
    CHECK(std::min(scores(0, 2), scores(1, 2)) > 0.35);
    CHECK_THAT(scores(0, 2), WithinAbs(scores(1, 2), 0.05));
}

}  // namespace nonet::test
