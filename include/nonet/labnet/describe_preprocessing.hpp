#pragma once

#include <format>
#include <string>

#include <nonet/labnet/result.hpp>

namespace nonet::labnet {

/// How the samples were treated, as "Dependent samples whitened; 41.5 effective degrees of
/// freedom". Empty for the published procedure on values that are not counts.
template <Real Scalar>
std::string describe_preprocessing(const Result<Scalar>& result) {
    std::string text;
    const auto append = [&](const std::string& part) { text += text.empty() ? part : "; " + part; };
    if (result.counts) append("Library size removed from counts");
    if (result.whitened) append(text.empty() ? "Dependent samples whitened" : "dependent samples whitened");
    if (!result.options.published && result.degrees_of_freedom > 0)
        append(std::format("{:.1f} effective degrees of freedom", result.degrees_of_freedom));
    return text;
}

}  // namespace nonet::labnet
