#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/parallel_for.hpp>
#include <nonet/generative/arguments.hpp>
#include <nonet/generative/random_streams.hpp>
#include <nonet/stats/classify/cross_validation.hpp>
#include <nonet/stats/classify/group_labels.hpp>

namespace nonet::generative {

/// Options of `cubic_experiment`.
struct CubicOptions {
    std::vector<double> spreads = {0, 0.02, 0.04, 0.06, 0.08, 0.1};  ///< The shifts sigma.
    Index trials = 500;                                              ///< Sets of cubics of each kind.
    std::uint64_t seed = default_seed;                               ///< Of their coefficients.
    Execution execution = {};                                        ///< Threads and progress.
};

/// Leave-one-out errors of an unpruned tree.
struct CubicErrors {
    double original = 0;              ///< On the untransformed features.
    Dense<double> monotone = {};      ///< Trials x spreads.
    Dense<double> non_monotone = {};  ///< Trials x spreads.
};

namespace detail {

/// a x^3 + b x^2 + c x + d.
struct Cubic {
    double a, b, c, d;

    /// True if the slope has one sign on [0, 1], where its extrema are at an end or at its vertex.
    [[nodiscard]] bool is_monotone() const {
        const auto slope = [&](double x) { return (3 * a * x + 2 * b) * x + c; };
        const double vertex = a == 0 ? 0 : std::clamp(-b / (3 * a), 0.0, 1.0);
        const auto [min_slope, max_slope] = std::minmax({slope(0), slope(1), slope(vertex)});
        return min_slope >= 0 || max_slope <= 0;
    }
};

inline Cubic draw_cubic(bool is_monotone, RandomStream& random) {
    for (;;) {
        const Cubic cubic{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1),
                          random.uniform(-1, 1)};
        if (cubic.is_monotone() == is_monotone) return cubic;
    }
}

template <Real Scalar>
CubicErrors run_cubic_trials(Dense<Scalar> features, std::span<const Index> groups,
                             const CubicOptions& options) {
    nonet::detail::check_training_set(features, groups);
    check_at_least(options.trials, 1, "options.trials");
    const Folds folds = leave_one_out(features.rows());
    const auto compute_error = [&](const Dense<Scalar>& table) {
        return 1 - accuracy(groups, cross_predict(table, groups, folds));
    };
    const Index spread_count = std::ssize(options.spreads);
    CubicErrors errors{compute_error(features), Dense<Scalar>(options.trials, spread_count),
                       Dense<Scalar>(options.trials, spread_count)};
    for (auto column : features.colwise()) {
        column.array() -= column.minCoeff();
        if (column.maxCoeff() > 0) column /= column.maxCoeff();
    }
    // Even tasks draw monotone cubics.
    const auto run_trial = [&](Index task) {
        RandomStream random = make_stream(StreamId::cubics, options.seed).fork(task);
        Dense<Scalar> transformed = features;
        for (auto column : transformed.colwise()) {
            const auto [a, b, c, d] = draw_cubic(task % 2 == 0, random);
            for (Scalar& x : column) x = ((a * x + b) * x + c) * x + d;
        }
        Vector<Scalar> trial_errors(spread_count);
        for (Index index = 0; const double spread : options.spreads) {
            Dense<Scalar> shifted = transformed;
            for (Index subject = 0; subject < shifted.rows(); ++subject)
                shifted.row(subject).array() += groups[subject] == 0 ? spread : -spread;
            trial_errors[index++] = compute_error(shifted);
        }
        return trial_errors;
    };
    parallel_for(options.execution, "random cubics", 2 * options.trials, run_trial,
                 [&](Index task, const Vector<Scalar>& trial_errors) {
                     Dense<Scalar>& table = task % 2 == 0 ? errors.monotone : errors.non_monotone;
                     table.row(task / 2) = trial_errors.transpose();
                 });
    return errors;
}

}  // namespace detail

/// The paper's Fig. 4: scales each feature to [0, 1], applies a random cubic with coefficients uniform on
/// (-1, 1), adds sigma for group 0 and subtracts it for the others, and classifies.
///
/// The shift leaks the label into the features, so the error decreases with sigma by construction. Only
/// sigma = 0 measures the effect of the transformation.
///
/// @param features  Subjects x features; the paper takes transitivity and Information Content.
/// @param groups    Each subject's group index.
/// @param options   The shifts and the number of trials.
template <Matrix Features, GroupLabels GroupIndices>
CubicErrors cubic_experiment(const Features& features, GroupIndices&& groups,
                             const CubicOptions& options = {}) {
    return detail::run_cubic_trials<double>(nonet::detail::to_finite_dense(features, "features"),
                                            detail::copy_list<Index>(groups), options);
}

}  // namespace nonet::generative
