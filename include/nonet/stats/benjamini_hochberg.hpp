// False discovery rates from p-values.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/index.hpp>
#include <nonet/core/precompiled.hpp>

namespace nonet {

/// The q-values of Benjamini and Hochberg (1995): for m ascending p-values, q_i = min over j >= i of
/// m p_j / j. Accepting q <= t keeps the false discovery rate at most t, if the tests are independent or
/// positively dependent.
///
/// @param p_values  In [0, 1], in any order.
/// @return          One q-value for each, in the same order.
/// @throws Error    If a p-value is out of range or NaN.
NONET_LAZY std::vector<double> benjamini_hochberg(std::span<const double> p_values) {
    std::vector<std::pair<double, Index>> ranked;  // p = 1 gives q = 1, so it need not be sorted.
    for (Index index = 0; index < std::ssize(p_values); ++index) {
        const double p = p_values[index];
        if (!(p >= 0 && p <= 1))
            detail::throw_error("p_values", "must be in [0, 1], got {} at index {}", p, index);
        if (p < 1) ranked.emplace_back(p, index);
    }
    std::ranges::sort(ranked, [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<double> q_values(p_values.size(), 1);
    double minimum = 1;
    for (Index rank = std::ssize(ranked); rank > 0; --rank) {
        const auto [p, index] = ranked[rank - 1];
        minimum = std::min(minimum, p * static_cast<double>(p_values.size()) / static_cast<double>(rank));
        q_values[index] = minimum;
    }
    return q_values;
}

}  // namespace nonet
