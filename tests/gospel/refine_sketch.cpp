#include <cstddef>
#include <vector>

#include <nonet/gospel/infer.hpp>

#include "support/networks.hpp"
#include "support/null_networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("shared hubs, coverage and strengths give no link, and shared edges do") {
    RandomStream random;
    // U-centring shows that each case is one that misleads.
    const auto check_unlinked = [&](auto draw_networks) {
        std::size_t unbiased_link_count = 0;
        for (int run = 0; run < 3; ++run) {
            const auto networks = draw_networks();
            CHECK(gospel::infer(networks).edges.empty());
            unbiased_link_count +=
                gospel::infer(networks, {.kernels = {.centring = Centring::unbiased}}).edges.size();
        }
        CHECK(unbiased_link_count > 0);
    };
    check_unlinked([&] { return draw_power_law_networks(4, 600, 2.2, 0, random); });
    check_unlinked([&] { return draw_partly_covering_networks(6, 400, random); });
    check_unlinked([&] { return draw_shared_strength_networks(4, 150, 1, 0.3, random); });
    const auto edges = gospel::infer(draw_power_law_networks(4, 600, 2.2, 0.1, random)).edges;
    REQUIRE(edges.size() == 1);
    CHECK(edges[0].target == 1);
}

TEST_CASE("the first-order error of a coefficient is close to the jackknife's") {
    RandomStream random;
    const auto alignments = align_networks(draw_power_law_networks(3, 600, 3, 0.3, random),
                                           {.kernels = {.scales = {4}, .columns = 128}});
    const auto coefficient = gospel::regress(alignments, 0).regressions[0].coefficients.at(0);
    const auto& [scale, matrix, blocks] = alignments.scales[0];
    for (const gospel::detail::Groups& groups : {gospel::detail::Groups{{1}}, gospel::detail::Groups{}}) {
        const auto estimate =
            gospel::detail::estimate_coefficients(matrix, blocks, alignments.deviations[0], 0, groups)[1];
        CHECK(estimate.is_selected == !groups.empty());
        CHECK_THAT(estimate.magnitude, WithinAbs(coefficient.value, 1e-8));
        if (estimate.is_selected) CHECK_THAT(estimate.error, WithinRel(coefficient.error, 0.1));
    }
}

TEST_CASE("the sketch usually grows for a weak link, and seldom for a strong one") {
    constexpr Index node_count = 3000;
    constexpr Index edge_count = 12000;
    RandomStream random;
    const auto infer_shared = [&](Index shared_count, const Execution& execution) {
        std::vector<Sparse<double>> networks;
        const Sparse<double> shared =
            adjacency_matrix(node_count, erdos_renyi(node_count, shared_count, random));
        for (int k = 0; k < 4; ++k)
            networks.push_back(adjacency_matrix(node_count, erdos_renyi(node_count, edge_count, random)));
        for (int k = 0; k < 2; ++k) networks[k] += shared;
        return gospel::infer(networks, {.execution = execution});
    };
    constexpr int run_count = 5;
    const auto count_grown_runs = [&](Index shared_count) {
        int grown_count = 0;
        for (int run = 0; run < run_count; ++run) {
            check_progress([&](const Execution& execution) {
                const auto result = infer_shared(shared_count, execution);
                CHECK(result.edges.size() == 1);
                CHECK(result.warnings.empty());
                grown_count += result.sampled_columns > 256 ? 1 : 0;
            });
        }
        return grown_count;
    };
    CHECK(2 * count_grown_runs(3000) < run_count);
    // An alignment of about 0.006 is 5 standard deviations of the first sketch: evident, but not significant.
    CHECK(2 * count_grown_runs(72) > run_count);
}

}  // namespace nonet::test
