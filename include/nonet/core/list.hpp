// Lists of matrices or other items, given as any range.
#pragma once

#include <concepts>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet {

/// Any range, lazy views included, whose elements convert to T.
template <class R, class T>
concept ListOf = std::ranges::input_range<R> && std::convertible_to<std::ranges::range_reference_t<R>, T>;

/// Any range of matrices of one type: a container, a span or a lazy view.
template <class R>
concept MatrixList = std::ranges::input_range<R> && Matrix<std::ranges::range_value_t<R>>;

/// The type of the entries in a list of matrices.
template <MatrixList R>
using ListScalarOf = ScalarOf<std::ranges::range_value_t<R>>;

namespace detail {

/// Traverses a range once and converts its elements, so that the caller is compiled for one list type.
template <class T, std::ranges::input_range R>
std::vector<T> copy_list(R&& range) {
    std::vector<T> elements;
    if constexpr (std::ranges::sized_range<R>) elements.reserve(std::ranges::size(range));
    for (auto&& element : range) elements.push_back(static_cast<T>(std::forward<decltype(element)>(element)));
    return elements;
}

struct Dereference {
    template <class T>
    const T& operator()(const std::shared_ptr<const T>& pointer) const {
        return *pointer;
    }
};

/// A move-only random-access range of `const T&`, whose references are stable and safe to share among
/// threads.
template <class T>
using IndexedList =
    std::ranges::transform_view<std::ranges::owning_view<std::vector<std::shared_ptr<const T>>>, Dereference>;

/// Traverses a range once. Elements that it stores are referenced; those that it computes are kept.
template <std::ranges::input_range R>
IndexedList<std::ranges::range_value_t<R>> index_list(R&& range) {
    using T = std::ranges::range_value_t<R>;
    std::vector<std::shared_ptr<const T>> pointers;
    for (auto&& element : range) {
        if constexpr (std::ranges::forward_range<R> &&
                      std::is_lvalue_reference_v<std::ranges::range_reference_t<R>>)
            pointers.emplace_back(std::shared_ptr<const T>(), std::addressof(element));  // Does not own.
        else
            pointers.push_back(std::make_shared<const T>(std::forward<decltype(element)>(element)));
    }
    return IndexedList<T>(std::ranges::owning_view(std::move(pointers)), Dereference{});
}

}  // namespace detail
}  // namespace nonet
