// Values as JSON, and back. Every function on `Json` is a template, even if only on that type, so that
// nlohmann's code is instantiated by a call and not by the include.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/io/results/enum_names.hpp>

namespace nonet::io {

/// A JSON value whose keys keep their order. Adding a key invalidates references into its object.
using Json = nlohmann::ordered_json;

/// Specialise it to store a struct. One list of members serves `encode` and `decode`:
///
///     template <>
///     struct Fields<Point> {
///         static void visit(auto& point, auto field) {
///             field("x", point.x);
///             field("y", point.y);
///         }
///     };
///
/// A missing key leaves its member's default, so members can be added in later releases.
template <class T>
struct Fields;

namespace detail {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept Sequence = requires(const T& items) {
    items.begin();
    items.size();
};

/// The double with the fewest digits that still converts back to the float: 0.1F gives 0.1.
NONET_LAZY double widen_shortest(float value) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    double widened = value;
    std::from_chars(digits.data(), end, widened);
    return static_cast<float>(widened) == value ? widened : value;
}

/// An object with distinct keys. Json's own braces would first make an array of each pair.
template <std::size_t Count>
Json make_record(std::pair<const char*, Json> (&&fields)[Count]) {
    Json object(Json::value_t::object);
    Json::object_t::Container& members = object.get_ref<Json::object_t&>();
    members.reserve(Count);
    for (auto& [key, value] : fields) members.emplace_back(key, std::move(value));
    return object;
}

template <std::same_as<Json> J>
void check_type(bool is_valid, std::string_view expected, const J& json) {
    if (!is_valid) nonet::detail::throw_error("", "expected {}, got {}", expected, json.type_name());
}

NONET_LAZY void check_size(std::size_t expected, std::size_t actual) {
    nonet::detail::check_argument(actual == expected, "", "expected {} elements, got {}", expected, actual);
}

/// Throws the error with the key or the file that encloses its location.
[[noreturn]] inline void throw_nested(std::string_view outer_location, ErrorFields error) {
    error.location.insert(0, std::string(outer_location) + (error.location.empty() ? "" : ": "));
    throw Error(std::move(error));
}

template <std::same_as<Json> J>
double decode_real(const J& json) {
    if (json.is_null()) return std::numeric_limits<double>::quiet_NaN();
    if (json.is_string()) {
        const auto& text = json.template get_ref<const std::string&>();
        if (text == "inf") return std::numeric_limits<double>::infinity();
        if (text == "-inf") return -std::numeric_limits<double>::infinity();
    }
    check_type(json.is_number(), "a number", json);
    return json.template get<double>();
}

}  // namespace detail

/// A value as JSON: a number, a string, an enum with `EnumNames`, a struct with `Fields`, a dense matrix (an
/// array of rows; a vector is flat), or an optional, `std::vector` or `std::array` of these.
///
/// NaN and an empty optional become null, and infinities "inf" and "-inf". A float or a double
/// round-trips exactly through `decode`; a long double is rounded to double.
template <class T>
Json encode(const T& value) {
    if constexpr (Real<T>) {
        if (std::isnan(value)) return nullptr;
        if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
        if constexpr (std::same_as<T, float>) return detail::widen_shortest(value);
        return static_cast<double>(value);
    } else if constexpr (std::integral<T> || std::same_as<T, Json>) {
        return value;
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
        return std::string(value);
    } else if constexpr (std::is_enum_v<T>) {
        return get_enum_name(value);
    } else if constexpr (detail::Optional<T>) {
        return value ? encode(*value) : Json();
    } else if constexpr (requires { value.eval().rows(); }) {
        const auto& matrix = value.eval();
        Json rows = Json::array();
        for (Index i = 0; i < (T::IsVectorAtCompileTime ? 1 : matrix.rows()); ++i) {
            Json row = Json::array();
            if constexpr (T::IsVectorAtCompileTime) {
                for (Index j = 0; j < matrix.size(); ++j) rows.push_back(encode(matrix(j)));
            } else {
                for (Index j = 0; j < matrix.cols(); ++j) row.push_back(encode(matrix(i, j)));
                rows.push_back(std::move(row));
            }
        }
        return rows;
    } else if constexpr (detail::Sequence<T>) {
        Json items = Json::array();
        for (const auto& item : value) items.push_back(encode<typename T::value_type>(item));
        return items;
    } else {
        Json object = Json::object();
        Fields<T>::visit(value, [&](const char* key, const auto& member) { object[key] = encode(member); });
        return object;
    }
}

template <class T>
T decode(const Json& json);

