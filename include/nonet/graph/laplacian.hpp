#pragma once

#include <nonet/core/matrix.hpp>
#include <nonet/graph/adjacency.hpp>

namespace nonet {

/// The weighted Laplacian L = D - A, with D the diagonal of weighted degrees.
///
/// @param adjacency  n x n, symmetric, non-negative; the diagonal is ignored.
/// @return           n x n, sparse if the input is.
/// @throws Error     If the matrix breaks these conditions.
template <Matrix Adjacency>
PlainMatrixOf<Adjacency> laplacian(const Adjacency& adjacency) {
    using Scalar = ScalarOf<Adjacency>;
    const Sparse<Scalar> weights = sparse_adjacency(adjacency);
    Sparse<Scalar> degrees(weights.rows(), weights.cols());
    degrees.reserve(weights.cols());
    for (Index node = 0; node < weights.cols(); ++node) {
        degrees.startVec(node);
        degrees.insertBack(node, node) =
            static_cast<Scalar>(weights.col(node).template cast<Wide<Scalar>>().sum());
    }
    degrees.finalize();
    return Sparse<Scalar>(degrees - weights);
}

}  // namespace nonet
