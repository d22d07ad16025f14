// Partitions of samples for cross-validation.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/random.hpp>
#include <nonet/stats/classify/group_labels.hpp>

namespace nonet {

/// A partition of samples: each is in the test set of exactly one fold.
struct Folds {
    Index count = 0;                  ///< The number of folds.
    std::vector<Index> fold_of = {};  ///< For each sample, the fold whose test set contains it.

    /// The samples of a fold's test set, ascending.
    [[nodiscard]] std::vector<Index> test(Index fold) const {
        std::vector<Index> samples;
        for (Index sample = 0; sample < std::ssize(fold_of); ++sample)
            if (fold_of[sample] == fold) samples.push_back(sample);
        return samples;
    }

    /// The samples of a fold's training set, ascending.
    [[nodiscard]] std::vector<Index> train(Index fold) const {
        std::vector<Index> samples;
        samples.reserve(fold_of.size());
        for (Index sample = 0; sample < std::ssize(fold_of); ++sample)
            if (fold_of[sample] != fold) samples.push_back(sample);
        return samples;
    }
};

namespace detail {

/// Round robin: sample order[i] goes to fold i mod fold_count.
inline Folds assign_folds(std::span<const Index> order, Index fold_count) {
    check_argument(fold_count >= 2 && fold_count <= std::ssize(order), "folds",
                   "must be at least 2 and at most the {} samples, got {}", order.size(), fold_count);
    Folds folds{fold_count, std::vector<Index>(order.size())};
    for (Index index = 0; index < std::ssize(order); ++index)
        folds.fold_of[order[index]] = index % fold_count;
    return folds;
}

/// Throws unless the folds partition `sample_count` > 0 samples into at least two test sets.
inline void check_folds(const Folds& folds, Index sample_count) {
    check_argument(std::ssize(folds.fold_of) == sample_count, "folds", "must cover {} samples, got {}",
                   sample_count, folds.fold_of.size());
    const auto [lowest, highest] = std::ranges::minmax(folds.fold_of);
    check_argument(lowest >= 0 && highest < folds.count && lowest < highest, "folds.fold_of",
                   "must use at least two indices in [0, {}), got {} to {}", folds.count, lowest, highest);
}

}  // namespace detail

/// Random folds whose sizes differ by at most one.
///
/// @throws Error  Unless 2 <= fold_count <= sample_count.
inline Folds k_folds(Index sample_count, Index fold_count, RandomStream& random) {
    return detail::assign_folds(random.permutation(std::max<Index>(sample_count, 0)), fold_count);
}

/// Random folds whose sizes differ by at most one, in total and within each group.
///
/// @param groups      Each sample's group.
/// @param fold_count  The number of folds.
/// @param random      The source of the permutation.
/// @throws Error      Unless 2 <= fold_count <= samples.
template <GroupLabels Groups>
Folds stratified_folds(Groups&& groups, Index fold_count, RandomStream& random) {
    const std::vector<Index> labels = detail::copy_list<Index>(groups);
    std::vector<Index> order = random.permutation(std::ssize(labels));
    std::ranges::stable_sort(order, {}, [&](Index sample) { return labels[sample]; });
    return detail::assign_folds(order, fold_count);
}

/// One fold for each sample.
///
/// @throws Error  If sample_count < 2.
inline Folds leave_one_out(Index sample_count) {
    std::vector<Index> order(std::max<Index>(sample_count, 0));
    std::ranges::iota(order, 0);
    return detail::assign_folds(order, sample_count);
}

}  // namespace nonet
