// Each sample's group, as an integer.
#pragma once

#include <algorithm>
#include <concepts>
#include <ranges>
#include <span>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/index.hpp>
#include <nonet/core/list.hpp>

namespace nonet {

/// Any range of integers, one for each sample: a container, a span or a lazy view.
template <class R>
concept GroupLabels = std::ranges::input_range<R> && std::integral<std::ranges::range_value_t<R>>;

namespace detail {

/// Exclusive upper bound of a group label, which indexes an array.
inline constexpr Index max_group_count = 65536;

/// The number of samples in each group, up to the highest label.
inline std::vector<Index> count_group_sizes(std::span<const Index> groups) {
    std::vector<Index> sizes;
    for (const Index group : groups) {
        check_argument(group >= 0 && group < max_group_count, "groups", "must be in [0, {}), got {}",
                       max_group_count, group);
        if (group >= std::ssize(sizes)) sizes.resize(group + 1);
        ++sizes[group];
    }
    return sizes;
}

inline Index count_nonempty_groups(std::span<const Index> sizes) {
    return std::ssize(sizes) - std::ranges::count(sizes, 0);
}

}  // namespace detail
}  // namespace nonet
