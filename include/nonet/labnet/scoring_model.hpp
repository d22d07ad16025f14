// The inputs and outputs of steps 5 to 7.
#pragma once

#include <cmath>

#include <nonet/labnet/fit_genes.hpp>
#include <nonet/labnet/result.hpp>
#include <nonet/labnet/tail_calibration.hpp>

namespace nonet::labnet::detail {

/// Everything that determines a link's score, for observed and null responses alike.
template <Real Scalar>
struct ScoringModel {
    const Regressions<Scalar>& regressions;
    const HubModel& hubs;
    Priors<Scalar> priors;
    TailCalibration tails;
    double min_score = 0;  // See `compute_min_score`.

    /// The score of k -> j with u_jk calibrated for the tails of the two genes.
    [[nodiscard]] double calibrate_score(Index j, Index k, Scalar u, Scalar bonus) const {
        return std::sqrt(tails.calibrate_square(j, k, static_cast<double>(u)) + static_cast<double>(bonus));
    }
};

/// A link with the statistics of its two tests.
template <Real Scalar>
struct TestedLink : Link<Scalar> {
    double calibrated_score = 0;  // Is compared with the null distribution.
    double permutation_q = 1;
    double direct_p = 1;  // Of the partial correlation, divided by the hub weight.
};

}  // namespace nonet::labnet::detail
