// Replaces the library's argument names by flags in errors and warnings.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/error.hpp>

#include "flags.hpp"

namespace nonet::cli {

/// The flag that sets each library argument, or "--a or --b" if several do.
class ArgumentFlags {
public:
    ArgumentFlags() = default;

    explicit ArgumentFlags(const std::vector<Flag>& flags) {
        for (const Flag& flag : flags)
            for (const std::string& argument : flag.arguments)
                if (const auto [entry, is_new] = flags_.emplace(argument, flag.name); !is_new)
                    entry->second += " or " + flag.name;
        for (const Flag& flag : flags) {
            if (!flag.name.starts_with("--")) continue;
            std::string argument = "options." + flag.name.substr(2);
            std::ranges::replace(argument, '-', '_');
            flags_.emplace(argument, flag.name);
        }
    }

    /// Replaces the argument, with any subscript, and every member access in the cause.
    [[nodiscard]] ErrorFields translate_error(ErrorFields error) const {
        const auto flag = flags_.find(error.argument.substr(0, error.argument.find('[')));
        if (flag != flags_.end()) error.argument = flag->second;
        error.cause = translate_text(error.cause);
        return error;
    }

    /// Replaces each member access, such as "options.fdr". A bare name could be an ordinary word.
    [[nodiscard]] std::string translate_text(std::string text) const {
        for (const auto& [argument, flag] : flags_) {
            if (!argument.contains('.')) continue;
            for (std::size_t start = 0; (start = text.find(argument, start)) != std::string::npos; ++start)
                if (is_complete_name(text, start, start + argument.size()))
                    text.replace(start, argument.size(), flag);
        }
        return text;
    }

private:
    /// True unless text[start, end) is part of a longer name or of a path.
    static bool is_complete_name(const std::string& text, std::size_t start, std::size_t end) {
        const auto is_name_character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        if (start > 0 && text[start - 1] != ' ' && text[start - 1] != '(') return false;
        return !is_name_character(text[text[end] == '.' ? end + 1 : end]);
    }

    std::map<std::string, std::string> flags_;
};

}  // namespace nonet::cli
