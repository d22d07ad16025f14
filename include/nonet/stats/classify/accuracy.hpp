// Scores of predicted groups.
#pragma once

#include <span>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/stats/classify/group_labels.hpp>

namespace nonet {

/// How predictions are scored.
enum class Accuracy {
    plain,    ///< See `accuracy`.
    balanced  ///< See `balanced_accuracy`.
};

namespace detail {

inline double score_predictions(std::span<const Index> groups, std::span<const Index> predicted,
                                Accuracy measure) {
    check_argument(!groups.empty(), "groups", "must not be empty");
    check_argument(predicted.size() == groups.size(), "predicted",
                   "must have one entry for each of {} samples, got {}", groups.size(), predicted.size());
    // Plain accuracy is the recall of one stratum that contains all samples.
    const bool is_balanced = measure == Accuracy::balanced;
    const std::vector<Index> sizes =
        is_balanced ? count_group_sizes(groups) : std::vector{std::ssize(groups)};
    std::vector<Index> correct_counts(sizes.size());
    for (Index sample = 0; sample < std::ssize(groups); ++sample)
        if (groups[sample] == predicted[sample]) ++correct_counts[is_balanced ? groups[sample] : 0];
    double recall_sum = 0;
    for (Index stratum = 0; stratum < std::ssize(sizes); ++stratum)
        if (sizes[stratum] > 0)
            recall_sum += static_cast<double>(correct_counts[stratum]) / static_cast<double>(sizes[stratum]);
    return recall_sum / static_cast<double>(count_nonempty_groups(sizes));
}

}  // namespace detail

/// The fraction of samples whose predicted group is correct.
template <GroupLabels Groups, GroupLabels Predicted>
double accuracy(Groups&& groups, Predicted&& predicted) {
    return detail::score_predictions(detail::copy_list<Index>(groups), detail::copy_list<Index>(predicted),
                                     Accuracy::plain);
}

/// The mean of the groups' recalls. Chance is 1 / (number of groups), whatever their sizes.
template <GroupLabels Groups, GroupLabels Predicted>
double balanced_accuracy(Groups&& groups, Predicted&& predicted) {
    return detail::score_predictions(detail::copy_list<Index>(groups), detail::copy_list<Index>(predicted),
                                     Accuracy::balanced);
}

}  // namespace nonet
