#pragma once

#include <string>

#include <nonet/core/precompiled.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/io/limits.hpp>
#include <nonet/io/text/input_error.hpp>

namespace nonet::io::detail {

/// Throws if a matrix or an array exceeds `limits::entries` or cannot fit in memory.
NONET_LAZY void check_size(const std::string& location, double entry_count, double bytes_per_entry) {
    check_input(entry_count <= static_cast<double>(limits::entries), location,
                "{:g} numbers are more than the limit of {}", entry_count, limits::entries);
    try {
        nonet::detail::check_memory({}, entry_count * bytes_per_entry, "reading it");
    } catch (const Error& error) {
        throw_input_error(location, "{}", error.cause);
    }
}

}  // namespace nonet::io::detail
