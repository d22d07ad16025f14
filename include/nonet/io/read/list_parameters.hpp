// The readers' lists of paths and labels, given as any range.
#pragma once

#include <concepts>
#include <filesystem>
#include <ranges>
#include <string>
#include <type_traits>

#include <nonet/core/list.hpp>

namespace nonet::io {

/// Any range of strings.
template <class R>
concept StringList =
    std::ranges::input_range<R> && std::constructible_from<std::string, std::ranges::range_reference_t<R>>;

/// Any range of paths or strings. A single path, which is a range of its components, is not one.
template <class R>
concept PathList = std::ranges::input_range<R> &&
                   std::convertible_to<std::ranges::range_reference_t<R>, std::filesystem::path> &&
                   !std::same_as<std::remove_cvref_t<R>, std::filesystem::path>;

namespace detail {

using nonet::detail::copy_list;

}  // namespace detail
}  // namespace nonet::io
