#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace nonet {

/// The fields of an `Error`. Its message is "location: argument cause", without the parts that are empty.
struct ErrorFields {
    /// The parameter to correct, as it is spelt in code: "options.fdr", "networks[2]".
    std::string argument = {};
    /// Where in the input: "data.tsv, line 3", "entry (0, 2)". The lines and columns of a text file count
    /// from 1; every index counts from 0.
    std::string location = {};
    /// What was expected and what was received: "must be in (0, 1), got 1.5".
    std::string cause = {};
};

/// Invalid input.
class Error : public std::runtime_error, public ErrorFields {
public:
    /// An error whose message is composed of its fields.
    explicit Error(ErrorFields fields)
        : std::runtime_error(format_message(fields)), ErrorFields(std::move(fields)) {}

    /// An error with a cause alone.
    explicit Error(std::string text) : Error(ErrorFields{.cause = std::move(text)}) {}

private:
    static std::string format_message(const ErrorFields& fields) {
        return fields.location + (fields.location.empty() ? "" : ": ") + fields.argument +
               (fields.argument.empty() ? "" : " ") + fields.cause;
    }
};

/// A progress callback asked the job to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

namespace detail {

/// Not inlined, so that a check adds one call to its caller.
[[noreturn, gnu::noinline, gnu::cold]] inline void throw_formatted(std::string_view location,
                                                                   std::string_view argument,
                                                                   std::string_view cause,
                                                                   std::format_args values) {
    throw Error(ErrorFields{.argument = std::string(argument),
                            .location = std::string(location),
                            .cause = std::vformat(cause, values)});
}

/// Throws an `Error` at a location in the input. `argument` may be empty.
template <class... Values>
[[noreturn]] void throw_error_at(std::string_view location, std::string_view argument,
                                 std::format_string<const Values&...> cause, const Values&... values) {
    throw_formatted(location, argument, cause.get(), std::make_format_args(values...));
}

/// Throws an `Error` about an argument, which may be empty.
template <class... Values>
[[noreturn]] void throw_error(std::string_view argument, std::format_string<const Values&...> cause,
                              const Values&... values) {
    throw_formatted({}, argument, cause.get(), std::make_format_args(values...));
}

/// A precondition that is also checked in release builds. The cause is formatted only on failure.
template <class... Values>
void check_argument(bool is_valid, std::string_view argument, std::format_string<const Values&...> cause,
                    const Values&... values) {
    if (!is_valid) throw_formatted({}, argument, cause.get(), std::make_format_args(values...));
}

}  // namespace detail
}  // namespace nonet
