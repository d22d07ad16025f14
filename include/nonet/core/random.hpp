#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include <nonet/core/index.hpp>

namespace nonet {

/// The seed of every random procedure, unless its options give another.
inline constexpr std::uint64_t default_seed = 1;

/// Random draws that do not depend on the standard library: xoshiro256++, seeded by SplitMix64.
class RandomStream {
public:
    /// The stream of a seed.
    explicit RandomStream(std::uint64_t seed = default_seed) : key_(seed) {
        for (std::uint64_t& word : state_) word = mix(seed += golden_gamma);
    }

    /// An independent stream for one task or purpose. It does not depend on the draws made so far.
    [[nodiscard]] RandomStream fork(Index index) const {
        return RandomStream(mix(mix(key_ + golden_gamma) ^ static_cast<std::uint64_t>(index)));
    }

    /// 64 random bits.
    std::uint64_t bits() {
        const std::uint64_t result = std::rotl(state_[0] + state_[3], 23) + state_[0];
        const std::uint64_t shifted = state_[1] << 17;
        state_[2] ^= state_[0];
        state_[3] ^= state_[1];
        state_[1] ^= state_[2];
        state_[0] ^= state_[3];
        state_[2] ^= shifted;
        state_[3] = std::rotl(state_[3], 45);
        return result;
    }

    /// Uniform on [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    /// Uniform between two bounds.
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    /// Uniform on 0, ..., bound - 1, for a positive bound.
    Index below(Index bound) {
        const auto limit = static_cast<std::uint64_t>(bound);
        const std::uint64_t mask = std::bit_ceil(limit) - 1;
        std::uint64_t draw = bits() & mask;
        while (draw >= limit) draw = bits() & mask;
        return static_cast<Index>(draw);
    }

    /// Standard normal, by the polar method, which yields two at a time.
    double normal() {
        if (has_cached_normal_) {
            has_cached_normal_ = false;
            return cached_normal_;
        }
        for (;;) {
            const double x = 2 * uniform() - 1;
            const double y = 2 * uniform() - 1;
            const double square = x * x + y * y;
            if (square >= 1 || square == 0) continue;
            const double factor = std::sqrt(-2 * std::log(square) / square);
            cached_normal_ = y * factor;
            has_cached_normal_ = true;
            return x * factor;
        }
    }

    /// Puts the items in a uniformly random order (Fisher-Yates).
    template <std::ranges::random_access_range Items>
    void shuffle(Items& items) {
        const auto first = std::begin(items);
        for (Index last = std::ssize(items) - 1; last > 0; --last)
            std::iter_swap(first + last, first + below(last + 1));
    }

    /// 0, ..., size - 1 in a uniformly random order.
    std::vector<Index> permutation(Index size) {
        std::vector<Index> order(size);
        std::ranges::iota(order, 0);
        shuffle(order);
        return order;
    }

private:
    static constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

    static constexpr std::uint64_t mix(std::uint64_t word) {
        word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
        word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
        return word ^ (word >> 31);
    }

    std::uint64_t key_;
    std::array<std::uint64_t, 4> state_{};
    double cached_normal_ = 0;
    bool has_cached_normal_ = false;
};

}  // namespace nonet
