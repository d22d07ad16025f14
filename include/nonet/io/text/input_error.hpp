// Errors in an input file, and their locations.
#pragma once

#include <concepts>
#include <format>
#include <string>
#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/core/index.hpp>
#include <nonet/core/precompiled.hpp>

namespace nonet::io::detail {

using nonet::detail::throw_error;
using nonet::detail::throw_error_at;

/// "FILE, line N".
inline std::string format_location(std::string_view file, Index line) {
    return std::format("{}, line {}", file, line);
}

/// "FILE, line N, column M". The columns of a text file count from 1, so M is `column_index + 1`.
inline std::string format_location(std::string_view file, Index line, Index column_index) {
    return std::format("{}, line {}, column {}", file, line, column_index + 1);
}

/// Throws an `Error` that no argument can resolve.
template <class... Values>
[[noreturn]] void throw_input_error(std::string_view location, std::format_string<const Values&...> cause,
                                    const Values&... values) {
    throw_error_at(location, {}, cause, values...);
}

/// Throws such an error unless `is_valid`.
template <class... Values>
void check_input(bool is_valid, std::string_view location, std::format_string<const Values&...> cause,
                 const Values&... values) {
    if (!is_valid) throw_input_error(location, cause, values...);
}

/// The cause of a network reader's error without the advice about its `argument`, for callers that do not
/// expose that argument. Such a cause has the form "advice: diagnosis".
inline std::string_view get_diagnosis(const Error& error) {
    const std::string_view cause = error.cause;
    return error.argument.empty() ? cause : cause.substr(cause.find(": ") + 2);
}

/// Returns `read()`, and rethrows its error with only the location and the diagnosis.
template <std::invocable Read>
auto strip_error_argument(Read read) {
    try {
        return read();
    } catch (const Error& error) {
        throw_input_error(error.location, "{}", get_diagnosis(error));
    }
}

}  // namespace nonet::io::detail
