#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <nonet/kernel/align_networks.hpp>
#include <nonet/kernel/centre.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

#include "support/networks.hpp"
#include "support/null_networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

/// A degree-corrected sketch by its definition, with rows in node order and the first `basis_size` functions.
Dense<double> compute_naive_sketch(const Dense<double>& network, double scale, Index basis_size,
                                   const detail::NodeBuckets& buckets) {
    const Index n = network.rows();
    const Vector<double> degrees = network.rowwise().sum();
    const double mean_degree = degrees.sum() / static_cast<double>((degrees.array() > 0).count());
    const Dense<double> kernel = diffusion_kernel(network, scale * mean_degree);
    Dense<double> sketch = Dense<double>::Zero(n, buckets.bucket_count);
    for (Index bucket = 0; bucket < sketch.cols(); ++bucket) {
        // The basis and the column, which Gram-Schmidt turns into its residual.
        Dense<double> vectors = Dense<double>::Zero(n, basis_size + 1);
        for (Index j = 0; j < basis_size; ++j)
            for (Index node = 0; node < n; ++node)
                vectors(node, j) =
                    1 - std::exp(-degrees[node] / mean_degree / std::array{1e-9, 4., 1., 16., 2., 8.}[j]);
        const auto [first, last] = buckets.get_positions(bucket);
        for (Index position = first; position < last; ++position)
            vectors.col(basis_size) += buckets.signs[position] * kernel.col(buckets.order[position]);
        for (Index position = first; position < last; ++position)
            vectors.row(buckets.order[position]).setZero();
        for (Index j = 1; j <= basis_size; ++j)
            for (Index step = 0; step < 2 * j; ++step) {
                const Vector<double> unit = vectors.col(step % j).normalized();
                vectors.col(j) -= unit.dot(vectors.col(j)) * unit;
            }
        sketch.col(bucket) = vectors.col(basis_size);
    }
    return sketch.normalized();
}

/// Two related networks with hubs, and with isolated nodes in the first.
std::vector<Dense<double>> draw_related_hub_networks(Index node_count, Index extra_edge_count) {
    RandomStream random(11);
    std::vector<Dense<double>> networks;
    for (const Sparse<double>& network : draw_power_law_networks(2, node_count, 2.5, 0.5, random))
        networks.emplace_back(network + draw_weighted_network(node_count, extra_edge_count, random) / 8);
    networks[0].bottomRows(3).setZero();
    networks[0].rightCols(3).setZero();
    return networks;
}

TEST_CASE("degree-corrected sketches, their blocks and their row cosines follow the definition") {
    const auto [node_count, extra_edge_count, basis_size, bucket_count] =
        GENERATE(table<Index, Index, Index, Index>(
            {{40, 0, 2, 40}, {100, 0, 4, 100}, {100, 0, 4, 71}, {300, 2000, 6, 64}}));
    const std::vector<Dense<double>> networks = draw_related_hub_networks(node_count, extra_edge_count);
    const detail::NodeBuckets buckets(node_count, bucket_count, 5);
    const Dense<double> first = compute_naive_sketch(networks[0], 4, basis_size, buckets);
    const Dense<double> second = compute_naive_sketch(networks[1], 4, basis_size, buckets);
    const Dense<double> products = first.cwiseProduct(second);

    for (const Route route : {Route::sparse, Route::dense}) {
        CAPTURE(node_count, bucket_count, route);
        const AlignmentOptions options{.kernels = {.scales = {1, 4}, .route = route, .tolerance = 1e-14},
                                       .seed = 5};
        detail::KernelSketcher<double> sketcher(detail::view_networks(networks, options), {}, options);
        const Alignments<double> result = sketcher.align(bucket_count, {});
        CHECK_THAT(result.scales[1].matrix(0, 1), WithinAbs(products.sum(), 1e-8));
        Vector<double> block_sums = Vector<double>::Zero(32);
        for (Index bucket = 0; bucket < bucket_count; ++bucket)
            block_sums[result.block_of_node[buckets.order[buckets.get_positions(bucket).first]]] +=
                products.col(bucket).sum();
        for (Index block = 0; block < 32; ++block)
            CHECK_THAT(result.scales[1].blocks[block](1, 0), WithinAbs(block_sums[block], 1e-8));

        const std::vector<detail::CombinationPair> pairs = {
            {1, Vector<double>{{1.0, 0.0}}, Vector<double>{{0.5, 2.0}}}};
        const Dense<double> cosines = sketcher.compute_row_cosines(pairs, {});
        const Dense<double> combination = first / 2 + 2 * second;
        for (Index node = 0; node < node_count; node += 7)
            if (!networks[0].col(node).isZero(0))
                CHECK_THAT(
                    cosines(node, 0),
                    WithinAbs(first.row(node).normalized().dot(combination.row(node).normalized()), 1e-6));
        CHECK(std::isnan(cosines(node_count - 1, 0)));
    }
}

