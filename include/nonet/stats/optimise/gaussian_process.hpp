// Gaussian process regression, the surrogate model of Bayesian optimisation.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Cholesky>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Regression with mean zero and a Matern 5/2 kernel, whose variance is fitted by maximum likelihood.
template <Real Scalar>
class GaussianProcess {
public:
    /// The posterior at m points.
    struct Posterior {
        Vector<Scalar> means;
        Vector<Scalar> standard_deviations;
    };

    /// @param points         n x d.
    /// @param values         n.
    /// @param length_scales  d, positive.
    /// @param noise          Positive: the noise variance, as a fraction of the kernel's.
    GaussianProcess(Dense<Scalar> points, const Vector<Scalar>& values, Vector<Scalar> length_scales,
                    Scalar noise)
        : points_(std::move(points)),
          length_scales_(std::move(length_scales)),
          cholesky_(evaluate_kernel(points_)) {
        cholesky_.diagonal().array() += noise;
        const bool is_factorised = Eigen::LLT<Eigen::Ref<Dense<Scalar>>>(cholesky_).info() == Eigen::Success;
        whitened_ = cholesky_.template triangularView<Eigen::Lower>().solve(values);
        const auto count = static_cast<Scalar>(values.size());
        variance_ = std::max(whitened_.squaredNorm() / count, std::numeric_limits<Scalar>::epsilon());
        if (is_factorised)
            log_likelihood_ = -count / 2 * std::log(variance_) - cholesky_.diagonal().array().log().sum();
    }

    /// Up to a constant; -infinity if the factorisation failed.
    [[nodiscard]] Scalar log_likelihood() const { return log_likelihood_; }

    /// @param queries  m x d.
    [[nodiscard]] Posterior predict(const Dense<Scalar>& queries) const {
        Dense<Scalar> weights = evaluate_kernel(queries);  // Becomes K(queries, points) L'^-1.
        cholesky_.template triangularView<Eigen::Lower>()
            .transpose()
            .template solveInPlace<Eigen::OnTheRight>(weights);
        Vector<Scalar> means = Vector<Scalar>::Zero(queries.rows());
        Vector<Scalar> unexplained = Vector<Scalar>::Ones(queries.rows());
        for (Index j = 0; j < weights.cols(); ++j) {
            means += whitened_[j] * weights.col(j);
            unexplained -= weights.col(j).cwiseAbs2();
        }
        return {std::move(means), (variance_ * unexplained.cwiseMax(0)).cwiseSqrt()};
    }

private:
    /// m x n: (1 + r + r^2 / 3) exp(-r), where r = sqrt(5) x the scaled distance from a query to a point.
    [[nodiscard]] Dense<Scalar> evaluate_kernel(const Dense<Scalar>& queries) const {
        Dense<Scalar> r = Dense<Scalar>::Zero(queries.rows(), points_.rows());
        for (Index axis = 0; axis < points_.cols(); ++axis) {
            const Scalar weight = 5 / (length_scales_[axis] * length_scales_[axis]);
            for (Index j = 0; j < points_.rows(); ++j)
                r.col(j).array() += weight * (queries.col(axis).array() - points_(j, axis)).square();
        }
        r = r.cwiseSqrt();
        r.array() = (1 + r.array() * (1 + r.array() * (Scalar{1} / 3))) * (-r.array()).exp();
        return r;
    }

    Dense<Scalar> points_;
    Vector<Scalar> length_scales_;
    Dense<Scalar> cholesky_;   ///< L in the lower triangle, with L L' = K + noise I.
    Vector<Scalar> whitened_;  ///< L^-1 values.
    Scalar variance_ = 0;
    Scalar log_likelihood_ = -std::numeric_limits<Scalar>::infinity();
};

}  // namespace nonet::detail
