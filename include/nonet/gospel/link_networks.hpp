#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/symmetrisation.hpp>

namespace nonet::gospel::detail {

/// Merges the two coefficients of each pair of networks into a link. The links are sorted by decreasing
/// magnitude, and then by (source, target).
template <Real Scalar>
std::vector<Edge<Scalar>> link_networks(const std::vector<Regression<Scalar>>& regressions,
                                        Symmetrisation symmetrisation) {
    // (source, target) -> the coefficient in the source's regression, and that in the target's.
    std::map<std::pair<Index, Index>, std::array<Scalar, 2>> coefficients;
    for (const Regression<Scalar>& regression : regressions) {
        for (const Coefficient<Scalar>& coefficient : regression.coefficients) {
            const Index direction = regression.response < coefficient.predictor ? 0 : 1;
            coefficients[std::minmax(regression.response, coefficient.predictor)][direction] =
                coefficient.value;
        }
    }
    std::vector<Edge<Scalar>> edges;
    for (const auto& [pair, values] : coefficients)
        if (const Scalar weight = merge_directions(values[0], values[1], symmetrisation); weight != 0)
            edges.push_back({pair.first, pair.second, weight});
    std::ranges::stable_sort(edges, std::greater(),
                             [](const Edge<Scalar>& edge) { return std::abs(edge.weight); });
    return edges;
}

}  // namespace nonet::gospel::detail
