#include <list>
#include <ranges>
#include <vector>

#include <nonet/kernel/align_kernels.hpp>
#include <nonet/kernel/align_networks.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

#include "support/networks.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("alignments of lazy lists equal those of containers") {
    using std::views::filter;
    using std::views::transform;
    using Matrices = std::vector<Dense<double>>;
    RandomStream random;
    Matrices networks;
    std::vector<Matrices> kernels;
    for (int k = 0; k < 3; ++k) {
        networks.emplace_back(draw_weighted_network(20, 40, random));
        kernels.push_back({diffusion_kernel(networks[k], 1), diffusion_kernel(networks[k], 4)});
    }
    const auto copy = [](const auto& element) { return element; };
    const auto accept = [](const auto&) { return true; };
    const auto check_equal = [](const Alignments<double>& actual, const Alignments<double>& expected) {
        REQUIRE(actual.scales.size() == expected.scales.size());
        for (std::size_t scale = 0; scale < actual.scales.size(); ++scale)
            CHECK(max_difference(actual.scales[scale].matrix, expected.scales[scale].matrix) == 0);
    };

    SECTION("networks") {
        const auto expected = align_networks(networks);
        Index call_count = 0;
        const auto count_and_copy = [&](const Dense<double>& network) {
            ++call_count;
            return network;
        };
        check_equal(align_networks(networks | transform(count_and_copy)), expected);
        CHECK(call_count == 3);
        check_equal(align_networks(networks | filter(accept)), expected);
        check_equal(align_networks(networks | transform(copy) | filter(accept)), expected);
        check_equal(align_networks(std::list(networks.begin(), networks.end())), expected);
    }
    SECTION("one kernel per network") {
        const auto expected = align_kernels(kernels[0]);
        check_equal(align_kernels(kernels[0] | transform(copy)), expected);
        check_equal(align_kernels(kernels[0] | filter(accept)), expected);
    }
    SECTION("one kernel per network and scale") {
        const auto expected = align_kernels(kernels);
        const auto copy_scales = [&](const Matrices& scales) { return scales | transform(copy); };
        const auto filter_scales = [&](Matrices scales) { return std::move(scales) | filter(accept); };
        check_equal(align_kernels(kernels | transform(copy)), expected);
        check_equal(align_kernels(kernels | filter(accept)), expected);
        check_equal(align_kernels(kernels | transform(copy_scales)), expected);
        check_equal(align_kernels(kernels | transform(filter_scales)), expected);
    }
    SECTION("networks and kernels") {
        const AlignmentOptions options{.kernels = {.scales = {1, 4}}};
        const auto expected = align_networks(networks, kernels, options);
        check_equal(align_networks(networks | transform(copy), kernels | transform(copy), options), expected);
        check_equal(align_networks(networks | filter(accept), kernels | filter(accept), options), expected);
    }
}

}  // namespace nonet::test
