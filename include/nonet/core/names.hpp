// Optional names of networks, genes and subjects.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/index.hpp>

namespace nonet::detail {

/// An item's name if it has one, or else its index as text.
inline std::string get_name(const std::vector<std::string>& names, Index item) {
    return item < std::ssize(names) ? names[item] : std::to_string(item);
}

/// The same for a message, in which a name is quoted.
inline std::string format_label(const std::vector<std::string>& names, Index item) {
    return item < std::ssize(names) ? "'" + names[item] + "'" : std::to_string(item);
}

/// Throws unless there are no names or one for each item.
inline void check_names(const std::vector<std::string>& names, Index count, std::string_view noun) {
    if (!names.empty() && std::ssize(names) != count)
        throw_error("options.names", "must be empty or name all of {}, got {}", format_count(count, noun),
                    names.size());
}

/// One name for each item: those given or, if there are none, the indices as text.
inline std::vector<std::string> complete_names(std::vector<std::string> names, Index count,
                                               std::string_view noun) {
    check_names(names, count, noun);
    while (std::ssize(names) < count) names.push_back(std::to_string(names.size()));
    return names;
}

}  // namespace nonet::detail
