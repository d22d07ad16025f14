#pragma once

#include <concepts>

#include <nonet/core/matrix.hpp>

namespace nonet::io::detail {

/// If `is_blank` is true for all of exactly one strict triangle, copies the other triangle into it.
template <Real Scalar, std::predicate<Scalar> IsBlank>
void fill_blank_triangle(Dense<Scalar>& matrix, IsBlank is_blank) {
    bool lower = true;
    bool upper = true;
    for (Index j = 0; j < matrix.cols() && (lower || upper); ++j) {
        for (Index i = j + 1; i < matrix.rows(); ++i) {
            lower = lower && is_blank(matrix(i, j));
            upper = upper && is_blank(matrix(j, i));
        }
    }
    if (lower == upper) return;
    for (Index j = 0; j < matrix.cols(); ++j)
        for (Index i = j + 1; i < matrix.rows(); ++i)
            matrix(i, j) = matrix(j, i) = lower ? matrix(j, i) : matrix(i, j);
}

}  // namespace nonet::io::detail
