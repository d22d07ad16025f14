#pragma once

#include <cmath>
#include <optional>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/cross_products.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/solver/check_gram.hpp>

namespace nonet {

/// The sufficient statistics of least squares: |y - Xb|^2 = yy - 2 xy'b + b' xx b.
template <Real Scalar>
struct Gram {
    Dense<Scalar> xx = {};   ///< X'X, p x p.
    Vector<Scalar> xy = {};  ///< X'y, p.
    Scalar yy = 0;           ///< y'y.
};

/// The cross products of a regression, accumulated in at least double. Nothing is centred or scaled.
///
/// @param x       n x p, dense or sparse; samples in rows.
/// @param y       n x 1.
/// @throws Error  If the shapes disagree, an entry is not finite, or p x p does not fit in memory.
template <Matrix X, DenseMatrix Y>
Gram<Wide<ScalarOf<X>>> gram(const X& x, const Y& y) {
    using Sum = Wide<ScalarOf<X>>;
    detail::check_response_column<Sum>(y.template cast<Sum>(), x.rows(), "y", "x");
    const Index size = x.cols();
    detail::check_memory({}, std::pow(static_cast<double>(size), 2) * sizeof(Sum), "the Gram matrix");

    const Vector<Sum>& response = y.template cast<Sum>();
    Gram<Sum> result{.xy = Vector<Sum>::Zero(size), .yy = response.squaredNorm()};
    if constexpr (SparseMatrix<X>) {
        result.xx.setZero(size, size);
        using Rows = Eigen::SparseMatrix<Sum, Eigen::RowMajor, typename X::StorageIndex>;
        const Rows rows = x.template cast<Sum>();
        for (Index sample = 0; sample < rows.rows(); ++sample) {
            for (typename Rows::InnerIterator j(rows, sample); j; ++j) {
                result.xy[j.col()] += j.value() * response[sample];
                for (auto i = j; i; ++i) result.xx(i.col(), j.col()) += i.value() * j.value();
            }
        }
        result.xx.template triangularView<Eigen::StrictlyUpper>() = result.xx.transpose();
    } else {
        std::optional<DenseView<Sum>> panel;  // A copy only if the type or the storage order differs.
        result.xx =
            detail::compute_cross_products<Sum>(x.rows(), size, [&](detail::IndexRange rows) -> const auto& {
                panel.emplace(x.middleRows(rows.first, rows.size()).template cast<Sum>());
                for (Index j = 0; j < size; ++j)
                    result.xy[j] += panel->col(j).dot(response.segment(rows.first, rows.size()));
                return *panel;
            });
    }
    if (!result.xx.diagonal().allFinite()) detail::check_finite(x, "x");
    return result;
}

}  // namespace nonet
