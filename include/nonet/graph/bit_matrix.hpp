#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <vector>

#include <nonet/core/index.hpp>

namespace nonet::detail {

/// A row-major matrix of bits. In an adjacency matrix, population counts give the common neighbours.
class BitMatrix {
public:
    BitMatrix() = default;
    BitMatrix(Index rows, Index columns)
        : words_per_row_(block_words * ceil_div(columns, 64 * block_words)), bits_(rows * words_per_row_) {}

    [[nodiscard]] bool empty() const { return bits_.empty(); }

    void set(Index row, Index column) { bits_[row * words_per_row_ + (column >> 6)] |= make_mask(column); }

    [[nodiscard]] bool test(Index row, Index column) const {
        return (bits_[row * words_per_row_ + (column >> 6)] & make_mask(column)) != 0;
    }

    /// The number of columns set in both rows.
    [[nodiscard]] Index count_common(Index a, Index b) const {
        Index count = 0;
        for (Index first = 0; first < words_per_row_; first += block_words)
            for (Index word = 0; word < block_words; ++word)
                count += std::popcount(bits_[a * words_per_row_ + first + word] &
                                       bits_[b * words_per_row_ + first + word]);
        return count;
    }

    /// Calls visit(column) for each set column of a row that is below `end`, ascending.
    template <std::invocable<Index> Visit>
    void for_each(Index row, Index end, Visit visit) const {
        for (Index word = 0; 64 * word < end; ++word) {
            const std::uint64_t mask = word < end >> 6 ? ~std::uint64_t{0} : make_mask(end) - 1;
            for_each_bit(word, bits_[row * words_per_row_ + word] & mask, visit);
        }
    }

    /// Calls visit(column) for each column set in both rows, ascending.
    template <std::invocable<Index> Visit>
    void for_each_common(Index a, Index b, Visit visit) const {
        for (Index word = 0; word < words_per_row_; ++word)
            for_each_bit(word, bits_[a * words_per_row_ + word] & bits_[b * words_per_row_ + word], visit);
    }

private:
    static constexpr Index block_words = 4;  // A row is a multiple of this many words, for vectorisation.

    template <std::invocable<Index> Visit>
    static void for_each_bit(Index word, std::uint64_t bits, Visit& visit) {
        for (; bits != 0; bits &= bits - 1) visit(64 * word + std::countr_zero(bits));
    }

    static std::uint64_t make_mask(Index column) { return std::uint64_t{1} << (column & 63); }

    Index words_per_row_ = 0;
    std::vector<std::uint64_t> bits_;
};

}  // namespace nonet::detail
