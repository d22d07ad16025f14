// Binary files for the tests of the readers.
#pragma once

#include <string>

#include "support/reference.hpp"

namespace nonet::test {

/// The bytes of a file in tests/reference/arrays.json.
inline std::string decode_array_bytes(const nlohmann::json& stored) {
    const std::string& digits = stored.get_ref<const std::string&>();
    std::string bytes;
    for (std::size_t index = 0; index < digits.size(); index += 2)
        bytes += static_cast<char>(std::stoi(digits.substr(index, 2), nullptr, 16));
    return bytes;
}

inline std::string make_npy_with_header(const std::string& header, const std::string& data = "12345678") {
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace nonet::test
