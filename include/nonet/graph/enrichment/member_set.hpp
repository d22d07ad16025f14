// The storage of one neighbourhood.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include <nonet/core/index.hpp>

namespace nonet {

/// A neighbourhood's nodes as a forward range: its centre, then the others in no particular order.
///
/// A large set is stored as a bitmap where that is smaller than a list. Around a hub of degree d, each of d
/// nodes has the other d within two hops.
struct MemberSet {
    Index count = 0;             ///< Of its nodes.
    std::vector<int> list = {};  ///< The centre, and the other nodes unless there is a bitmap.
    std::vector<std::uint64_t> bitmap =
        {};  ///< One bit for each node of the network, set for the others; or empty.

    /// Traverses the list, and then the bitmap.
    class Iterator {
    public:
        using value_type = int;         ///< A node's index.
        using difference_type = Index;  ///< Between positions.

        Iterator() = default;
        /// At the centre of a set.
        explicit Iterator(const MemberSet& set) : set_(&set), node_(set.count > 0 ? set.list[0] : 0) {}

        /// The current node.
        int operator*() const { return node_; }
        /// Advances to the next node.
        Iterator& operator++() {
            if (++position_ < std::ssize(set_->list)) {
                node_ = set_->list[position_];
            } else if (position_ < set_->count) {
                while (word_ == 0) word_ = set_->bitmap[++word_index_];
                node_ = 64 * word_index_ + std::countr_zero(word_);
                word_ &= word_ - 1;
            }
            return *this;
        }
        /// Advances, and returns the previous position.
        Iterator operator++(int) {
            const Iterator previous = *this;
            ++*this;
            return previous;
        }
        /// Compares positions in one set.
        bool operator==(const Iterator& other) const { return position_ == other.position_; }

    private:
        friend MemberSet;
        const MemberSet* set_ = nullptr;
        Index position_ = 0;
        int node_ = 0;
        int word_index_ = -1;
        std::uint64_t word_ = 0;  ///< The bits of the current word that remain.
    };

    /// At the centre.
    [[nodiscard]] Iterator begin() const { return Iterator(*this); }
    /// Past the last node.
    [[nodiscard]] Iterator end() const {
        Iterator last;
        last.position_ = count;
        return last;
    }
    /// The number of nodes.
    [[nodiscard]] std::size_t size() const { return count; }
    /// The node at a position. It takes linear time in a bitmap.
    int operator[](Index position) const {
        return position < std::ssize(list) ? list[position] : *std::ranges::next(begin(), position);
    }
};

namespace detail {

/// The set of distinct `nodes`, the centre first, in a network of `node_count` nodes.
inline MemberSet make_member_set(std::span<const int> nodes, Index node_count) {
    if (std::ssize(nodes) <= std::max<Index>(1024, node_count / 32))
        return {std::ssize(nodes), {nodes.begin(), nodes.end()}};
    MemberSet set{std::ssize(nodes), {nodes[0]}, std::vector<std::uint64_t>(node_count / 64 + 1)};
    for (const int node : nodes.subspan(1)) set.bitmap[node / 64] |= std::uint64_t{1} << (node % 64);
    return set;
}

}  // namespace detail
}  // namespace nonet
