#pragma once

#include <cstdint>

#include <nonet/core/matrix.hpp>

namespace nonet::test {

/// Calls visit(matrix) with the same square matrix in each kind of dense and sparse storage.
template <Real Scalar, class Visit>
void for_each_matrix_type(const Dense<Scalar>& dense, Visit visit) {
    const Index size = dense.rows();
    Dense<Scalar> padded = Dense<Scalar>::Zero(size + 1, size + 1);
    padded.bottomRightCorner(size, size) = dense;
    visit(dense);
    visit(padded.bottomRightCorner(size, size));
    visit(Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>(dense));

    using Sparse64 = Eigen::SparseMatrix<Scalar, Eigen::ColMajor, std::int64_t>;
    const Sparse64 sparse = dense.sparseView();
    visit(Sparse<Scalar>(sparse));
    visit(sparse);
    visit(Eigen::SparseMatrix<Scalar, Eigen::RowMajor, std::int64_t>(sparse));
    visit(Eigen::Map<const Sparse64>(size, size, sparse.nonZeros(), sparse.outerIndexPtr(),
                                     sparse.innerIndexPtr(), sparse.valuePtr()));
    const Sparse64 padded_sparse = padded.sparseView();
    visit(padded_sparse.bottomRightCorner(size, size));
}

}  // namespace nonet::test
