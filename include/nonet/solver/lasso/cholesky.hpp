#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Jacobi>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// H = LL', with insertion and removal of a row and column of H in O(size^2).
template <Real Scalar>
class UpdatableCholesky {
public:
    void clear() { size_ = 0; }

    /// Grows the capacity geometrically to at least `row_count` and at most `max_capacity` rows.
    void reserve(Index row_count, Index max_capacity) {
        if (row_count <= lower_.rows()) return;
        const Index capacity = std::min(row_count * 3 / 2 + 16, max_capacity);
        lower_.conservativeResize(capacity, capacity);
    }

    /// Appends rows and columns to H.
    ///
    /// @param columns          The new columns of H - ridge I, down to the diagonal; overwritten.
    /// @param ridge            Added to their diagonal entries.
    /// @param min_pivot_ratio  A pivot is raised to this fraction of its diagonal entry, so H may be
    /// singular.
    void append(Eigen::Ref<Dense<Scalar>> columns, Scalar ridge, Scalar min_pivot_ratio) {
        const Index old_size = size_;
        substitute_forward(columns);
        for (Index column = 0; column < columns.cols(); ++column, ++size_) {
            auto row = columns.col(column).head(size_);
            for (Index i = old_size; i < size_; ++i)
                row[i] = (row[i] - columns.col(i - old_size).head(i).dot(row.head(i))) / lower_(i, i);
            const Scalar diagonal = columns(size_, column);
            lower_.row(size_).head(size_) = row.transpose();
            lower_(size_, size_) =
                std::sqrt(std::max(diagonal + ridge - row.squaredNorm(), min_pivot_ratio * diagonal));
        }
    }

    /// Removes a row and column of H. The later rows of L shift up, and Givens rotations zero the
    /// superdiagonal.
    void remove(Index row) {
        for (Index column = 0; column < size_; ++column) {
            Scalar* const entries = lower_.col(column).data();
            const Index first = std::max(row + 1, column);
            std::copy(entries + first, entries + size_, entries + first - 1);
        }
        --size_;
        for (Index column = row; column < size_; ++column) {
            Eigen::JacobiRotation<Scalar> rotation;
            rotation.makeGivens(lower_(column, column), lower_(column, column + 1));
            lower_.block(column, column, size_ - column, 2).applyOnTheRight(0, 1, rotation);
        }
    }

    /// Replaces b by the x with Hx = b.
    void solve(Eigen::Ref<Vector<Scalar>> b) const {
        substitute_forward(b);
        lower_.topLeftCorner(size_, size_)
            .transpose()
            .template triangularView<Eigen::Upper>()
            .solveInPlace(b);
    }

private:
    /// Replaces the first `size_` rows of each column b by the x with Lx = b, in one pass over L.
    void substitute_forward(Eigen::Ref<Dense<Scalar>> columns) const {
        constexpr Index block_size = 4;  // Columns of L that are applied together.
        for (Index first = 0; first < size_; first += block_size) {
            const Index last = std::min(first + block_size, size_);
            for (Index column = 0; column < columns.cols(); ++column) {
                Scalar* const b = columns.col(column).data();
                for (Index i = first; i < last; ++i) {
                    Scalar remainder = b[i];
                    for (Index j = first; j < i; ++j) remainder -= lower_(i, j) * b[j];
                    b[i] = remainder * (1 / lower_(i, i));
                }
                if (last == size_) continue;
                const auto get_term = [&](Index i) {
                    return b[first + i] * lower_.col(first + i).segment(last, size_ - last);
                };
                Eigen::Map<Vector<Scalar>>(b + last, size_ - last) -=
                    get_term(0) + get_term(1) + get_term(2) + get_term(3);
            }
        }
    }

    Dense<Scalar> lower_;  ///< L in the top left corner.
    Index size_ = 0;
};

}  // namespace nonet::detail