/// The value of a required key.
/// @throws Error  If the key is missing.
template <std::same_as<Json> J>
const J& get_member(const J& object, std::string_view key) {
    detail::check_type(object.is_object(), "an object", object);
    const auto iterator = object.find(key);
    nonet::detail::check_argument(iterator != object.end(), "", "the key \"{}\" is missing", key);
    return *iterator;
}

/// The elements of the array under a required key.
template <std::same_as<Json> J>
const typename J::array_t& get_elements(const J& object, std::string_view key) {
    const J& array = get_member(object, key);
    if (!array.is_array())
        nonet::detail::throw_error_at(key, "", "expected an array, got {}", array.type_name());
    return array.template get_ref<const typename J::array_t&>();
}

/// Decodes the value of a required key.
/// @throws Error  If it is missing or has another type; the location names the key.
template <class T>
T decode(const Json& object, std::string_view key) {
    const Json& json = get_member(object, key);
    try {
        return decode<T>(json);
    } catch (const Error& error) {
        detail::throw_nested(key, error);
    }
}

/// Sets a value from a key, or leaves it unchanged if the key is missing.
template <class T>
void decode_if_present(const Json& object, std::string_view key, T& value) {
    detail::check_type(object.is_object(), "an object", object);
    if (object.contains(key)) value = decode<T>(object, key);
}

/// The inverse of `encode`.
/// @throws Error  If the JSON has another type or shape.
template <class T>
T decode(const Json& json) {
    using nonet::detail::check_argument;
    if constexpr (Real<T>) {
        return static_cast<T>(detail::decode_real(json));
    } else if constexpr (std::same_as<T, Json>) {
        return json;
    } else if constexpr (std::same_as<T, bool>) {
        detail::check_type(json.is_boolean(), "true or false", json);
        return json.get<bool>();
    } else if constexpr (std::integral<T>) {
        detail::check_type(json.is_number_integer(), "an integer", json);
        check_argument(json.is_number_unsigned() ? std::in_range<T>(json.get<Json::number_unsigned_t>())
                                                 : std::in_range<T>(json.get<Json::number_integer_t>()),
                       "", "expected an integer in [{}, {}], got {}", +std::numeric_limits<T>::min(),
                       +std::numeric_limits<T>::max(), json.get<double>());
        return json.get<T>();
    } else if constexpr (std::same_as<T, std::string>) {
        detail::check_type(json.is_string(), "a string", json);
        return json.get<std::string>();
    } else if constexpr (std::is_enum_v<T>) {
        return parse_enum<T>(decode<std::string>(json));
    } else if constexpr (detail::Optional<T>) {
        return json.is_null() ? T() : T(decode<typename T::value_type>(json));
    } else if constexpr (requires { T::IsVectorAtCompileTime; }) {
        using Row = std::vector<typename T::Scalar>;
        T matrix;
        if constexpr (T::IsVectorAtCompileTime) {
            const auto values = decode<Row>(json);
            if (T::SizeAtCompileTime != Eigen::Dynamic)
                detail::check_size(T::SizeAtCompileTime, values.size());
            matrix = Eigen::Map<const T>(values.data(), std::ssize(values));
        } else {
            const auto rows = decode<std::vector<Row>>(json);
            for (const Row& row : rows)
                check_argument(row.size() == rows[0].size(), "", "expected {} elements in every row, got {}",
                               rows[0].size(), row.size());
            matrix.resize(std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0]));
            for (Index i = 0; i < matrix.rows(); ++i)
                for (Index j = 0; j < matrix.cols(); ++j) matrix(i, j) = rows[i][j];
        }
        return matrix;
    } else if constexpr (detail::Sequence<T>) {
        detail::check_type(json.is_array(), "an array", json);
        T items{};
        if constexpr (requires { items.resize(0); }) items.resize(json.size());
        detail::check_size(items.size(), json.size());
        for (std::size_t i = 0; i < json.size(); ++i) items[i] = decode<typename T::value_type>(json[i]);
        return items;
    } else {
        T value{};
        Fields<T>::visit(value, [&](const char* key, auto& field) { decode_if_present(json, key, field); });
        return value;
    }
}

/// Maps the names in a stored result back to their indices.
class NameIndex {
public:
    /// @throws Error  If a name occurs twice.
    explicit NameIndex(const std::vector<std::string>& names) : indices_(names.size()) {
        for (const std::string& name : names)
            nonet::detail::check_argument(indices_.emplace(name, std::ssize(indices_)).second, "",
                                          "the name '{}' occurs twice", name);
    }

    /// @throws Error  If the name is unknown.
    Index operator[](const std::string& name) const {
        const auto entry = indices_.find(name);
        nonet::detail::check_argument(entry != indices_.end(), "", "'{}' is not among the result's names",
                                      name);
        return entry->second;
    }

private:
    std::unordered_map<std::string, Index> indices_;
};

}  // namespace nonet::io
