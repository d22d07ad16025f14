#pragma once

#include <cmath>
#include <string_view>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Throws unless `response` is one column with `row_count` finite entries.
///
/// @param argument, matrix_argument  The names of `response` and of the matrix whose rows it matches.
template <Real Scalar>
void check_response_column(const DenseView<Scalar>& response, Index row_count, std::string_view argument,
                           std::string_view matrix_argument) {
    check_argument(response.rows() == row_count && response.cols() == 1, argument,
                   "must be a column of {} values, one for each row of {}, got {} x {}", row_count,
                   matrix_argument, response.rows(), response.cols());
    check_finite(response, argument);
}

/// Throws unless the arguments can be G = X'X and c = X'y: finite, G symmetric, G_ij^2 <= G_ii G_jj, and
/// c_j = 0 where G_jj = 0. A full test of definiteness would cost O(p^3).
template <Real Scalar>
void check_gram(const DenseView<Scalar>& gram, const DenseView<Scalar>& correlations) {
    const Index size = gram.rows();
    check_argument(gram.cols() == size, "gram", "must be square, got {} x {}", size, gram.cols());
    check_response_column(correlations, size, "correlations", "gram");
    check_finite(gram, "gram");
    Vector<Scalar> norms(size);
    for (Index j = 0; j < size; ++j) {
        if (gram(j, j) < 0)
            throw_error_at(format_entry(j, j), "gram", "must have a non-negative diagonal, got {}",
                           gram(j, j));
        norms[j] = std::sqrt(gram(j, j));
    }

    constexpr auto tolerance = static_cast<Scalar>(1e-4);  // G may have been computed in float.
    for (Index j = 0; j < size; ++j) {
        for (Index i = j + 1; i < size; ++i) {
            const Scalar bound = norms[i] * norms[j];
            if (std::abs(gram(i, j) - gram(j, i)) > tolerance * bound)
                throw_error_at(format_entry(i, j), "gram", "must be symmetric, got {} here and {} at {}",
                               gram(i, j), gram(j, i), format_entry(j, i));
            if (std::abs(gram(i, j)) > (1 + tolerance) * bound)
                throw_error_at(format_entry(i, j), "gram",
                               "must be positive semi-definite, so at most {:g} in magnitude here, got {}",
                               bound, gram(i, j));
        }
        if (norms[j] == 0 && correlations(j, 0) != 0)
            throw_error_at(format_entry(j, 0), "correlations",
                           "must be 0 where the diagonal of gram is 0, got {}", correlations(j, 0));
    }
}

}  // namespace nonet::detail
