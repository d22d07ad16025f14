// The names of enumerators in stored results and on the command line.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <nonet/core/error.hpp>
#include <nonet/graph/symmetrisation.hpp>

namespace nonet::io {

/// An enumerator and its name.
template <class Enum>
struct EnumEntry {
    Enum value;             ///< The enumerator.
    std::string_view name;  ///< Its name.
};

/// Specialise it to store an enum, with `static constexpr EnumEntry<Enum> list[] = {{Enum::a, "a"}, ...};`.
template <class Enum>
struct EnumNames;

/// @cond
template <>
struct EnumNames<Symmetrisation> {
    static constexpr EnumEntry<Symmetrisation> list[] = {{Symmetrisation::either, "or"},
                                                         {Symmetrisation::both, "and"},
                                                         {Symmetrisation::mean, "mean"},
                                                         {Symmetrisation::maximum, "max"},
                                                         {Symmetrisation::minimum, "min"}};
};
/// @endcond

/// An enum with `EnumNames`.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires { EnumNames<Enum>::list; };

/// The name of an enumerator.
template <NamedEnum Enum>
std::string get_enum_name(Enum value) {
    for (const auto& entry : EnumNames<Enum>::list)
        if (entry.value == value) return std::string(entry.name);
    nonet::detail::throw_error("", "the enumerator {} has no name", static_cast<long long>(value));
}

/// All of an enum's names, with a separator between them.
template <NamedEnum Enum>
std::string join_enum_names(std::string_view separator = ", ") {
    std::string text;
    for (const auto& entry : EnumNames<Enum>::list)
        text.append(text.empty() ? "" : separator).append(entry.name);
    return text;
}

/// The enumerator of a name.
/// @throws Error  If there is none; the message lists the names.
template <NamedEnum Enum>
Enum parse_enum(std::string_view name) {
    for (const auto& entry : EnumNames<Enum>::list)
        if (entry.name == name) return entry.value;
    nonet::detail::throw_error("", "must be one of {}, got '{}'", join_enum_names<Enum>(), name);
}

}  // namespace nonet::io
