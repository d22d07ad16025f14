// Tail probabilities of the hypergeometric distribution.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/index.hpp>

namespace nonet {

/// Tails of hypergeometric distributions, from one table of log factorials. Threads may share it.
class HypergeometricTails {
public:
    /// For populations of up to `max_population` items.
    explicit HypergeometricTails(Index max_population) {
        detail::check_argument(max_population >= 0, "max_population", "must not be negative, got {}",
                               max_population);
        log_factorials_.resize(max_population + 1);
        long double sum = 0;
        for (Index n = 2; n <= max_population; ++n)
            log_factorials_[n] = static_cast<double>(sum += std::log(static_cast<double>(n)));
    }

    /// log P(X >= successes), where X counts the marked items among draws without replacement.
    /// It stays finite where the probability underflows.
    [[nodiscard]] double log_upper(Index successes, Index draws, Index marked, Index population) const {
        detail::check_argument(population < std::ssize(log_factorials_), "population",
                               "must be at most max_population = {}, got {}", log_factorials_.size() - 1,
                               population);
        detail::check_argument(std::min(draws, marked) >= 0 && std::max(draws, marked) <= population, "draws",
                               "and marked must be in [0, population = {}], got {} and {}", population, draws,
                               marked);
        if (successes <= std::max<Index>(0, draws + marked - population)) return 0;
        if (successes > std::min(draws, marked)) return -std::numeric_limits<double>::infinity();
        if (successes * population > draws * marked)
            return log_tail_above_mean(successes, draws, marked, population);
        // P(X < successes) is an upper tail of the count of unmarked items.
        return std::log1p(
            -std::exp(log_tail_above_mean(draws - successes + 1, draws, population - marked, population)));
    }

private:
    [[nodiscard]] double log_binomial(Index n, Index k) const {
        return log_factorials_[n] - log_factorials_[k] - log_factorials_[n - k];
    }

    /// Sums the ratios P(X = k) / P(X = successes) by their recurrence. They decay quickly above the mean.
    [[nodiscard]] double log_tail_above_mean(Index successes, Index draws, Index marked,
                                             Index population) const {
        double sum = 1;
        double term = 1;
        for (Index k = successes; term > 1e-16 * sum; ++k) {
            term *= static_cast<double>((marked - k) * (draws - k)) /
                    static_cast<double>((k + 1) * (population - marked - draws + k + 1));
            sum += term;
        }
        return log_binomial(marked, successes) + log_binomial(population - marked, draws - successes) -
               log_binomial(population, draws) + std::log(sum);
    }

    std::vector<double> log_factorials_;
};

}  // namespace nonet
