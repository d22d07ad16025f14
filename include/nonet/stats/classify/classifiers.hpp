// The interface of a classifier, and the two that are built in.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/stats/classify/decision_tree.hpp>
#include <nonet/stats/classify/linear_classifier.hpp>

namespace nonet {

/// (training samples x features, their groups, test samples x features) -> the group of each test sample.
/// It may be called on several threads at once.
template <class C>
concept Classifier =
    requires(const C& classifier, const Dense<double>& table, std::span<const Index> groups) {
        { classifier(table, groups, table) } -> std::convertible_to<std::vector<Index>>;
    };

/// Holds any `Classifier`.
using AnyClassifier =
    std::function<std::vector<Index>(const Dense<double>&, std::span<const Index>, const Dense<double>&)>;

namespace detail {

/// Calls a classifier, which may be the user's, and checks the size of its result.
inline std::vector<Index> classify_samples(const AnyClassifier& classifier, const Dense<double>& train,
                                           std::span<const Index> groups, const Dense<double>& test) {
    check_argument(classifier != nullptr, "options.classifier", "must not be empty");
    std::vector<Index> predicted = classifier(train, groups, test);
    check_argument(std::ssize(predicted) == test.rows(), "options.classifier",
                   "must return one group for each of {} test samples, got {}", test.rows(),
                   predicted.size());
    return predicted;
}

}  // namespace detail
}  // namespace nonet
