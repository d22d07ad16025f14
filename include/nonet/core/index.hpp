#pragma once

#include <algorithm>
#include <cstddef>

namespace nonet {

/// Sizes and positions. The same signed type as Eigen's default index.
using Index = std::ptrdiff_t;

namespace detail {

/// The number of chunks of the given size that cover a total.
constexpr Index ceil_div(Index total, Index size) {
    return (total + size - 1) / size;
}

/// n (n - 1) / 2: the pairs among n items, and the offset of row n in a packed lower triangle.
constexpr Index pair_count(Index items) {
    return items * (items - 1) >> 1;
}

/// The indices from `first` up to but not including `last`.
struct IndexRange {
    Index first = 0;
    Index last = 0;

    [[nodiscard]] Index size() const { return last - first; }

    /// Chunk `index` of this range. The last chunk may be shorter than `length`.
    [[nodiscard]] IndexRange get_chunk(Index index, Index length) const {
        return {first + index * length, std::min(last, first + (index + 1) * length)};
    }
};

}  // namespace detail
}  // namespace nonet
