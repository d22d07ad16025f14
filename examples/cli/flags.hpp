// How a command declares its flags. Only parse.cpp sees the argument parser.
#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <filesystem>
#include <format>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/io/results/enum_names.hpp>

namespace nonet::cli {

/// Throws an `Error` that reads "flag cause" unless `is_valid`. `flag` may be empty.
template <class... Values>
void check_usage(bool is_valid, std::string_view flag, std::format_string<const Values&...> cause,
                 const Values&... values) {
    if (!is_valid) throw Error({.argument = std::string(flag), .cause = std::format(cause, values...)});
}

/// Converts a flag's value to a number, a string, a path, an enum with `io::EnumNames`, or an optional of
/// one. CLI11's own conversion would read "010" as 8, and accept "nan".
template <class T>
T parse_value(const std::string& text) {
    if constexpr (requires { T().has_value(); }) {
        return parse_value<typename T::value_type>(text);
    } else if constexpr (std::is_enum_v<T>) {
        return io::parse_enum<T>(text);
    } else if constexpr (std::is_arithmetic_v<T>) {
        T value{};
        const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
        check_usage(status != std::errc::result_out_of_range, "", "is out of range, got '{}'", text);
        check_usage(status == std::errc() && end == text.data() + text.size() && std::isfinite(value), "",
                    "must be {}, got '{}'",
                    std::is_unsigned_v<T>   ? "a non-negative integer"
                    : std::is_integral_v<T> ? "an integer"
                                            : "a finite number",
                    text);
        return value;
    } else {
        check_usage(!text.empty(), "", "must not be empty");
        return T(text);
    }
}

/// What the program does with the path that a flag's value names.
enum class FileAccess { none, read, write };

/// One flag or positional argument.
struct Flag {
    std::string name = {};        ///< "--fdr", or "NETWORK" for a positional argument.
    std::string value_name = {};  ///< Shown in the help; empty for a switch.
    std::string help = {};        ///< One sentence, with the default.
    /// Stores one value; throws `Error` for an invalid one.
    std::function<void(const std::string&)> store = {};
    bool is_repeatable = false;                    ///< It may be given several times.
    FileAccess file_access = FileAccess::none;     ///< `read` for every path but an output file.
    std::vector<std::string> arguments = {};       ///< See `sets`.
    std::vector<std::string> required_flags = {};  ///< See `needs`.
    std::vector<std::string> excluded_flags = {};  ///< See `excludes`.

    /// Declares a library argument that this flag sets, so that messages name the flag in its place.
    /// Unless another flag declares it, `--fit-density` sets "options.fit_density" implicitly.
    Flag& sets(std::string argument) {
        arguments.push_back(std::move(argument));
        return *this;
    }

    /// Rejects this flag without another.
    Flag& needs(std::string flag) {
        required_flags.push_back(std::move(flag));
        return *this;
    }

    /// Rejects this flag together with another.
    Flag& excludes(std::string flag) {
        excluded_flags.push_back(std::move(flag));
        return *this;
    }
};

/// The flags of one command. Each is bound to a variable, which keeps its value if the flag is absent.
/// The reference that a function returns is valid until the next flag is added.
class Flags {
public:
    /// A flag without a value.
    Flag& add_switch(std::string name, bool& target, std::string help) {
        return add_flag<bool>(std::move(name), "", std::move(help),
                              [&target](const std::string&) { target = true; });
    }

    /// `--name VALUE`, or one positional argument if the name has no dashes.
    template <class T>
    Flag& add_option(std::string name, std::string value_name, T& target, std::string help) {
        return add_flag<T>(std::move(name), std::move(value_name), std::move(help),
                           [&target](const std::string& text) { target = parse_value<T>(text); });
    }

    /// `--name A --name B`, or any number of positional arguments if the name has no dashes.
    template <class T>
    Flag& add_repeated(std::string name, std::string value_name, std::vector<T>& target, std::string help) {
        Flag& flag =
            add_flag<T>(std::move(name), std::move(value_name), std::move(help),
                        [&target](const std::string& text) { target.push_back(parse_value<T>(text)); });
        flag.is_repeatable = true;
        return flag;
    }

    /// `--name A,B,C`, which replaces the target's contents.
    template <class T>
    Flag& add_list(std::string name, std::string value_name, std::vector<T>& target, std::string help) {
        return add_flag<std::vector<T>>(
            std::move(name), std::move(value_name), std::move(help), [&target](const std::string& text) {
                check_usage(!text.empty(), "", "must not be empty");
                target.clear();
                for (const auto element : std::views::split(text, ','))
                    target.push_back(parse_value<T>(std::string(element.begin(), element.end())));
            });
    }

    /// `--name FILE` for a file to write. The program checks the path before the work starts.
    Flag& add_output_file(std::string name, std::filesystem::path& target, std::string help) {
        Flag& flag = add_option(std::move(name), "FILE", target, std::move(help));
        flag.file_access = FileAccess::write;
        return flag;
    }

    std::vector<Flag> list;  ///< In the order of the help.

private:
    template <class T>
    Flag& add_flag(std::string name, std::string value_name, std::string help,
                   std::function<void(const std::string&)> store) {
        constexpr bool is_path =
            std::same_as<T, std::filesystem::path> || std::same_as<T, std::optional<std::filesystem::path>>;
        list.push_back({.name = std::move(name),
                        .value_name = std::move(value_name),
                        .help = std::move(help),
                        .store = std::move(store),
                        .file_access = is_path ? FileAccess::read : FileAccess::none});
        return list.back();
    }
};

}  // namespace nonet::cli
