#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nonet {
namespace detail {

/// The length in bytes of the UTF-8 character that starts the text, or 0 if it is not valid in XML.
constexpr std::size_t get_character_length(std::string_view text) {
    const auto byte = [&](std::size_t offset) { return static_cast<unsigned char>(text[offset]); };
    if (byte(0) < 0x80) return 1;
    const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length) return 0;
    char32_t code = byte(0) & (0x7FU >> length);
    for (std::size_t offset = 1; offset < length; ++offset) {
        if ((byte(offset) & 0xC0) != 0x80) return 0;
        code = (code << 6) | (byte(offset) & 0x3FU);
    }
    const char32_t min_code = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;  // Below 0xA0: controls.
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < min_code || code > 0x10FFFF || surrogate || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

}  // namespace detail

/// Valid UTF-8 without control characters: each becomes its visible symbol, and a stray byte U+FFFD.
inline std::string escape_controls(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text[0]);
        const std::size_t length = detail::get_character_length(text);
        if (length == 0) {
            result += "\xEF\xBF\xBD";
        } else if (first < 0x20 || first == 0x7F) {
            result += "\xE2\x90";
            result += static_cast<char>(first == 0x7F ? 0xA1 : 0x80 + first);
        } else {
            result += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return result;
}

/// The number of characters in valid UTF-8.
constexpr std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for (const char byte : text) count += (static_cast<unsigned char>(byte) & 0xC0) != 0x80 ? 1 : 0;
    return count;
}

/// Text that stays text in XML and HTML, in an element or in a quoted attribute.
inline std::string escape_markup(std::string_view text) {
    std::string result;
    for (const char byte : escape_controls(text)) {
        switch (byte) {
            case '&':
                result += "&amp;";
                break;
            case '<':
                result += "&lt;";
                break;
            case '>':
                result += "&gt;";
                break;
            case '"':
                result += "&quot;";
                break;
            case '\'':
                result += "&#39;";
                break;
            default:
                result += byte;
        }
    }
    return result;
}

}  // namespace nonet
