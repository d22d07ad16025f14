// Linear discriminant analysis.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include <Eigen/Cholesky>

#include <nonet/core/cross_products.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/stats/classify/group_labels.hpp>
#include <nonet/stats/classify/labelled_table.hpp>

namespace nonet {
namespace detail {

/// Assigns each standardised test row x to the group k that maximises (x - mean_k / 2)' S^-1 mean_k, where
/// S is the pooled within-group covariance plus ridge I.
template <Real Scalar>
std::vector<Index> classify_by_discriminant(const Dense<Scalar>& train, std::span<const Index> groups,
                                            const Dense<Scalar>& test, double ridge) {
    check_training_set(train, groups);
    check_test_set(test, train.cols());
    check_argument(ridge > 0 && std::isfinite(ridge), "ridge", "must be positive and finite, got {}", ridge);
    const std::vector<Index> sizes = count_group_sizes(groups);

    Dense<Scalar> residuals(train.rows(), train.cols());
    Dense<Scalar> means(train.cols(), std::ssize(sizes));
    Vector<Scalar> centres(train.cols());
    Vector<Scalar> scales(train.cols());
    for (Index feature = 0; feature < train.cols(); ++feature) {
        const Scalar centre = centres[feature] = train.col(feature).mean();
        const Scalar deviation = std::sqrt((train.col(feature).array() - centre).square().mean());
        scales[feature] = deviation > tie_tolerance * std::abs(centre) ? 1 / deviation : 0;
        auto column = residuals.col(feature);
        column = (train.col(feature).array() - centre) * scales[feature];
        for (Index group = 0; group < means.cols(); ++group) means(feature, group) = 0;
        for (Index row = 0; row < train.rows(); ++row) means(feature, groups[row]) += column[row];
        for (Index group = 0; group < means.cols(); ++group)
            means(feature, group) /= static_cast<Scalar>(std::max<Index>(sizes[group], 1));
        for (Index row = 0; row < train.rows(); ++row) column[row] -= means(feature, groups[row]);
    }

    Dense<Scalar> covariance = compute_cross_products(residuals);
    covariance /= static_cast<Scalar>(std::max<Index>(train.rows() - count_nonempty_groups(sizes), 1));
    covariance.diagonal().array() += ridge;
    const Dense<Scalar> directions = Eigen::LLT<Eigen::Ref<Dense<Scalar>>>(covariance).solve(means);

    std::vector<Index> predicted(test.rows());
    std::vector<Scalar> max_scores(test.rows(), -std::numeric_limits<Scalar>::infinity());
    Vector<Scalar> scores(test.rows());
    for (Index group = 0; group < means.cols(); ++group) {
        if (sizes[group] == 0) continue;
        scores.setConstant(-directions.col(group).dot(means.col(group)) / 2);
        for (Index feature = 0; feature < test.cols(); ++feature)
            scores.array() += (test.col(feature).array() - centres[feature]) *
                              (scales[feature] * directions(feature, group));
        for (Index row = 0; row < test.rows(); ++row) {
            if (scores[row] <= max_scores[row] + tie_tolerance) continue;
            max_scores[row] = scores[row];
            predicted[row] = group;
        }
    }
    return predicted;
}

NONET_PRECOMPILE(std::vector<Index> classify_by_discriminant<double>(const Dense<double>&,
                                                                     std::span<const Index>,
                                                                     const Dense<double>&, double))

}  // namespace detail

/// Linear discriminant analysis with equal priors, as a `Classifier`. Features are standardised on the
/// training set, and constant ones are ignored. It computes in at least double precision.
struct LinearClassifier {
    double ridge = 0.01;  ///< Added to the diagonal of the pooled covariance; positive.

    /// The group of each row of `test`.
    template <Matrix Train, GroupLabels Groups, Matrix Test>
    std::vector<Index> operator()(const Train& train, Groups&& groups, const Test& test) const {
        using Scalar = Wide<std::common_type_t<ScalarOf<Train>, ScalarOf<Test>>>;
        return detail::classify_by_discriminant<Scalar>(detail::to_dense<Scalar>(train),
                                                        detail::copy_list<Index>(groups),
                                                        detail::to_dense<Scalar>(test), ridge);
    }
};

}  // namespace nonet
