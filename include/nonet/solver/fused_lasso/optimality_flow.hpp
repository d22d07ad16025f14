#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/fused_lasso/problem.hpp>
#include <nonet/solver/soft_threshold.hpp>

namespace nonet::detail {

/// The optimality conditions of a fused lasso as a maximum-flow problem.
///
/// A node's supply is minus the gradient of the terms that are differentiable at b. The subgradient of a tied
/// pair is a flow of at most its weight, and a coefficient at zero is a sink for at most its L1 weight. b is
/// optimal if a flow cancels all supplies. Otherwise the minimum cut is the set of coefficients whose joint
/// increase, or decrease, lowers the objective fastest.
template <Real Scalar>
class OptimalityFlow {
public:
    explicit OptimalityFlow(const FusedProblem<Scalar>& problem)
        : problem_(problem),
          pairs_(problem.pairs),
          node_count_(static_cast<int>(problem.correlations.size())),
          capacities_(pairs_.heads.size()),
          flows_(pairs_.heads.size()),
          distances_(node_count_),
          sink_capacities_(node_count_),
          excesses_(node_count_) {
        queue_.reserve(node_count_);
    }

    /// Each coefficient's descent direction: -1, 0 or +1. A supply below tolerance x norm is ignored.
    std::vector<int> find_descent_directions(const Vector<Scalar>& b, Scalar tolerance) {
        initialise_network(b);
        std::vector<int> directions(node_count_);
        Vector<Scalar> thresholds(node_count_);
        for (const int direction : {1, -1}) {
            // A split of a non-zero group needs only the increase of one part. So once there is a descent
            // direction, decreases are searched only at zero.
            const bool zeros_only = std::ranges::count(directions, 0) < node_count_;
            const auto sign = static_cast<Scalar>(direction);
            for (int j = 0; j < node_count_; ++j) {
                thresholds[j] = zeros_only && b[j] != 0 ? -supplies_[j]
                                                        : sink_capacities_[j] + tolerance * problem_.norms[j];
                excesses_[j] = sign * supplies_[j] - thresholds[j];
            }
            compute_max_flow();
            mark_source_side(directions, direction);
            for (int j = 0; j < node_count_; ++j) supplies_[j] = sign * (excesses_[j] + thresholds[j]);
            if (direction == 1)
                for (Scalar& flow : flows_) flow = -flow;
        }
        return directions;
    }

    /// The supplies that the last search could not cancel: minus a subgradient.
    [[nodiscard]] Vector<Scalar> get_violations() const {
        Vector<Scalar> violations(node_count_);
        for (int j = 0; j < node_count_; ++j)
            violations[j] = soft_threshold(supplies_[j], sink_capacities_[j]);
        return violations;
    }

private:
    /// Sets the supplies and the capacities at b, and zero flows.
    void initialise_network(const Vector<Scalar>& b) {
        using ArcValues = Eigen::Array<Scalar, Eigen::Dynamic, 1>;
        const auto sign = [](Scalar value) {
            return (value > 0 ? Scalar{1} : Scalar{0}) - (value < 0 ? Scalar{1} : Scalar{0});
        };
        supplies_ = problem_.compute_residual(b);
        std::ranges::fill(flows_, Scalar{0});
        for (int j = 0; j < node_count_; ++j) {
            const Scalar coefficient = b[j];
            supplies_[j] -= problem_.l1_weights[j] * sign(coefficient);
            sink_capacities_[j] = coefficient == 0 ? problem_.l1_weights[j] : 0;
            const int first = pairs_.offsets[j];
            const int count = pairs_.offsets[j + 1] - first;
            // The capacities first hold sign(b_k - b_j). The gather has its own loop, so that the next is
            // vectorised.
            Scalar* const signs = capacities_.data() + first;
            for (int i = 0; i < count; ++i) signs[i] = b[pairs_.heads[first + i]] - coefficient;
            for (int i = 0; i < count; ++i) signs[i] = sign(signs[i]);
            Eigen::Map<ArcValues> arcs(signs, count);
            const Eigen::Map<const ArcValues> weights(pairs_.weights.data() + first, count);
            supplies_[j] += problem_.fusion_penalty * (arcs * weights).sum();
            arcs = problem_.fusion_penalty * weights * (1 - arcs.abs());
        }
    }

    /// Pushes at most `max_amount`. A saturated arc's flow is set to exactly its capacity, despite rounding.
    void push_flow(int tail, int arc, Scalar max_amount) {
        const Scalar residual_capacity = capacities_[arc] - flows_[arc];
        const Scalar amount = std::min(max_amount, residual_capacity);
        flows_[arc] = amount == residual_capacity ? capacities_[arc] : flows_[arc] + amount;
        flows_[pairs_.reverse_arcs[arc]] = -flows_[arc];
        excesses_[tail] -= amount;
        excesses_[pairs_.heads[arc]] += amount;
    }

