// Walktrap's distance between communities.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/resource_limits.hpp>

namespace nonet::detail {

/// The end points of random walks from each community. Entry k of a community's vector is the sum, over its
/// members a, of P^t_ak / sqrt(d_k). A vector is sparse until it covers a third of the nodes.
template <Real Scalar>
class WalkDistributions {
public:
    /// Every node starts as a community, with a self-loop of its mean edge weight.
    WalkDistributions(const Sparse<Scalar>& adjacency, Index step_count, const Execution& execution)
        : node_count_(adjacency.cols()),
          distributions_(node_count_),
          scattered_(Vector<Scalar>::Zero(node_count_)) {
        Vector<Scalar> loop_weights = Vector<Scalar>::Ones(node_count_);
        Vector<Scalar> degrees = loop_weights;
        for (Index node = 0; node < node_count_; ++node) {
            const auto edges = adjacency.col(node);
            if (edges.nonZeros() == 0) continue;
            loop_weights[node] = edges.sum() / static_cast<Scalar>(edges.nonZeros());
            degrees[node] = edges.sum() + loop_weights[node];
        }
        const Vector<Scalar> scales = degrees.cwiseSqrt().cwiseInverse();
        Frontier current(node_count_);
        Frontier next(node_count_);
        double bytes = 0;
        double checked_bytes = 0;
        for (Index first = 0; first < node_count_; first += lane_count) {
            const Index source_count = std::min(lane_count, node_count_ - first);
            for (Index lane = 0; lane < source_count; ++lane) current.visit_node(first + lane)[lane] = 1;
            for (Index step = 0; step < step_count; ++step) {
                for (const int node : current.nodes) {
                    const Lanes flow = current.probabilities[node] * (1 / degrees[node]);
                    next.visit_node(node) += loop_weights[node] * flow;
                    for (typename Sparse<Scalar>::InnerIterator edge(adjacency, node); edge; ++edge)
                        next.visit_node(edge.index()) += edge.value() * flow;
                }
                current.clear();
                std::swap(current, next);
            }
            bytes += store_lanes(current, scales, first, source_count);
            current.clear();
            if (bytes <= checked_bytes) continue;
            checked_bytes = 1.25 * bytes;
            check_memory(execution, checked_bytes, "a subset of Walktrap's walk distributions");
        }
    }

    /// Ward's cost of merging two communities: the increase in the sum of squared distances to their means.
    Scalar compute_merge_cost(Index a, Index b) {
        const Distribution& left = distributions_[a];
        const Distribution& right = distributions_[b];
        const Scalar ward_factor = left.size * right.size / (left.size + right.size);
        if (left.is_dense() && right.is_dense())
            return ward_factor *
                   (left.values * (1 / left.size) - right.values * (1 / right.size)).squaredNorm();
        const bool scatters_right = right.is_dense() || (!left.is_dense() && scattered_community_ == b);
        const Vector<Scalar>& dense = scatter_distribution(scatters_right ? b : a);
        const Distribution& sparse = scatters_right ? left : right;
        Scalar product = 0;
        for (Index i = 0; i < sparse.values.size(); ++i)
            product += sparse.values[i] * dense[sparse.indices[i]];
        return ward_factor *
               (left.squared_norm / (left.size * left.size) + right.squared_norm / (right.size * right.size) -
                2 * product / (left.size * right.size));
    }

    /// Adds community b to community a.
    void merge_communities(Index a, Index b) {
        clear_scattered();
        Distribution& sum = distributions_[a];
        if (sum.values.size() < distributions_[b].values.size()) std::swap(sum, distributions_[b]);
        const Distribution addend = std::exchange(distributions_[b], {});
        if (addend.is_dense()) {
            sum.values += addend.values;
        } else if (sum.is_dense()) {
            for (Index i = 0; i < addend.values.size(); ++i)
                sum.values[addend.indices[i]] += addend.values[i];
        } else {
            scatter_distribution(a);
            for (Index i = 0; i < addend.values.size(); ++i) {
                if (scattered_[addend.indices[i]] == 0) sum.indices.push_back(addend.indices[i]);
                scattered_[addend.indices[i]] += addend.values[i];
            }
            if (is_sparse(std::ssize(sum.indices))) {
                sum.values.resize(std::ssize(sum.indices));
                for (Index i = 0; i < sum.values.size(); ++i) sum.values[i] = scattered_[sum.indices[i]];
            } else {
                sum.values = scattered_;
                clear_scattered();
                sum.indices = {};
            }
        }
        sum.size += addend.size;
        sum.squared_norm = sum.values.squaredNorm();
    }

