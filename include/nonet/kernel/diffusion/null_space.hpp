#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// P, the projection onto a Laplacian's null space: it averages a vector over each connected component.
template <Real Scalar>
class NullSpace {
public:
    /// Finds the components by breadth-first search.
    explicit NullSpace(const Eigen::Map<Dense<Scalar>>& laplacian) : components_(laplacian.rows()) {
        std::vector<Index> unvisited(laplacian.rows());
        std::ranges::iota(unvisited, 0);
        while (!unvisited.empty()) {
            std::vector<Index> members = {unvisited.back()};
            unvisited.pop_back();
            for (std::size_t i = 0; i < members.size(); ++i) {
                const Index node = members[i];
                components_[node] = static_cast<int>(component_sizes_.size());
                std::erase_if(unvisited, [&](Index other) {
                    if (laplacian(other, node) == 0) return false;
                    members.push_back(other);
                    return true;
                });
            }
            component_sizes_.push_back(std::ssize(members));
        }
    }

    /// column += factor x column `node` of P.
    void add_projector_column(std::span<Scalar> column, Index node, long double factor) const {
        const int component = components_[node];
        const auto entry = static_cast<Scalar>(factor / component_sizes_[component]);
        for (std::size_t row = 0; row < column.size(); ++row)
            column[row] += components_[row] == component ? entry : 0;
    }

    /// matrix += factor P.
    void add_projector(Dense<Scalar>& matrix, long double factor) const {
        for (Index node = 0; node < matrix.cols(); ++node)
            add_projector_column(std::span(matrix.col(node).data(), matrix.rows()), node, factor);
    }

    /// vector -= P vector.
    void subtract_projection(Vector<Scalar>& vector) const {
        std::vector<Wide<Scalar>> sums(component_sizes_.size());
        for (Index node = 0; node < vector.size(); ++node) sums[components_[node]] += vector[node];
        for (Index node = 0; node < vector.size(); ++node) {
            const int component = components_[node];
            vector[node] -=
                static_cast<Scalar>(sums[component] / static_cast<double>(component_sizes_[component]));
        }
    }

private:
    std::vector<int> components_;  ///< Each node's component.
    std::vector<Index> component_sizes_;
};

}  // namespace nonet::detail
