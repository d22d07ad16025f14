// Phrases that messages have in common.
#pragma once

#include <format>
#include <string>
#include <string_view>

#include <nonet/core/index.hpp>

namespace nonet {

/// "1 link" or "2 links".
inline std::string format_count(Index count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

namespace detail {

/// The location of a matrix entry.
inline std::string format_entry(Index row, Index column) {
    return std::format("entry ({}, {})", row, column);
}

}  // namespace detail
}  // namespace nonet
