#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/index.hpp>

namespace nonet {

/// False discovery rates from the scores of permuted data, which are counted and never stored.
///
/// FDR(t) = (1 + #{null scores >= t}) / (permutations x #{observed scores >= t}). The q-value of a score s
/// is the minimum of 1 and of FDR(t) over the observed t <= s.
class PermutationFdr {
public:
    /// @param observed  The scores of the unpermuted data, in descending order.
    explicit PermutationFdr(std::vector<double> observed)
        : observed_(std::move(observed)), null_counts_(observed_.size() + 1) {
        const auto unsorted = std::ranges::is_sorted_until(observed_, std::greater());
        if (unsorted != observed_.end())
            detail::throw_error("observed", "must be sorted in descending order, got {} before {}",
                                unsorted[-1], unsorted[0]);
    }

    /// The number of observed scores above a null score. It may run concurrently with `count_null`.
    [[nodiscard]] Index find_rank(double null_score) const {
        return std::ranges::lower_bound(observed_, null_score, std::greater()) - observed_.begin();
    }

    /// Counts a null score, given its rank from `find_rank`.
    void count_null(Index rank) { ++null_counts_.at(rank); }

    /// The q-value of each observed score.
    ///
    /// @param permutations  The number of permutations whose scores were counted.
    [[nodiscard]] std::vector<double> q_values(Index permutations) const {
        detail::check_argument(permutations > 0, "permutations", "must be positive, got {}", permutations);
        std::vector<double> q(observed_.size());
        for (Index rank = 0, null_count = 1; rank < std::ssize(q); ++rank) {
            null_count += null_counts_[rank];
            q[rank] = static_cast<double>(null_count) / static_cast<double>(permutations * (rank + 1));
        }
        double minimum = 1;
        for (Index rank = std::ssize(q) - 1; rank >= 0; --rank)
            q[rank] = minimum = std::min(minimum, q[rank]);
        return q;
    }

private:
    std::vector<double> observed_;
    std::vector<Index> null_counts_;  // By rank.
};

}  // namespace nonet