    [[nodiscard]] bool is_unsaturated(int arc) const { return flows_[arc] < capacities_[arc]; }

    /// A maximum flow from positive to negative excess: greedily along single arcs, then by push-relabel.
    void compute_max_flow() {
        if (flows_.empty()) return;
        for (int j = 0; j < node_count_; ++j) {
            for (int arc = pairs_.offsets[j]; arc < pairs_.offsets[j + 1] && excesses_[j] > 0; ++arc)
                if (const Scalar deficit = -excesses_[pairs_.heads[arc]]; deficit > 0 && is_unsaturated(arc))
                    push_flow(j, arc, std::min(excesses_[j], deficit));
        }
        while ((excesses_.array() > 0).any()) {
            relabel_globally();
            queue_.clear();
            for (int j = 0; j < node_count_; ++j)
                if (excesses_[j] > 0 && distances_[j] < node_count_) queue_.push_back(j);
            if (queue_.empty()) return;
            Index budget =
                std::ssize(flows_) / 2 + node_count_;  // Arc scans until the next global relabelling.
            for (std::size_t i = 0; i < queue_.size() && budget > 0; ++i) budget -= discharge_node(queue_[i]);
        }
    }

    /// Sets each node's distance to a deficit in the residual graph; `node_count_` if none is reachable.
    void relabel_globally() {
        queue_.clear();
        for (int j = 0; j < node_count_; ++j) {
            distances_[j] = excesses_[j] < 0 ? 0 : node_count_;
            if (excesses_[j] < 0) queue_.push_back(j);
        }
        for (std::size_t i = 0; i < queue_.size() && std::ssize(queue_) < node_count_; ++i) {
            const int j = queue_[i];
            for (int arc = pairs_.offsets[j]; arc < pairs_.offsets[j + 1]; ++arc) {
                const int k = pairs_.heads[arc];
                if (distances_[k] < node_count_ || -flows_[arc] >= capacities_[arc]) continue;
                distances_[k] = distances_[j] + 1;
                queue_.push_back(k);
            }
        }
    }

    /// Pushes a node's excess along admissible arcs, and relabels it if some remains. Returns 1 + arcs
    /// scanned.
    int discharge_node(int j) {
        int min_distance = node_count_;
        int arc = pairs_.offsets[j];
        for (; arc < pairs_.offsets[j + 1] && excesses_[j] > 0; ++arc) {
            if (!is_unsaturated(arc)) continue;
            const int k = pairs_.heads[arc];
            if (distances_[k] >= distances_[j]) {
                min_distance = std::min(min_distance, distances_[k]);
                continue;
            }
            const bool was_inactive = excesses_[k] <= 0;
            push_flow(j, arc, excesses_[j]);
            if (was_inactive && excesses_[k] > 0) queue_.push_back(k);
        }
        if (excesses_[j] > 0) {
            distances_[j] = std::min(min_distance + 1, node_count_);
            if (distances_[j] < node_count_) queue_.push_back(j);
        }
        return 1 + arc - pairs_.offsets[j];
    }

    /// Assigns `direction` to the source side of the minimum cut: all nodes reachable from a remaining
    /// excess.
    void mark_source_side(std::vector<int>& directions, int direction) {
        queue_.clear();
        const auto mark_node = [&](int node) {
            directions[node] = direction;
            queue_.push_back(node);
        };
        for (int j = 0; j < node_count_; ++j)
            if (excesses_[j] > 0) mark_node(j);
        for (std::size_t i = 0; i < queue_.size(); ++i)  // NOLINT(modernize-loop-convert): the queue grows.
            for (int arc = pairs_.offsets[queue_[i]]; arc < pairs_.offsets[queue_[i] + 1]; ++arc)
                if (is_unsaturated(arc) && directions[pairs_.heads[arc]] != direction)
                    mark_node(pairs_.heads[arc]);
    }

    const FusedProblem<Scalar>& problem_;
    const PairGraph<Scalar>& pairs_;
    int node_count_;
    std::vector<Scalar> capacities_;  ///< Zero unless the pair is tied.
    std::vector<Scalar> flows_;
    std::vector<int> distances_;
    std::vector<int> queue_;
    Vector<Scalar> supplies_;
    Vector<Scalar> sink_capacities_;  ///< Zero unless the coefficient is zero.
    Vector<Scalar> excesses_;
};

}  // namespace nonet::detail
