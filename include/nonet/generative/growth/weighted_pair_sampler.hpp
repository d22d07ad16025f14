#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include <nonet/core/random.hpp>
#include <nonet/generative/space.hpp>

namespace nonet::generative::detail {

/// Draws pairs of nodes by weight. An update takes O(1) and a draw O(nodes), through running row sums.
template <Real Weight>
class WeightedPairSampler {
public:
    explicit WeightedPairSampler(Index node_count)
        : weights_(pair_count(node_count)), row_sums_(node_count) {}

    /// By `pair_index`. Call `recompute_sums` after writing to them.
    Eigen::ArrayX<Weight>& weights() { return weights_; }

    void recompute_sums() {
        for (Index row = 0; row < row_sums_.size(); ++row) row_sums_[row] = sum_row(row);
        max_total_ = 0;
    }

    /// @param pair  The `pair_index` of a and b.
    void set_weight(Index a, Index b, Index pair, Weight weight) {
        row_sums_[std::max(a, b)] += static_cast<double>(weight) - std::exchange(weights_[pair], weight);
    }

    /// The sum of all weights. The rounding error of the running sums is relative to the maximum total so
    /// far, so they are recomputed when the total is far below it.
    double compute_total() {
        double total = row_sums_.sum();
        if (total < 0x1p-12 * max_total_) {
            recompute_sums();
            total = row_sums_.sum();
        }
        max_total_ = std::max(max_total_, total);
        return total;
    }

    /// A pair, smaller node first, with probability weight / total, for a positive total.
    std::pair<Index, Index> draw_pair(double total, RandomStream& random) const {
        for (;;) {
            double target = random.uniform() * total;
            const Index row = find_entry(row_sums_.data(), row_sums_.size(), target);
            if (row == row_sums_.size()) continue;
            const Index column = find_entry(weights_.data() + pair_count(row), row, target);
            if (column < row) return {column, row};
        }
    }

private:
    [[nodiscard]] double sum_row(Index row) const {
        constexpr Index lane_count = 4;
        const Weight* const weights = weights_.data() + pair_count(row);
        std::array<double, lane_count> sums{};
        for (Index first = 0; first + lane_count <= row; first += lane_count)
            for (Index lane = 0; lane < lane_count; ++lane) sums[lane] += weights[first + lane];
        for (Index column = row - row % lane_count; column < row; ++column) sums[0] += weights[column];
        return sums[0] + sums[1] + sums[2] + sums[3];
    }

    /// The first index whose cumulative sum exceeds the target, or `size` after a rounding error. The sum
    /// of the earlier values is subtracted from the target.
    template <Real Value>
    static Index find_entry(const Value* values, Index size, double& target) {
        constexpr Index stride = 16;
        Index index = 0;
        for (; index + stride <= size; index += stride) {
            const double sum = Eigen::Map<const Eigen::Array<Value, stride, 1>>(values + index).sum();
            if (target < sum) break;
            target -= sum;
        }
        for (; index < size && target >= values[index]; ++index) target -= values[index];
        return index;
    }

    Eigen::ArrayX<Weight> weights_;
    Eigen::ArrayX<Wide<Weight>> row_sums_;
    double max_total_ = 0;
};

}  // namespace nonet::generative::detail
