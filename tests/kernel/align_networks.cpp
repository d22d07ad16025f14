#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <nonet/kernel/align_networks.hpp>
#include <nonet/kernel/cka.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

#include "support/networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

/// Networks that share some of their edges.
template <Real Scalar>
std::vector<Sparse<Scalar>> draw_overlapping_networks(Index count, Index nodes, Index edges) {
    RandomStream random(7);
    const Sparse<Scalar> shared = draw_weighted_network<Scalar>(nodes, edges, random);
    std::vector<Sparse<Scalar>> networks;
    for (Index k = 0; k < count; ++k)
        networks.emplace_back(shared + draw_weighted_network<Scalar>(nodes, edges * k / count, random));
    return networks;
}

template <Real A, Real B>
double max_alignment_difference(const Alignments<A>& a, const Alignments<B>& b) {
    double difference = 0;
    REQUIRE(a.scales.size() == b.scales.size());
    for (std::size_t scale = 0; scale < a.scales.size(); ++scale) {
        REQUIRE(a.scales[scale].matrix.allFinite());
        difference = std::max(difference, max_difference(a.scales[scale].matrix, b.scales[scale].matrix));
        for (std::size_t block = 0; block < a.scales[scale].blocks.size(); ++block)
            difference = std::max(
                difference, max_difference(a.scales[scale].blocks[block], b.scales[scale].blocks[block]));
    }
    return difference;
}

TEMPLATE_TEST_CASE("alignments equal the CKA of full kernels, by both routes", "", float, double,
                   long double) {
    const std::vector<Sparse<TestType>> networks = draw_overlapping_networks<TestType>(4, 45, 40);
    const Centring centring = GENERATE(Centring::unbiased, Centring::plain);
    const std::vector<double> scales = {0.3, 1, 4};
    std::vector<std::vector<Dense<TestType>>> kernels(4);
    for (Index k = 0; k < 4; ++k) {
        const Vector<TestType> degrees = Dense<TestType>(networks[k]).rowwise().sum();
        const TestType mean = degrees.sum() / static_cast<TestType>((degrees.array() > 0).count());
        for (const double scale : scales)
            kernels[k].push_back(diffusion_kernel(networks[k], static_cast<TestType>(scale) * mean));
    }
    const auto precomputed = align_kernels(kernels, {.kernels = {.centring = centring}});
    for (Index scale = 0; scale < 3; ++scale)
        for (Index j = 0; j < 4; ++j)
            for (Index k = 0; k < 4; ++k)
                CHECK(std::abs(precomputed.scales[scale].matrix(j, k) -
                               cka(kernels[j][scale], kernels[k][scale], centring)) < tolerance<TestType>);

    for (const Route route : {Route::sparse, Route::dense}) {
        const AlignmentOptions options{
            .kernels = {.centring = centring, .scales = scales, .route = route, .tolerance = 1e-12}};
        CHECK(max_alignment_difference(align_networks(networks, options), precomputed) < tolerance<TestType>);
        const auto mixed = align_networks(std::vector(networks.begin(), networks.end() - 1),
                                          std::vector<std::vector<Dense<TestType>>>{kernels.back()}, options);
        CHECK(max_alignment_difference(mixed, precomputed) < tolerance<TestType>);
    }
}

TEST_CASE("each node block holds its columns' partial sum of the U-centred product") {
    const Index nodes = 70;
    const auto n = static_cast<double>(nodes);
    std::vector<Eigen::MatrixXd> kernels;
    for (const Sparse<double>& network : draw_overlapping_networks<double>(2, nodes, 150))
        kernels.emplace_back(diffusion_kernel(network, 2)).diagonal().setZero();
    const Alignments<double> result = align_kernels(kernels);

    const auto compute_partial_sum = [&](const Eigen::MatrixXd& k, const Eigen::MatrixXd& m, Index block) {
        const Eigen::ArrayXd r = k.rowwise().sum();
        const Eigen::ArrayXd s = m.rowwise().sum();
        double sum = 0;
        for (Index v = 0; v < nodes; ++v) {
            if (block >= 0 && result.block_of_node[v] != block) continue;
            for (Index u = 0; u < nodes; ++u)
                sum += u == v ? 0 : (k(u, v) - r[v] / (n - 1)) * (m(u, v) - s[v] / (n - 1));
            sum -= ((r - r.mean()) * (s - s.mean())).sum() / ((n - 1) * (n - 2));
        }
        return sum;
    };
    const double norms = std::sqrt(compute_partial_sum(kernels[0], kernels[0], -1) *
                                   compute_partial_sum(kernels[1], kernels[1], -1));
    REQUIRE(result.scales[0].blocks.size() == 32);
    for (Index block = 0; block < 32; ++block)
        CHECK_THAT(result.scales[0].blocks[block](0, 1),
                   WithinAbs(compute_partial_sum(kernels[0], kernels[1], block) / norms, 1e-12));
}

TEST_CASE("the default tolerance keeps six digits, whatever the route, storage, precision or unit") {
    const Index nodes = 520;
    std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, nodes, 1500);
    networks[1] += make_star_network(nodes) * 0.125;
    const auto exact = align_networks(networks, {.kernels = {.route = Route::sparse, .tolerance = 1e-14}});
    CHECK(max_alignment_difference(align_networks(networks), exact) < 1e-6);

    const std::vector<Eigen::MatrixXd> dense = {networks[0] * 1e9, networks[1] * 1e-12};
    CHECK(max_alignment_difference(align_networks(dense), exact) < 1e-6);
    CHECK(max_alignment_difference(align_networks(dense, {.kernels = {.route = Route::dense}}), exact) <
          1e-6);
    const std::vector<Sparse<float>> float_networks = {networks[0].cast<float>(), networks[1].cast<float>()};
    CHECK(max_alignment_difference(align_networks(float_networks), exact) < 1e-6);
}

