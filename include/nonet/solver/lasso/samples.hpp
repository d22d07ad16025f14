#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Predictors given by their samples, for problems that do not amortise a Gram matrix.
///
/// A pass over all predictors is memory-bound, so it reads a copy in a narrower type. It only screens
/// predictors: the fit uses the exact values.
template <Real Scalar, Real Narrow = float>
struct PredictorSamples {
    /// An upper bound on the rounding error of an inner product of two rows of `normalised`.
    static constexpr Scalar max_cosine_error = 1e-5;

    std::function<Vector<Scalar>(Index)> get_column;  ///< Predictor -> its exact samples.
    Dense<Narrow> normalised;                         ///< Predictors x samples, each row of norm 1 or 0.
    Vector<Scalar> norms;                             ///< The norm of each predictor.

    PredictorSamples() = default;

    /// @param source  Predictor -> its samples, whose inner products are the Gram entries.
    PredictorSamples(Index predictor_count, Index sample_count, std::function<Vector<Scalar>(Index)> source)
        : get_column(std::move(source)), normalised(predictor_count, sample_count), norms(predictor_count) {
        Dense<Narrow> panel(sample_count, 32);  // Transposed as a block, which stays in the cache.
        for (Index first = 0; first < predictor_count; first += panel.cols()) {
            const Index count = std::min(panel.cols(), predictor_count - first);
            for (Index i = 0; i < count; ++i) {
                const Vector<Scalar> values = get_column(first + i);
                const Scalar norm = norms[first + i] = values.norm();
                panel.col(i) = (values * (norm > 0 ? 1 / norm : 0)).template cast<Narrow>();
            }
            normalised.middleRows(first, count) = panel.leftCols(count).transpose();
        }
    }
};

}  // namespace nonet::detail
