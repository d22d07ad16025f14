// The keys that all stored results have in common, and their reading and writing.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/version.hpp>
#include <nonet/io/results/encode.hpp>

namespace nonet::io {

/// The format of stored results. Adding a key keeps it; changing a key's meaning raises it, and every
/// release reads all earlier formats.
inline constexpr int format_version = 1;

/// A result as it is stored: its provenance, then the keys of `body`, then its warnings.
///
/// @param command   The kind of result, such as "gospel".
/// @param options   An object of the options that produced it.
/// @param seed      The seed that produced it.
/// @param body      An object of the result's own keys.
/// @param warnings  The result's warnings.
template <std::same_as<Json> J = Json>
J make_envelope(std::string_view command, std::type_identity_t<J> options, std::uint64_t seed,
                std::type_identity_t<J> body, const std::vector<std::string>& warnings) {
    using Object = J::object_t;
    J result = J::object();
    result.template get_ref<Object&>().reserve(body.size() + 16);  // A reallocation would copy every value.
    result["format"] = format_version;
    result["version"] = std::string(version);
    result["command"] = std::string(command);
    result["seed"] = seed;
    result["options"] = std::move(options);
    for (auto& [key, value] : body.template get_ref<Object&>()) result[key] = std::move(value);
    result["warnings"] = warnings;
    return result;
}

/// Checks that JSON is a stored result of the command, in a format that this release reads.
/// @throws Error  If it is not.
template <std::same_as<Json> J = Json>
void check_envelope(const std::type_identity_t<J>& result, std::string_view command) {
    using nonet::detail::check_argument;
    check_argument(result.is_object() && result.contains("format") && result.contains("command"), "",
                   R"(not a nonet result: it lacks the keys "format" and "command")");
    const int format = decode<int>(result, "format");
    if (format < 1) nonet::detail::throw_error_at("format", "", "must be at least 1, got {}", format);
    check_argument(format <= format_version, "",
                   "written in format {} by a newer nonet; this is nonet {}, which reads up to format {}",
                   format, version, format_version);
    const std::string stored_command = decode<std::string>(result, "command");
    check_argument(stored_command == command, "", "holds a result of '{}', but one of '{}' is needed",
                   stored_command, command);
}

/// Reads a stored result and converts it. The location of every error starts with the file.
///
/// @param path     A result.json, or the directory that holds one.
/// @param command  The kind of result that it must be.
/// @param convert  Json -> the value to return, such as a method's `from_json`.
template <std::invocable<const Json&> Convert>
auto read_result(std::filesystem::path path, std::string_view command, Convert convert) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) path /= "result.json";
    try {
        std::ifstream file(path, std::ios::binary);
        nonet::detail::check_argument(file.is_open(), "", "cannot open the file");
        const Json result = Json::parse(file);
        check_envelope(result, command);
        return convert(result);
    } catch (const Error& error) {
        detail::throw_nested(path.string(), error);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception.kind] cause"
        nonet::detail::throw_error_at(path.string(), "", "{}", message.substr(message.find(' ') + 1));
    }
}

/// Writes an object with one key per line, and one line for each record or row of a key's array.
template <std::same_as<Json> J = Json>
void write_json(std::ostream& stream, const std::type_identity_t<J>& object) {
    const auto dump_compact = [](const J& json) {
        return json.dump(-1, ' ', false, J::error_handler_t::replace);
    };
    const char* key_separator = "\n  ";
    stream << '{';
    for (const auto& [key, value] : object.template get_ref<const typename J::object_t&>()) {
        stream << std::exchange(key_separator, ",\n  ") << dump_compact(key) << ": ";
        if (value.is_array() && !value.empty() && value.front().is_structured()) {
            const char* element_separator = "[\n    ";
            for (const J& element : value)
                stream << std::exchange(element_separator, ",\n    ") << dump_compact(element);
            stream << "\n  ]";
        } else {
            stream << dump_compact(value);
        }
    }
    stream << "\n}\n";
}

}  // namespace nonet::io
