#pragma once

#include <concepts>
#include <type_traits>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <nonet/core/index.hpp>

namespace nonet {

/// float, double or long double. Convert an integer matrix with `.cast<double>()`.
template <class T>
concept Real = std::floating_point<T>;

/// The type of a matrix's entries.
template <class M>
using ScalarOf = typename std::remove_cvref_t<M>::Scalar;

namespace detail {

// Declared only: a call compiles when its argument derives from that Eigen base.
template <class Derived>
void accept_dense(const Eigen::MatrixBase<Derived>&);
template <class Derived>
void accept_sparse(const Eigen::SparseMatrixBase<Derived>&);

}  // namespace detail

/// A dense Eigen matrix, map, block or expression of real numbers, in either storage order.
template <class M>
concept DenseMatrix = Real<ScalarOf<M>> && requires(const M& matrix) { detail::accept_dense(matrix); };

/// A sparse Eigen matrix, map, block or expression of real numbers, in either storage order.
template <class M>
concept SparseMatrix = Real<ScalarOf<M>> && requires(const M& matrix) { detail::accept_sparse(matrix); };

/// Any Eigen matrix of real numbers.
template <class M>
concept Matrix = DenseMatrix<M> || SparseMatrix<M>;

/// A dense column-major matrix.
template <class Scalar>
using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

/// A column vector.
template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

/// A sparse column-major matrix.
template <class Scalar>
using Sparse = Eigen::SparseMatrix<Scalar>;

/// A read-only view. It binds to column-major storage without a copy and evaluates anything else.
template <class Scalar>
using DenseView = Eigen::Ref<const Dense<Scalar>>;

/// The accumulator for a scalar type: at least double.
template <Real Scalar>
using Wide = std::common_type_t<Scalar, double>;

namespace detail {

/// The name of a scalar type, as results store it.
template <Real Scalar>
inline constexpr const char* precision_name = std::same_as<Scalar, float>    ? "float"
                                              : std::same_as<Scalar, double> ? "double"
                                                                             : "long double";

/// Calls visit(row, column, value) for each non-zero entry, NaN included, in storage order.
template <Matrix M, std::invocable<Index, Index, ScalarOf<M>> Visit>
void for_each_nonzero(const M& matrix, Visit visit) {
    if constexpr (SparseMatrix<M>) {
        using Stored = Eigen::SparseMatrix<ScalarOf<M>, M::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor,
                                           typename M::StorageIndex>;
        const Eigen::Ref<const Stored> stored(matrix);
        for (Index outer = 0; outer < stored.outerSize(); ++outer)
            for (typename Eigen::Ref<const Stored>::InnerIterator entry(stored, outer); entry; ++entry)
                if (entry.value() != 0) visit(entry.row(), entry.col(), entry.value());
    } else {
        constexpr bool by_rows = M::IsRowMajor;
        using Stored = Eigen::Matrix<ScalarOf<M>, Eigen::Dynamic, Eigen::Dynamic,
                                     by_rows ? Eigen::RowMajor : Eigen::ColMajor>;
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it copies at most a view.
        const Eigen::Ref<const Stored, 0, Eigen::OuterStride<>> stored(matrix);
        for (Index outer = 0; outer < stored.outerSize(); ++outer) {
            for (Index inner = 0; inner < stored.innerSize(); ++inner) {
                const Index row = by_rows ? outer : inner;
                const Index column = by_rows ? inner : outer;
                if (stored(row, column) != 0) visit(row, column, stored(row, column));
            }
        }
    }
}

}  // namespace detail
}  // namespace nonet