TEST_CASE("a precomputed kernel is U-centred beside degree-corrected networks") {
    const std::vector<Dense<double>> networks = draw_related_hub_networks(40, 0);
    const std::vector<Dense<double>> kernels = {diffusion_kernel(networks[1], 3)};
    const auto result =
        align_networks(std::vector{networks[0]}, kernels, {.kernels = {.scales = {4}, .tolerance = 1e-12}});
    const detail::NodeBuckets buckets(40, 40, default_seed);
    const Dense<double> sketch = compute_naive_sketch(networks[0], 4, 2, buckets);
    const Dense<double> centred = centre(kernels[0], Centring::unbiased).normalized();
    double expected = 0;
    for (Index bucket = 0; bucket < 40; ++bucket)
        expected += sketch.col(bucket).dot(centred.col(buckets.order[bucket]));
    CHECK_THAT(result.scales[0].matrix(0, 1), WithinAbs(expected, 1e-9));
}

TEST_CASE("a sketch is unbiased and reports its error, under each centring and from each source") {
    const std::vector<Dense<double>> networks = draw_related_hub_networks(250, 0);
    const std::vector<Dense<double>> kernels = {diffusion_kernel(networks[0], 8),
                                                diffusion_kernel(networks[1], 8)};
    const Centring centring = GENERATE(Centring::degree_corrected, Centring::unbiased, Centring::plain);
    const bool is_precomputed = GENERATE(false, true);
    CAPTURE(centring, is_precomputed);
    const auto align_columns = [&](Index columns, std::uint64_t seed) {
        const AlignmentOptions options{.kernels = {.centring = centring, .scales = {1}, .columns = columns},
                                       .seed = seed,
                                       .execution = Execution::serial()};
        return is_precomputed ? align_kernels(kernels, options) : align_networks(networks, options);
    };
    const double exact = align_columns(250, 1).scales[0].matrix(0, 1);
    constexpr int run_count = 60;
    double error_sum = 0;
    double actual = 0;
    double reported = 0;
    for (std::uint64_t seed = 1; seed <= run_count; ++seed) {
        const auto sketched = align_columns(75, seed);
        REQUIRE(sketched.sampled_columns == 75);
        error_sum += sketched.scales[0].matrix(0, 1) - exact;
        actual += std::pow(sketched.scales[0].matrix(0, 1) - exact, 2);
        reported += std::pow(sketched.sampling_error, 2);
    }
    CHECK_THAT(std::sqrt(reported / actual), WithinAbs(1, 0.35));
    CHECK(std::abs(error_sum) < 3.5 * std::sqrt(actual));
}

TEST_CASE("a sketch does not depend on the unit of the weights, the route, the storage or the threads") {
    const std::vector<Dense<double>> networks = draw_related_hub_networks(520, 4000);
    const auto align_first_scale = [](const auto& list, Route route, int threads) {
        return align_networks(list,
                              {.kernels = {.route = route, .columns = 64}, .execution = {.threads = threads}})
            .scales[0]
            .matrix(0, 1);
    };
    const std::vector<Dense<double>> rescaled = {1e200 * networks[0], 1e-200 * networks[1]};
    const std::vector<Sparse<double>> sparse = {rescaled[0].sparseView(0, 0), rescaled[1].sparseView(0, 0)};
    const double reference = align_first_scale(networks, Route::automatic, 1);
    for (const Route route : {Route::sparse, Route::dense}) {
        const double expected = align_first_scale(networks, route, 1);
        CHECK_THAT(expected, WithinAbs(reference, 1e-4));
        CHECK(align_first_scale(networks, route, 3) == expected);
        CHECK_THAT(align_first_scale(rescaled, route, 1), WithinAbs(expected, 1e-6));
        CHECK_THAT(align_first_scale(sparse, route, 1), WithinAbs(expected, 1e-6));
    }
}

TEST_CASE("the first sketch is exact for small jobs and under the paper's centring") {
    RandomStream random;
    const auto select_size = [&](Index node_count, const KernelOptions& options) {
        const std::vector networks(12, draw_weighted_network(node_count, 4 * node_count, random));
        return detail::KernelSketcher<double>(detail::view_networks(networks, {}), {}, {.kernels = options})
            .select_first_size();
    };
    CHECK(select_size(500, {}) == 500);
    CHECK(select_size(3000, {}) == 256);
    CHECK(select_size(3000, {.columns = 100}) == 100);
    CHECK(select_size(3000, {.centring = Centring::plain}) == 3000);
}

TEST_CASE("align_networks enlarges a sketch whose error is large") {
    // Two large modules give kernels of low rank, which a sketch estimates worst.
    constexpr Index module_size = 700;
    RandomStream random;
    std::vector<Sparse<double>> networks;
    for (int k = 0; k < 3; ++k) {
        // The networks agree on the modules of most of the nodes.
        std::vector<Index> nodes = RandomStream(2).permutation(2 * module_size);
        for (Index node = 0; node < module_size; ++node)
            if (random.below(4) == 0) std::swap(nodes[node], nodes[module_size + node]);
        std::vector<Edge<double>> edges;
        for (const Index offset : {Index{0}, module_size})
            for (const Edge<double>& edge : erdos_renyi(module_size, 30 * module_size, random))
                edges.push_back({nodes[offset + edge.source], nodes[offset + edge.target]});
        networks.push_back(adjacency_matrix(2 * module_size, edges));
    }
    REQUIRE(align_networks(networks, {.kernels = {.scales = {0.25}, .columns = 256}}).sampling_error > 0.005);
    check_progress([&](const Execution& execution) {
        const auto result = align_networks(networks, {.kernels = {.scales = {0.25}}, .execution = execution});
        CHECK(result.sampling_error <= 0.005);
    });
}

}  // namespace nonet::test
