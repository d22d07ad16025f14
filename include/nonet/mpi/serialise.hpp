// A task's value as bytes, and back.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>

namespace nonet::mpi::detail {

/// Part of a buffer, such as a received message, which it keeps alive.
struct SharedBytes {
    std::shared_ptr<const void> owner = {};
    std::span<const std::byte> bytes = {};
};

/// The traversal of one type of value.
using StorageTraversal = decltype(Job::visit_storage);

inline SharedBytes serialise_value(std::any value, StorageTraversal visit_storage) {
    std::size_t size = 0;
    visit_storage(value, [&](std::span<std::byte> part) { size += part.size(); });
    const std::shared_ptr<std::byte[]> buffer = std::make_unique_for_overwrite<std::byte[]>(size);
    std::byte* next = buffer.get();
    visit_storage(value, [&](std::span<std::byte> part) { next = std::ranges::copy(part, next).out; });
    return {buffer, {buffer.get(), size}};
}

inline std::any deserialise_value(std::span<const std::byte> bytes, StorageTraversal visit_storage) {
    const auto check_size = [](bool is_valid) {
        nonet::detail::check_argument(is_valid, "",
                                      "a task's value has the size of another type; every rank must run the "
                                      "same program on the same input");
    };
    std::any value;
    visit_storage(value, [&](std::span<std::byte> part) {
        check_size(part.size() <= bytes.size());
        std::ranges::copy(bytes.first(part.size()), part.begin());
        bytes = bytes.subspan(part.size());
    });
    check_size(bytes.empty());
    return value;
}

}  // namespace nonet::mpi::detail
