#pragma once

#include <concepts>
#include <ranges>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/edge.hpp>

namespace nonet {

/// The subgraph that some nodes induce.
///
/// @param adjacency  n x n.
/// @param nodes      k distinct node indices, in the order of the result's rows.
/// @return           k x k; sparse if the input is.
/// @throws Error     If a node is out of range or repeated.
template <Matrix Adjacency, std::ranges::input_range Nodes = std::vector<Index>>
    requires std::integral<std::ranges::range_value_t<Nodes>>
PlainMatrixOf<Adjacency> subnetwork(const Adjacency& adjacency, Nodes&& nodes) {
    using Scalar = ScalarOf<Adjacency>;
    detail::check_square(adjacency, "adjacency");
    std::vector<Index> old_indices;
    std::vector<int> new_indices(adjacency.rows(), -1);
    for (const Index node : nodes) {
        detail::check_argument(node >= 0 && node < adjacency.rows(), "nodes", "must be in [0, {}), got {}",
                               adjacency.rows(), node);
        detail::check_argument(new_indices[node] < 0, "nodes", "must be distinct, but {} is repeated", node);
        new_indices[node] = static_cast<int>(old_indices.size());
        old_indices.push_back(node);
    }
    if constexpr (SparseMatrix<Adjacency>) {
        std::vector<Eigen::Triplet<Scalar>> entries;
        detail::for_each_nonzero(adjacency, [&](Index row, Index column, Scalar weight) {
            if (new_indices[row] >= 0 && new_indices[column] >= 0)
                entries.emplace_back(new_indices[row], new_indices[column], weight);
        });
        return detail::assemble_sparse(std::ssize(old_indices), entries);
    } else {
        return adjacency(old_indices, old_indices);
    }
}

}  // namespace nonet