TEST_CASE("alignments have the same bits on any number of threads") {
    const std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(5, 100, 300);
    const Route route = GENERATE(Route::sparse, Route::dense);
    const auto align_on_threads = [&](int threads) {
        return align_networks(networks, {.kernels = {.route = route}, .execution = {.threads = threads}});
    };
    CHECK(max_alignment_difference(align_on_threads(1), align_on_threads(2)) == 0);
    CHECK(max_alignment_difference(align_on_threads(1), align_on_threads(4)) == 0);
}

TEST_CASE("gamma can be shared or absolute") {
    const std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, 20, 100);
    const auto compute_expected = [&](double gamma) {
        return cka(diffusion_kernel(networks[0], gamma), diffusion_kernel(networks[1], gamma),
                   Centring::unbiased);
    };
    const auto compute_actual = [&](Scaling scaling) {
        return align_networks(
                   networks, {.kernels = {.centring = Centring::unbiased, .scaling = scaling, .scales = {3}}})
            .scales[0]
            .matrix(0, 1);
    };
    CHECK_THAT(compute_actual(Scaling::absolute), WithinAbs(compute_expected(3), 1e-6));
    CHECK_THAT(compute_actual(Scaling::shared_degree),
               WithinAbs(compute_expected(3 * networks[1].sum() / 20), 1e-6));
}

TEMPLATE_TEST_CASE("empty, complete and star networks have zero kernels, and one edge only given the degrees",
                   "", float, double) {
    const Index nodes = GENERATE(5, 60, 200);
    const Route route = GENERATE(Route::sparse, Route::dense);
    RandomStream random;
    const std::vector<Sparse<TestType>> networks = {
        Sparse<TestType>(nodes, nodes),
        adjacency_matrix(nodes, erdos_renyi<TestType>(nodes, nodes * (nodes - 1) / 2, random)),
        make_star_network<TestType>(nodes), adjacency_matrix<TestType>(nodes, {{1, 2}}),
        draw_weighted_network<TestType>(nodes, nodes, random)};
    CHECK(align_networks(networks, {.kernels = {.route = route}}).zero_kernels ==
          std::vector<Index>{0, 1, 2, 3});
    const auto result =
        align_networks(networks, {.kernels = {.centring = Centring::unbiased, .route = route}});
    CHECK(result.zero_kernels == std::vector<Index>{0, 1, 2});
    for (const auto& alignment : result.scales) {
        CHECK(alignment.matrix.allFinite());
        CHECK(alignment.matrix.topRows(3).isZero(0));
    }
}

TEST_CASE("the progress of an alignment rises once from 0 to 1") {
    const std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, 40, 100);
    const Route route = GENERATE(Route::sparse, Route::dense);
    check_progress([&](const Execution& execution) {
        align_networks(networks, {.kernels = {.route = route}, .execution = execution});
    });
    check_progress([&](const Execution& execution) { align_kernels(networks, {.execution = execution}); });
}

TEST_CASE("networks may be row-major with 64-bit indices") {
    const std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, 20, 40);
    const std::vector<Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>> converted = {networks[0],
                                                                                               networks[1]};
    CHECK(max_alignment_difference(align_networks(converted), align_networks(networks)) == 0);
    CHECK(max_alignment_difference(align_kernels(converted), align_kernels(networks)) == 0);
}

TEST_CASE("an alignment rejects invalid options") {
    const std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, 80, 100);
    const auto catch_option_error = [&](const AlignmentOptions& options) {
        return catch_error([&] { align_networks(networks, options); });
    };
    CHECK(catch_option_error({.names = {"one"}}).cause == "must be empty or name all of 2 networks, got 1");
    CHECK(catch_option_error({.names = {"a", "a"}}).cause == "must be distinct, but 'a' occurs twice");
    CHECK(catch_option_error({.kernels = {.scales = {2, 1}}}).cause == "must be increasing, got 1 after 2");
    CHECK(catch_option_error({.kernels = {.scales = {0}}}).argument == "options.kernels.scales");
    CHECK(catch_option_error({.kernels = {.columns = 5}}).argument == "options.kernels.columns");
    CHECK(catch_option_error({.kernels = {.tolerance = 0}}).argument == "options.kernels.tolerance");
    CHECK_THAT(catch_option_error({.execution = {.memory_limit = 1000}}).cause, contains_text("needs about"));
}

TEST_CASE("an alignment identifies an invalid network by its name or its index from 0") {
    std::vector<Sparse<double>> networks = draw_overlapping_networks<double>(2, 80, 100);
    networks[1] *= -1;
    CHECK(catch_error([&] { align_networks(networks, {.names = {"pons", "midbrain"}}); }).argument ==
          "network 'midbrain'");
    networks[1] = make_star_network(9);
    CHECK_THROWS_WITH(align_networks(networks), "networks[1] must have 80 nodes, as networks[0] does, got 9");
    CHECK_THROWS_WITH(align_networks(std::vector(2, make_star_network(3))),
                      contains_text("at least 4 nodes"));
    CHECK_THROWS_WITH(align_networks(std::vector<Sparse<double>>{}), contains_text("none"));
    CHECK_THROWS_WITH(align_kernels(networks), "kernels[1] must have 80 nodes, got 9");
    CHECK_THROWS_WITH(align_kernels(std::vector{networks, networks}),
                      "kernels[0][1] must have 80 nodes, got 9");
}

}  // namespace nonet::test
