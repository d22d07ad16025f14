// Pearson's correlation.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/to_dense.hpp>

namespace nonet {
namespace detail {

/// An expression for a column minus its mean, in double. A power of two scales the values to about 1 without
/// rounding, so that their squares neither overflow nor underflow. A constant column becomes exactly zero.
template <Real Scalar>
auto centre_scaled_column(const DenseView<Scalar>& column) {
    const auto values = column.col(0).array().template cast<Wide<Scalar>>();
    const Wide<Scalar> magnitude =
        std::max(values.abs().maxCoeff(), std::numeric_limits<Wide<Scalar>>::min());
    const Wide<Scalar> scale =
        std::isfinite(magnitude) ? std::ldexp(Wide<Scalar>{1}, -std::ilogb(magnitude)) : 1;
    const auto shifted = (values * scale - values[0] * scale).template cast<double>();
    return (shifted - shifted.mean()).matrix();
}

}  // namespace detail

/// Pearson's correlation of two columns of equal length, at any finite scale; 0 if either is constant.
///
/// @throws Error  If the shapes differ or are not n x 1.
template <Matrix X, Matrix Y>
double correlation(const X& x, const Y& y) {
    detail::check_argument(x.cols() == 1 && y.cols() == 1 && x.rows() == y.rows(), "x",
                           "and y must be columns of equal length, got {} x {} and {} x {}", x.rows(),
                           x.cols(), y.rows(), y.cols());
    if (x.rows() == 0) return 0;
    const auto& dense_x = detail::to_dense<ScalarOf<X>>(x);
    const auto& dense_y = detail::to_dense<ScalarOf<Y>>(y);
    const DenseView<ScalarOf<X>> x_view(dense_x);
    const DenseView<ScalarOf<Y>> y_view(dense_y);
    const auto centred_x = detail::centre_scaled_column<ScalarOf<X>>(x_view);
    const auto centred_y = detail::centre_scaled_column<ScalarOf<Y>>(y_view);
    const double norm_product = centred_x.norm() * centred_y.norm();
    return norm_product == 0 ? 0 : std::clamp(centred_x.dot(centred_y) / norm_product, -1.0, 1.0);
}

}  // namespace nonet
