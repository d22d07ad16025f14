#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include <nonet/graph/build/threshold_networks.hpp>
#include <nonet/graph/generate/random_graphs.hpp>

#include "graph/matrix_types.hpp"
#include "support/test.hpp"

namespace nonet::test {
namespace {

/// Six independent networks on 60 nodes, each with 80% of all pairs at weight 1.
std::vector<Sparse<double>> draw_tied_networks() {
    RandomStream random;
    std::vector<Sparse<double>> networks(6);
    for (Sparse<double>& network : networks) network = adjacency_matrix(60, erdos_renyi(60, 1416, random));
    return networks;
}

/// Two independent sets of 177 of the 1,770 pairs have 17.7 in common, with standard deviation 3.8. With the
/// same random order of the pairs they would have about 140.
void check_independent_edges(const std::vector<Sparse<double>>& networks) {
    for (Index b = 0; b < std::ssize(networks); ++b) {
        CHECK(networks[b].nonZeros() == 2 * 177);
        for (Index a = 0; a < b; ++a) CHECK(networks[a].cwiseProduct(networks[b]).sum() / 2 < 35);
    }
}

}  // namespace

TEST_CASE("unrelated networks that are thresholded one by one with one seed stay unrelated") {
    const std::uint64_t seed = GENERATE(default_seed, std::uint64_t{7});
    std::vector<Sparse<double>> weighted;
    std::vector<Sparse<double>> unweighted;
    for (const Sparse<double>& network : draw_tied_networks()) {
        weighted.push_back(keep_strongest(network, {.seed = seed}));
        unweighted.push_back(binarise(network, {.seed = seed}));
    }
    check_independent_edges(weighted);
    check_independent_edges(unweighted);
}

TEST_CASE("threshold_networks breaks ties independently, whatever the names and the order") {
    const std::vector<Sparse<double>> networks = draw_tied_networks();
    using Names = std::vector<std::string>;
    const Names names = GENERATE(Names{}, Names{"a", "b", "c", "d", "e", "f"}, Names(6, "same"));
    const auto result = threshold_networks(networks, {.density = 0.1, .names = names});
    check_independent_edges(result.sparse);
    const auto reversed = threshold_networks(networks | std::views::reverse,
                                             {.density = 0.1, .names = Names(names.rbegin(), names.rend())});
    CHECK(max_difference(reversed.sparse[5], result.sparse[0]) == 0);
}

TEST_CASE("threshold_networks takes absolute values, thresholds and warns, for every matrix type") {
    const Dense<double> weights{{0, 2, -3}, {2, 0, 0}, {-3, 0, 0}};
    for_each_matrix_type(weights, [&]<class M>(const M& matrix) {
        const std::span networks(&matrix, 1);
        const auto magnitudes = threshold_networks(networks, {.absolute = true});
        REQUIRE(magnitudes.is_dense() == DenseMatrix<M>);
        CHECK((DenseMatrix<M> ? magnitudes.dense.at(0) : magnitudes.sparse.at(0).toDense()) ==
              weights.cwiseAbs());
        const auto positive = threshold_networks(networks, {.density = 1, .names = {"pons"}});
        CHECK(positive.sparse.at(0).sum() == 4);
        CHECK(positive.warnings.at(0) == "pons: has only 1 positive edges of the 3 that density 1 requires");
        CHECK(threshold_networks(networks, {.density = 0.3, .absolute = true}).sparse.at(0).sum() == 6);
    });
}

TEST_CASE("threshold_networks takes lazy views and names the invalid argument") {
    const auto networks = std::views::iota(1, 4) | std::views::transform([](Index size) -> Dense<float> {
                              return -Dense<float>::Ones(size, 2);
                          });
    const auto all = threshold_networks(networks, {.absolute = true});
    CHECK(all.names == std::vector<std::string>{"0", "1", "2"});
    CHECK(all.dense.at(2).sum() == 6);
    const auto is_square = [](const Dense<float>& matrix) { return matrix.rows() == matrix.cols(); };
    CHECK(threshold_networks(networks | std::views::filter(is_square), {.density = 1}).sparse.size() == 1);
    CHECK(catch_error([&] { threshold_networks(networks, {.density = 1}); }).argument == "networks[0]");
    CHECK(catch_error([&] { threshold_networks(networks, {.density = 2}); }).argument == "options.density");
    CHECK(catch_error([&] { threshold_networks(networks, {.names = {"a"}}); }).argument == "options.names");
}

}  // namespace nonet::test
