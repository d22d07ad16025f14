#pragma once

#include <cmath>
#include <string>

#include <nonet/core/error.hpp>
#include <nonet/solver/lasso_options.hpp>

namespace nonet::detail {

/// @param argument  The name of `options` in the caller's code.
inline void check_lasso_options(const LassoOptions& options, const std::string& argument) {
    check_argument(options.mixing >= 0 && options.mixing <= 1, argument + ".mixing",
                   "must be in [0, 1], got {}", options.mixing);
    check_argument(options.tolerance > 0, argument + ".tolerance", "must be positive, got {}",
                   options.tolerance);
    check_argument(options.max_sweeps > 0, argument + ".max_sweeps", "must be positive, got {}",
                   options.max_sweeps);
}

/// @param argument  The name of `options` in the caller's code.
inline void check_lasso_path_options(const LassoPathOptions& options, const std::string& argument) {
    check_lasso_options(options.fit, argument + ".fit");
    check_argument(options.steps > 0, argument + ".steps", "must be positive, got {}", options.steps);
    check_argument(options.last_share >= 0 && options.last_share < 1, argument + ".last_share",
                   "must be in [0, 1), got {}", options.last_share);
    for (const double lambda : options.lambdas)
        if (lambda < 0 || !std::isfinite(lambda))
            throw_error(argument + ".lambdas", "must be finite and non-negative, got {}", lambda);
}

/// The checked options of a path with one penalty.
inline LassoPathOptions make_single_step_options(double lambda, const LassoOptions& options) {
    check_argument(lambda >= 0 && std::isfinite(lambda), "lambda", "must be finite and non-negative, got {}",
                   lambda);
    check_lasso_options(options, "options");
    return {.fit = options, .lambdas = {lambda}};
}

}  // namespace nonet::detail
