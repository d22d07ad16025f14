#pragma once

#include <cmath>

#include <nonet/core/matrix.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/labnet/preprocess/observed_values.hpp>

namespace nonet::labnet {

/// Expression in a narrower type. A gene whose mean exceeds 1,000 times its range is centred first, so that
/// the offset costs no precision. Centring any other gene would merge its smallest values.
///
/// A constant gene becomes 0. A gene with an infinite value is not centred, so that `infer` can report it.
template <Real Narrow, Matrix Expression>
Dense<Narrow> centred_cast(const Expression& expression) {
    using Scalar = ScalarOf<Expression>;
    const auto& dense = nonet::detail::to_dense<Scalar>(expression);
    const DenseView<Scalar> values(dense);
    Dense<Narrow> narrow(values.rows(), values.cols());
    for (Index gene = 0; gene < values.cols(); ++gene) {
        const auto observed = detail::get_observed_values(values, gene);
        const bool is_finite = std::isfinite(observed.mean);
        const auto offset =
            is_finite && std::abs(observed.mean) > 1000 * (observed.maximum - observed.minimum)
                ? observed.mean
                : 0;
        const int factor = is_finite && observed.is_constant ? 0 : 1;
        for (Index sample = 0; sample < values.rows(); ++sample)
            narrow(sample, gene) = static_cast<Narrow>((values(sample, gene) - offset) * factor);
    }
    return narrow;
}

}  // namespace nonet::labnet
