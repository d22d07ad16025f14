#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <nonet/core/matrix.hpp>

namespace nonet::labnet::detail {

/// True if the bounds differ only by the rounding error of a type with this `epsilon`.
template <Real Scalar>
bool is_constant_range(Scalar minimum, Scalar maximum, double epsilon) {
    return maximum - minimum <= std::max(4 * epsilon, 1e-12) * std::max(-minimum, maximum);
}

/// The values of one gene that are not NaN. The statistics are 0 if there are none.
template <Real Scalar>
struct ObservedValues {
    Eigen::Array<Scalar, Eigen::Dynamic, 1> values = {};
    Scalar mean = 0;
    Scalar minimum = 0;
    Scalar maximum = 0;
    bool is_constant = true;  // Up to the rounding error of the input's type.
};

template <Real Scalar>
[[gnu::noinline]] ObservedValues<Wide<Scalar>> get_observed_values(const DenseView<Scalar>& expression,
                                                                   Index gene) {
    ObservedValues<Wide<Scalar>> observed;
    auto& values = observed.values;
    values.resize(expression.rows());
    Index count = 0;
    for (Index sample = 0; sample < expression.rows(); ++sample)
        if (const Scalar value = expression(sample, gene); !std::isnan(value)) values[count++] = value;
    if (count < values.size()) values.conservativeResize(count);
    if (count == 0) return observed;

    observed.mean = values.mean();
    observed.minimum = values.minCoeff();
    observed.maximum = values.maxCoeff();
    observed.is_constant =
        is_constant_range(observed.minimum, observed.maximum, std::numeric_limits<Scalar>::epsilon());
    return observed;
}

}  // namespace nonet::labnet::detail
