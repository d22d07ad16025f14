// Validation of the weight matrix of an undirected network.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <format>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Entries (i, j) and (j, i) may differ by this fraction of the largest magnitude in the matrix.
inline constexpr double symmetry_tolerance = 1e-5;

/// A network's name in messages: the given one, or "networks[index]".
inline std::string format_network_argument(const std::vector<std::string>& names, Index index) {
    return index < std::ssize(names) ? names[index] : std::format("networks[{}]", index);
}

template <Matrix M>
void check_square(const M& matrix, std::string_view argument) {
    check_argument(matrix.rows() == matrix.cols(), argument, "must be square, got {} x {}", matrix.rows(),
                   matrix.cols());
}

template <Real Scalar>
[[noreturn, gnu::cold]] void throw_invalid_weight(Index row, Index column, Scalar weight,
                                                  std::string_view argument, std::string_view condition) {
    throw_error_at(std::format("edge between nodes {} and {}", row, column), argument,
                   "must have weights that are {}, got {:g}{}", condition, weight,
                   std::isfinite(weight) ? "; take absolute values, or keep the strongest edges" : "");
}

/// Throws unless the weight is finite and not negative.
template <Real Scalar>
void check_weight(Index row, Index column, Scalar weight, std::string_view argument) {
    if (!(weight >= 0 && weight <= std::numeric_limits<Scalar>::max()))
        throw_invalid_weight(row, column, weight, argument, "finite and not negative");
}

/// Calls visit(i, j, entry (i, j), entry (j, i)) for each pair i < j with a non-zero entry.
///
/// @param weights  n x n: a `DenseView` or a `Sparse` matrix.
template <Matrix Weights, std::invocable<Index, Index, ScalarOf<Weights>, ScalarOf<Weights>> Visit>
void for_each_weight_pair(const Weights& weights, Visit visit) {
    using Scalar = ScalarOf<Weights>;
    if constexpr (SparseMatrix<Weights>) {
        for_each_nonzero(weights, [&](Index row, Index column, Scalar weight) {
            const Scalar transposed = weights.coeff(column, row);
            if (row < column)
                visit(row, column, weight, transposed);
            else if (transposed == 0)
                visit(column, row, transposed, weight);
        });
    } else {
        for (Index j = 0; j < weights.cols(); ++j)
            for (Index i = 0; i < j; ++i)
                if (weights(i, j) != 0 || weights(j, i) != 0) visit(i, j, weights(i, j), weights(j, i));
    }
}

/// `for_each_weight_pair` that throws unless the off-diagonal entries are finite and symmetric within
/// `symmetry_tolerance`. Asymmetry is reported after the last pair.
template <Matrix Weights, std::invocable<Index, Index, ScalarOf<Weights>, ScalarOf<Weights>> Visit>
void for_each_checked_pair(const Weights& weights, std::string_view argument, Visit visit) {
    using Scalar = ScalarOf<Weights>;
    Scalar max_magnitude = 0;
    Scalar max_difference = 0;
    Index row = 0;
    Index column = 0;
    const auto check_pair = [&](Index i, Index j, Scalar upper, Scalar lower) {
        if (!std::isfinite(upper) || !std::isfinite(lower))
            throw_invalid_weight(i, j, std::isfinite(upper) ? lower : upper, argument, "finite");
        max_magnitude = std::max({max_magnitude, std::abs(upper), std::abs(lower)});
        if (std::abs(upper - lower) > max_difference) {
            max_difference = std::abs(upper - lower);
            row = i;
            column = j;
        }
    };
    for_each_weight_pair(weights, [&](Index i, Index j, Scalar upper, Scalar lower) {
        if (upper != lower || std::abs(upper) > max_magnitude) check_pair(i, j, upper, lower);
        visit(i, j, upper, lower);
    });
    if (max_difference > symmetry_tolerance * max_magnitude)
        throw_error_at(std::format("entries ({0}, {1}) and ({1}, {0})", row, column), argument,
                       "must be symmetric, got a difference of {:g}", max_difference);
}

/// Throws unless a square matrix is finite, non-negative and symmetric off the diagonal.
template <Real Scalar>
void check_dense_adjacency(const DenseView<Scalar>& adjacency, std::string_view argument) {
    for_each_checked_pair(adjacency, argument, [&](Index i, Index j, Scalar upper, Scalar lower) {
        check_weight(i, j, std::min(upper, lower), argument);
    });
}

}  // namespace nonet::detail
