#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet::gospel::detail {

/// The regression of a network's weights on the distance between its nodes, as a step function. Each step
/// has at least 32 ordered pairs, and at least 15% as many as the steps before it.
template <Real Scalar>
class DistanceProfile {
public:
    /// @param network  n x n.
    /// @param points   f x n, with distances of at most about 2^16.
    /// @param stride   Only every `stride`-th column of `network` is used.
    DistanceProfile(const Dense<Scalar>& network, const Dense<double>& points, Index stride = 1)
        : means_(bin_count) {
        std::vector<double> counts(bin_count);
        for (Index v = 0; v < network.cols(); v += stride) {
            for (Index u = 0; u < network.rows(); ++u) {
                if (u == v) continue;
                const Index bin = find_bin(points, u, v);
                ++counts[bin];
                means_[bin] += static_cast<double>(network(u, v));
            }
        }
        double previous_count = 0;
        for (Index first = 0, last = 0; first < bin_count; first = last) {
            double count = 0;
            double sum = 0;
            for (; last < bin_count && count < std::max(32.0, 0.15 * previous_count); ++last) {
                count += counts[last];
                sum += means_[last];
            }
            const double mean = sum / std::max(count, 1.0);
            std::fill(means_.begin() + first, means_.begin() + last, mean);
            fitted_squares_ += sum * mean;
            previous_count += count;
        }
    }

    /// The sum of the squares of the fitted weights: the higher, the better the fit.
    [[nodiscard]] double fitted_squares() const { return fitted_squares_; }

    /// The fitted weight of a pair of nodes.
    [[nodiscard]] double predict_weight(const Dense<double>& points, Index u, Index v) const {
        return means_[find_bin(points, u, v)];
    }

private:
    static constexpr int mantissa_bit_count = 5;
    static constexpr Index bin_count = 96 << mantissa_bit_count;

    /// Logarithmic bins of the squared distance, from 2^-64 to 2^32: the leading bits of its representation.
    static Index find_bin(const Dense<double>& points, Index u, Index v) {
        double square = 0;
        for (Index feature = 0; feature < points.rows(); ++feature) {
            const double difference = points(feature, u) - points(feature, v);
            square += difference * difference;
        }
        const Index bin = (std::bit_cast<std::int64_t>(square) - std::bit_cast<std::int64_t>(0x1p-64)) >>
                          (52 - mantissa_bit_count);
        return std::clamp<Index>(bin, 0, bin_count - 1);
    }

    std::vector<double> means_;  ///< By bin.
    double fitted_squares_ = 0;
};

}  // namespace nonet::gospel::detail
