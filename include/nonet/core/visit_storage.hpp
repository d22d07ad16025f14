// Traversal of a task's value, derived from its type. Only an executor that spans processes calls it.
#pragma once

#include <any>
#include <cstddef>
#include <ranges>
#include <span>
#include <stdexcept>
#include <type_traits>

#include <nonet/core/execution.hpp>
#include <nonet/core/index.hpp>

namespace nonet::detail {

/// Converts to any field, in an unevaluated initialiser.
struct AnyField {
    template <class T>
    operator T() const&;
};

template <class Aggregate, class... Fields>
consteval std::size_t count_fields() {
    if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; })
        return count_fields<Aggregate, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

/// Calls visit(fields...) on an aggregate.
template <class Aggregate, class Visit>
void apply_to_fields(Aggregate& value, Visit visit) {
    constexpr std::size_t count = count_fields<Aggregate>();
    if constexpr (count == 1) {
        auto& [a] = value;
        visit(a);
    } else if constexpr (count == 2) {
        auto& [a, b] = value;
        visit(a, b);
    } else if constexpr (count == 3) {
        auto& [a, b, c] = value;
        visit(a, b, c);
    } else if constexpr (count == 4) {
        auto& [a, b, c, d] = value;
        visit(a, b, c, d);
    } else if constexpr (count == 5) {
        auto& [a, b, c, d, e] = value;
        visit(a, b, c, d, e);
    } else if constexpr (count == 6) {
        auto& [a, b, c, d, e, f] = value;
        visit(a, b, c, d, e, f);
    } else if constexpr (count == 7) {
        auto& [a, b, c, d, e, f, g] = value;
        visit(a, b, c, d, e, f, g);
    } else if constexpr (count == 8) {
        auto& [a, b, c, d, e, f, g, h] = value;
        visit(a, b, c, d, e, f, g, h);
    } else if constexpr (count == 9) {
        auto& [a, b, c, d, e, f, g, h, i] = value;
        visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (count == 10) {
        auto& [a, b, c, d, e, f, g, h, i, j] = value;
        visit(a, b, c, d, e, f, g, h, i, j);
    } else {
        throw std::invalid_argument("a task's value must have at most 10 fields to be sent to a process");
    }
}

/// Visits trivially copyable types, and dense Eigen matrices, vectors, strings, arrays, optionals and
/// aggregates of such. Sizes are visited and applied first, so the visitor may read or write.
template <class T>
void visit_storage(T& value, const StorageVisitor& visit) {
    const auto visit_size = [&](Index size) {
        visit(std::as_writable_bytes(std::span(&size, 1)));
        return size;
    };
    const auto visit_elements = [&]<class Element>(Element* first, std::size_t count) {
        if constexpr (std::is_trivially_copyable_v<Element>)
            visit(std::as_writable_bytes(std::span(first, count)));
        else
            for (Element& element : std::span(first, count)) visit_storage(element, visit);
    };
    if constexpr (std::is_trivially_copyable_v<T>) {
        visit_elements(&value, 1);
    } else if constexpr (requires { value.conservativeResizeLike(value); }) {  // Eigen::PlainObjectBase
        const Index rows = visit_size(value.rows());
        value.resize(rows, visit_size(value.cols()));
        visit_elements(value.data(), value.size());
    } else if constexpr (std::ranges::contiguous_range<T>) {
        if constexpr (requires { value.resize(0); }) value.resize(visit_size(std::ranges::ssize(value)));
        visit_elements(std::ranges::data(value), std::ranges::size(value));
    } else if constexpr (requires { value.has_value(), *value, value.emplace(); }) {
        if (visit_size(value.has_value()) != 0) visit_storage(value ? *value : value.emplace(), visit);
    } else if constexpr (requires { value.first, value.second, T(value.first, value.second); }) {
        visit_storage(value.first, visit);
        visit_storage(value.second, visit);
    } else if constexpr (std::is_aggregate_v<T>) {
        apply_to_fields(value, [&](auto&... fields) { (visit_storage(fields, visit), ...); });
    } else {
        throw std::invalid_argument(
            "a task's value must consist of numbers, vectors, dense matrices and aggregates to be sent to a "
            "process");
    }
}

/// `Job::visit_storage` for values of type T.
template <class T>
void visit_erased_storage(std::any& value, const StorageVisitor& visit) {
    visit_storage(value.has_value() ? *std::any_cast<T>(&value) : value.emplace<T>(), visit);
}

}  // namespace nonet::detail
