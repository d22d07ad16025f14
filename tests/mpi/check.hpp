// Assertions for programs that mpirun starts. Each rank exits with a non-zero status if one fails there.
#pragma once

#include <format>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nonet::test {

inline void check_true(bool condition, std::string_view description) {
    if (!condition) throw std::logic_error(std::format("FAILED: {}", description));
}

/// Returns the exception that a call must throw, with `expected` in its message.
template <class Exception>
Exception check_throws(std::string_view expected, const std::function<void()>& call) {
    try {
        call();
    } catch (const Exception& error) {
        check_true(std::string_view(error.what()).contains(expected),
                   std::format("'{}' is in '{}'", expected, error.what()));
        return error;
    }
    throw std::logic_error(std::format("FAILED: throws '{}'", expected));
}

}  // namespace nonet::test
