// The last step of the disease study: a network of networks against references.
#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/study_result.hpp>
#include <nonet/graph/build/subnetwork.hpp>
#include <nonet/graph/compare/references.hpp>

namespace nonet::gospel {

/// Known links among some of a result's networks.
struct Reference {
    std::string name = {};                ///< Such as "ontology".
    std::vector<std::string> names = {};  ///< Of its k networks, spelt as in the result.
    Sparse<double> links = {};            ///< k x k; any non-zero entry is a link.
};

/// The agreement of a result with one reference.
struct Comparison {
    std::string reference = {};  ///< `Reference::name`.
    LinkConsistency links = {};  ///< Both sets of links on the shared networks, and their counts.
};

/// A result to show beside another, such as that of another disease.
struct NamedResult {
    std::string name = {};                  ///< Such as "autism".
    Result<double> result = {};             ///< From `infer`.
    std::optional<StudyResult> study = {};  ///< The study that preceded it, if any.
};

/// A result's links among the networks that were not left out.
///
/// @param result  From `infer`.
/// @param name    For `Reference::name`.
/// @throws Error  If the result is that of `regress`.
template <Real Scalar>
Reference to_reference(const Result<Scalar>& result, std::string name = {}) {
    nonet::detail::check_argument(result.regressions.size() > 1, "result",
                                  "must be a network of networks with at least 2 regressions, got {}",
                                  result.regressions.size());
    std::vector<Index> responses;
    std::vector<std::string> names;
    for (const Regression<Scalar>& regression : result.regressions) {
        responses.push_back(regression.response);
        names.push_back(result.names.at(regression.response));
    }
    const Sparse<double> links = result.adjacency().template cast<double>();
    return {std::move(name), std::move(names), subnetwork(links, responses)};
}

/// Compares a result's links with each reference, on the networks that both have and that were not left out.
///
/// @param result      From `infer`.
/// @param references  Any range of `Reference`.
/// @return            One comparison per reference.
/// @throws Error      If a reference shares fewer than two networks with the result.
template <Real Scalar, std::ranges::input_range References = std::vector<Reference>>
    requires std::convertible_to<std::ranges::range_reference_t<References>, const Reference&>
std::vector<Comparison> compare(const Result<Scalar>& result, References&& references) {
    std::vector<Comparison> comparisons;
    for (const Reference& reference : references) {
        const Reference found = to_reference(result);
        comparisons.push_back(
            {reference.name, link_consistency(found.links, found.names, reference.links, reference.names)});
    }
    return comparisons;
}

}  // namespace nonet::gospel
