// The type of the options that are matrices, and range checks of integer arguments.
#pragma once

#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::generative {

/// A dense matrix of doubles to which any `Matrix` converts. It is the type of the options that are matrices.
struct DoubleMatrix : Dense<double> {
    /// 0 x 0.
    DoubleMatrix() = default;

    /// A converted copy.
    template <nonet::Matrix Source>
    DoubleMatrix(const Source& source) : Dense<double>(source.template cast<double>()) {}
};

namespace detail {

using nonet::detail::ceil_div;
using nonet::detail::check_argument;
using nonet::detail::copy_list;
using nonet::detail::pair_count;
using nonet::detail::throw_error;
using nonet::detail::throw_error_at;

/// Throws unless value >= minimum.
inline void check_at_least(Index value, Index minimum, std::string_view argument) {
    check_argument(value >= minimum, argument, "must be at least {}, got {}", minimum, value);
}

/// Throws unless minimum <= value <= maximum.
inline void check_in_range(Index value, Index minimum, Index maximum, std::string_view argument) {
    check_argument(value >= minimum && value <= maximum, argument, "must be in [{}, {}], got {}", minimum,
                   maximum, value);
}

}  // namespace detail
}  // namespace nonet::generative
