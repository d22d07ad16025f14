#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/check_weights.hpp>
#include <nonet/kernel/diffusion/view_symmetric.hpp>

namespace nonet::detail {

/// The statistics that determine a network's gammas and route.
struct NetworkSummary {
    Index node_count = 0;
    Index non_isolated_count = 0;
    Index nonzero_count = 0;  ///< Twice the number of edges.
    double mean_degree = 0;   ///< Weighted, over the nodes that are not isolated.
    double max_degree = 0;
    std::vector<double> degrees = {};  ///< Weighted, by node.
};

/// An adjacency matrix with its type erased, so that diffusion is compiled once per scalar type.
template <Real Scalar>
class Network {
public:
    /// @param adjacency  If it is dense, it must outlive this.
    /// @param argument   Its name in error messages.
    template <Matrix Adjacency>
    Network(const Adjacency& adjacency, std::string argument) : argument_(std::move(argument)) {
        check_square(adjacency, argument_);
        if constexpr (SparseMatrix<Adjacency>)
            sparse_ = std::make_shared<const Sparse<Scalar>>(sparse_adjacency(adjacency, argument_));
        else
            dense_ = view_symmetric(adjacency);
    }

    [[nodiscard]] Index node_count() const { return dense_ ? dense_->rows() : sparse_->rows(); }
    [[nodiscard]] const std::string& argument() const { return argument_; }

    /// Also checks a dense matrix. The constructor does not, so that this O(n^2) pass can run in a task.
    [[nodiscard]] NetworkSummary compute_summary() const {
        if (dense_) check_dense_adjacency(*dense_, argument_);
        const Index n = node_count();
        NetworkSummary result{.node_count = n};
        for (Index node = 0; node < n; ++node) {
            double degree = 0;
            const auto add_weights = [&](const Scalar* first, Index count) {
                const Eigen::Map<const Eigen::Array<Scalar, Eigen::Dynamic, 1>> weights(first, count);
                // abs() makes an expression, whose order of summation does not depend on the address.
                degree += weights.template cast<double>().abs().sum();
                result.nonzero_count += (weights != 0).count();
            };
            if (dense_) {
                const Scalar* const column = dense_->col(node).data();
                add_weights(column, node);
                add_weights(column + node + 1, n - node - 1);
            } else {
                const int* const offsets = sparse_->outerIndexPtr();
                add_weights(sparse_->valuePtr() + offsets[node], offsets[node + 1] - offsets[node]);
            }
            result.non_isolated_count += degree > 0 ? 1 : 0;
            result.degrees.push_back(degree);
            result.mean_degree += degree;
            result.max_degree = std::max(result.max_degree, degree);
        }
        constexpr double max_sum = std::numeric_limits<double>::max() / 4;
        check_argument(result.mean_degree <= max_sum, argument_,
                       "must have weights that sum to at most {:g}, got {:g}", max_sum, result.mean_degree);
        result.mean_degree /= static_cast<double>(std::max<Index>(result.non_isolated_count, 1));
        return result;
    }

    /// The checked and compressed adjacency matrix.
    [[nodiscard]] std::shared_ptr<const Sparse<Scalar>> to_sparse() const {
        return sparse_ ? sparse_
                       : std::make_shared<const Sparse<Scalar>>(sparse_adjacency(*dense_, argument_));
    }

    /// Writes the n entries of a column of A / unit. The diagonal entry becomes 0, as do those so small that
    /// their products would be subnormal.
    template <Real Work>
    void write_column(Index node, Wide<Scalar> unit, Work* entries) const {
        const Index n = node_count();
        // The inverse of a subnormal unit overflows, but that of its square root does not.
        const Wide<Scalar> factor = 1 / std::sqrt(unit);
        const Work threshold = std::sqrt(std::numeric_limits<Work>::min());
        const auto rescale = [&](Scalar weight) {
            const auto entry = static_cast<Work>(weight * factor * factor);
            return entry < threshold ? 0 : entry;
        };
        if (dense_) {
            std::transform(dense_->col(node).data(), dense_->col(node).data() + n, entries, rescale);
        } else {
            std::fill_n(entries, n, 0);
            for (typename Sparse<Scalar>::InnerIterator edge(*sparse_, node); edge; ++edge)
                entries[edge.row()] = rescale(edge.value());
        }
        entries[node] = 0;
    }

    /// Writes L / unit, exactly symmetric, with node order[i] in row and column i.
    template <Real Work>
    void write_laplacian(std::span<const Index> order, Wide<Scalar> unit,
                         Eigen::Map<Dense<Work>> laplacian) const {
        const Index n = node_count();
        Vector<Scalar> column(n);
        Vector<Work> scaled(n);
        for (Index j = 0; j < n; ++j) {
            if (dense_)
                column = dense_->col(order[j]);
            else
                column = sparse_->col(order[j]);
            column[order[j]] = 0;
            scaled = (column.template cast<Wide<Scalar>>() / -unit).template cast<Work>();
            for (Index i = 0; i < n; ++i) laplacian(i, j) = scaled[order[i]];
        }
        if (dense_)  // Its triangles may differ by rounding.
            for (Index j = 0; j < n; ++j)
                for (Index i = 0; i < j; ++i)
                    if (laplacian(i, j) != laplacian(j, i))
                        laplacian(i, j) = laplacian(j, i) = (laplacian(i, j) + laplacian(j, i)) / 2;
        for (Index j = 0; j < n; ++j)
            laplacian(j, j) =
                static_cast<Work>(laplacian.col(j).template cast<Wide<Work>>().cwiseAbs().sum());
    }

    /// If false, `Centring::degree_corrected` removes only the column means of its kernel.
    bool is_degree_corrected = true;

private:
    std::string argument_;
    // Exactly one is set.
    std::shared_ptr<const DenseView<Scalar>> dense_;
    std::shared_ptr<const Sparse<Scalar>> sparse_;
};

}  // namespace nonet::detail
