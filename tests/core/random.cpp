#include <cmath>
#include <map>
#include <vector>

#include <nonet/core/random.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("a stream is xoshiro256++ on the SplitMix64 sequence") {
    // SplitMix64 gives these first and fourth words for seed 0.
    const std::uint64_t first = 0xe220a8397b1dcdaf;
    const std::uint64_t fourth = 0xf88bb8a8724c81ec;
    CHECK(RandomStream(0).bits() == std::rotl(first + fourth, 23) + first);
}

TEST_CASE("forks depend on the seed and the index alone") {
    RandomStream used(5);
    used.bits();
    CHECK(used.fork(3).bits() == RandomStream(5).fork(3).bits());
    CHECK(used.fork(3).bits() != used.fork(4).bits());
    CHECK(RandomStream(1).fork(2).bits() != RandomStream(2).fork(1).bits());
}

TEST_CASE("draws have the right distributions") {
    RandomStream random;
    const Eigen::ArrayXd normals = draw_normal_matrix(100'000, 1, random);
    CHECK_THAT(normals.mean(), WithinAbs(0, 0.013));
    CHECK_THAT(normals.square().mean(), WithinAbs(1, 0.018));
    CHECK_THAT(static_cast<double>((normals > 1).count()) / 1e5,
               WithinAbs(std::erfc(std::sqrt(0.5)) / 2, 0.005));

    std::map<std::vector<Index>, double> orders;
    for (int run = 0; run < 6000; ++run) orders[random.permutation(3)] += 1;
    CHECK(orders.size() == 6);
    for (const auto& [order, count] : orders) CHECK_THAT(count, WithinAbs(1000, 120));
}

}  // namespace nonet::test
