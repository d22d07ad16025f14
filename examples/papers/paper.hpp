// The flags, figure files and error handling of the programs that reproduce the papers.
#pragma once

#include <cstdio>
#include <exception>
#include <filesystem>
#include <format>
#include <functional>
#include <map>
#include <print>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/io/write/write_files.hpp>
#include <nonet/plot/svg/figure.hpp>

namespace nonet::papers {

/// `[--quick | --full] [--out DIR]` and a program's own flags.
struct Flags {
    bool quick = false;
    bool full = false;
    std::map<std::string, std::string> values = {};  ///< Every flag that takes a value; empty if not given.

    /// The value for `--quick`, for neither flag, or for `--full`.
    template <class T>
    [[nodiscard]] T select_by_effort(const T& quick_value, const T& default_value,
                                     const T& full_value) const {
        return full ? full_value : quick ? quick_value : default_value;
    }
};

/// @param arguments    argv, with the program's name first.
/// @param value_flags  The program's own flags, each of which takes a value.
/// @throws Error       With the usage, for an unknown flag or a missing value.
inline Flags parse_flags(const std::vector<std::string>& arguments,
                         const std::vector<std::string>& value_flags) {
    Flags flags;
    flags.values["--out"] = std::filesystem::path(arguments.at(0)).filename().string() + "_figures";
    std::string usage = std::format("usage: {} [--quick | --full] [--out DIR]", arguments[0]);
    for (const std::string& flag : value_flags) {
        flags.values[flag] = "";
        usage += std::format(" [{} VALUE]", flag);
    }
    for (auto argument = arguments.begin() + 1; argument != arguments.end(); ++argument) {
        if (*argument == "--quick" || *argument == "--full") {
            (*argument == "--quick" ? flags.quick : flags.full) = true;
            continue;
        }
        const auto flag = flags.values.find(*argument);
        if (flag == flags.values.end() || ++argument == arguments.end()) throw Error(usage);
        flag->second = *argument;
    }
    return flags;
}

/// Calls `reproduce`, which prints its tables, and writes the figures that it returns.
/// @return  The exit status.
inline int run_program(const std::vector<std::string>& arguments, const std::vector<std::string>& value_flags,
                       const std::function<std::vector<plot::Figure>(const Flags&)>& reproduce) try {
    const Flags flags = parse_flags(arguments, value_flags);
    const std::string& output_directory = flags.values.at("--out");
    std::vector<io::File> files;
    for (const plot::Figure& figure : reproduce(flags))
        files.push_back(io::make_text_file(std::format("figure{}.svg", files.size() + 1), figure.svg()));
    io::write_files(io::prepend_directory(output_directory, std::move(files)));
    std::println("\nDrawn in {}", output_directory);
    return 0;
} catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 2;
}

}  // namespace nonet::papers