    /// The number of a community's members.
    [[nodiscard]] Scalar size(Index community) const { return distributions_[community].size; }

private:
    static constexpr Index lane_count = 16;  ///< Walks that advance together, as one SIMD operation.
    using Lanes = Eigen::Array<Scalar, lane_count, 1>;

    struct Distribution {
        std::vector<int> indices;  ///< The node of each value; empty if the values cover all nodes.
        Vector<Scalar> values;
        Scalar squared_norm = 0;
        Scalar size = 1;  ///< The number of members.

        [[nodiscard]] bool is_dense() const { return indices.empty(); }
    };

    /// A sparse accumulator for one step of `lane_count` walks.
    struct Frontier {
        std::vector<Lanes> probabilities;
        std::vector<int> is_visited;
        std::vector<int> nodes;  ///< Those visited.

        explicit Frontier(Index node_count)
            : probabilities(node_count, Lanes::Zero()), is_visited(node_count) {}

        Lanes& visit_node(Index node) {
            if (is_visited[node] == 0) {
                is_visited[node] = 1;
                nodes.push_back(static_cast<int>(node));
            }
            return probabilities[node];
        }

        void clear() {
            for (const int node : nodes) {
                probabilities[node].setZero();
                is_visited[node] = 0;
            }
            nodes.clear();
        }
    };

    [[nodiscard]] bool is_sparse(Index entry_count) const {
        return entry_count > 0 && 3 * entry_count < node_count_;
    }

    /// Stores lane i, scaled, as the vector of node first + i. Returns the bytes allocated.
    double store_lanes(Frontier& frontier, const Vector<Scalar>& scales, Index first, Index source_count) {
        Lanes entry_counts = Lanes::Zero();
        for (const int node : frontier.nodes) {
            frontier.probabilities[node] *= scales[node];
            entry_counts += (frontier.probabilities[node] > 0).template cast<Scalar>();
        }
        double bytes = 0;
        for (Index lane = 0; lane < source_count; ++lane) {
            Distribution& stored = distributions_[first + lane];
            if (const auto entry_count = static_cast<Index>(entry_counts[lane]); is_sparse(entry_count)) {
                stored.indices.resize(entry_count);
                stored.values.resize(entry_count);
                for (Index input = 0, output = 0; output < entry_count; ++input) {
                    stored.indices[output] = frontier.nodes[input];
                    stored.values[output] = frontier.probabilities[frontier.nodes[input]][lane];
                    output += stored.values[output] > 0 ? 1 : 0;
                }
            } else {
                stored.values.resize(node_count_);
                for (Index node = 0; node < node_count_; ++node)
                    stored.values[node] = frontier.probabilities[node][lane];
            }
            stored.squared_norm = stored.values.squaredNorm();
            bytes += static_cast<double>(stored.values.size() * sizeof(Scalar) +
                                         stored.indices.size() * sizeof(int));
        }
        return bytes;
    }

    /// A community's vector in dense form. The last sparse one is cached, as it is often requested again.
    const Vector<Scalar>& scatter_distribution(Index community) {
        const Distribution& distribution = distributions_[community];
        if (distribution.is_dense()) return distribution.values;
        if (scattered_community_ != community) {
            clear_scattered();
            for (Index i = 0; i < distribution.values.size(); ++i)
                scattered_[distribution.indices[i]] = distribution.values[i];
            scattered_community_ = community;
        }
        return scattered_;
    }

    void clear_scattered() {
        if (scattered_community_ < 0) return;
        for (const int node : distributions_[scattered_community_].indices) scattered_[node] = 0;
        scattered_community_ = -1;
    }

    Index node_count_;
    std::vector<Distribution> distributions_;
    Vector<Scalar> scattered_;  ///< The vector of `scattered_community_`, or zero if that is -1.
    Index scattered_community_ = -1;
};

}  // namespace nonet::detail
