#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/solver/lasso/problem.hpp>
#include <nonet/solver/lasso/solver.hpp>
#include <nonet/solver/lasso_options.hpp>

namespace nonet::detail {

/// `options.lambdas` or, if that is empty, glmnet's geometric grid.
///
/// @param is_wide  True if n < p.
template <Real Scalar>
std::vector<double> make_lambda_grid(const LassoProblem<Scalar>& problem, const LassoPathOptions& options,
                                     bool is_wide) {
    if (!options.lambdas.empty()) return options.lambdas;
    // The margin of 1e-14 keeps every coefficient at zero at the first penalty, despite rounding.
    const double max_lambda = static_cast<double>(problem.correlations.template lpNorm<Eigen::Infinity>()) *
                              (1 + 1e-14) / std::max(options.fit.mixing, 1e-3);
    const double min_ratio = options.last_share > 0 ? options.last_share : is_wide ? 1e-2 : 1e-4;
    std::vector<double> lambdas{max_lambda};
    for (Index step = 1; step < options.steps; ++step)
        lambdas.push_back(max_lambda * std::pow(min_ratio, static_cast<double>(step) /
                                                               static_cast<double>(options.steps - 1)));
    return lambdas;
}

/// The change of the penalty at `step` over its previous change, clamped to [0, 1].
inline double get_extrapolation_factor(const std::vector<double>& lambdas, Index step) {
    const double previous_change = step < 2 ? 0 : lambdas[step - 1] - lambdas[step - 2];
    return previous_change == 0 ? 0
                                : std::clamp((lambdas[step] - lambdas[step - 1]) / previous_change, 0.0, 1.0);
}

/// Fits at each penalty, with the previous fit as a warm start.
template <Real Scalar>
LassoPathResult<Scalar> solve_lasso_path(const LassoProblem<Scalar>& problem, const LassoPathOptions& options,
                                         bool is_wide) {
    const Index size = problem.correlations.size();
    LassoPathResult<Scalar> path{.lambdas = make_lambda_grid(problem, options, is_wide)};
    path.coefficients.resize(size, std::ssize(path.lambdas));
    path.intercepts.setConstant(std::ssize(path.lambdas), problem.response_mean);

    LassoSolver<Scalar> solver(problem.gram, problem.samples,
                               {options.fit.tolerance * problem.tolerance_unit, options.fit.max_sweeps});
    Vector<Scalar> penalties;
    std::vector<std::pair<Index, Scalar>> nonzeros;
    for (Index step = 0; step < std::ssize(path.lambdas); ++step) {
        const double lambda = path.lambdas[step];
        penalties.setConstant(size, lambda * options.fit.mixing);
        if (step > 0) solver.extrapolate(get_extrapolation_factor(path.lambdas, step));
        // The sequential strong rule: adding likely entrants now usually saves a pass over all predictors.
        if (step > 0 && lambda > 0)
            solver.add_violators(penalties, std::clamp(2 - path.lambdas[step - 1] / lambda, 0.8, 1.0));
        const auto ridge = static_cast<double>(lambda * (1 - options.fit.mixing) / problem.response_scale);
        path.converged &= solver.solve({problem.correlations.data(), size}, penalties, ridge);

        nonzeros.clear();
        for (const auto& member : solver.members())
            if (member.coefficient != 0)
                nonzeros.emplace_back(member.predictor,
                                      member.coefficient * problem.scales[member.predictor]);
        std::ranges::sort(nonzeros);
        path.coefficients.startVec(step);
        for (const auto& [predictor, coefficient] : nonzeros) {
            path.coefficients.insertBack(predictor, step) = coefficient;
            path.intercepts[step] -= coefficient * problem.means[predictor];
        }
    }
    path.coefficients.finalize();
    return path;
}

/// The path of a regression given by its samples.
template <Real Scalar>
LassoPathResult<Scalar> fit_lasso_path(const DenseView<Scalar>& x, const DenseView<Scalar>& y,
                                       const LassoPathOptions& options) {
    return solve_lasso_path(make_data_problem(x, y, options.fit, options.lambdas.size() != 1), options,
                            x.rows() < x.cols());
}

/// Converts a path from the working type to the caller's.
template <Real Scalar>
LassoPathResult<Scalar> cast_lasso_path(LassoPathResult<Wide<Scalar>> path) {
    if constexpr (std::is_same_v<Scalar, Wide<Scalar>>)
        return path;
    else
        return {std::move(path.lambdas), path.coefficients.template cast<Scalar>(),
                path.intercepts.template cast<Scalar>(), path.converged};
}

}  // namespace nonet::detail
