#pragma once

#include <cmath>
#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Throws at the first entry that is NaN or infinite.
template <Matrix M>
void check_finite(const M& matrix, std::string_view argument) {
    if constexpr (DenseMatrix<M>)
        if ((matrix.array() * 0).sum() == 0) return;  // Unlike allFinite, this is vectorised.
    for_each_nonzero(matrix, [&](Index row, Index column, ScalarOf<M> value) {
        if (!std::isfinite(value))
            throw_error_at(format_entry(row, column), argument, "must be finite, got {}", value);
    });
}

}  // namespace nonet::detail
