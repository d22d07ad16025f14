// Step 2: the lasso penalty.
#pragma once

#include <algorithm>
#include <vector>

#include <nonet/core/parallel_for.hpp>
#include <nonet/labnet/null_distribution.hpp>

namespace nonet::labnet::detail {

/// The penalty at which half of the null responses select nothing: the median of max_k |c_k|.
template <Real Scalar>
double estimate_penalty(const NullDistribution<Scalar>& null, Index target_count, Index permutation_count,
                        const Execution& execution) {
    constexpr Index sufficient_fits = 4000;  // The median's relative error is then about 0.3%.
    const Index used_count = std::min(permutation_count, ceil_div(sufficient_fits, target_count));
    std::vector<double> maxima =
        parallel_flat_map(execution, "penalty", null.count_tasks(used_count), [&](Index task) {
            std::vector<double> chunk;
            null.for_each_response(used_count, task, [&](Index gene, const Column<Scalar>& c) {
                if (c.size() == 1 && gene == 0) return;  // The only candidate is the gene itself.
                const auto find_maximum = [&](Index first, Index last) {
                    return first < last ? c.segment(first, last - first).cwiseAbs().maxCoeff() : Scalar{0};
                };
                chunk.push_back(static_cast<double>(
                    std::max(find_maximum(0, std::min(gene, c.size())), find_maximum(gene + 1, c.size()))));
            });
            return chunk;
        });
    const auto median = maxima.begin() + std::ssize(maxima) / 2;
    std::ranges::nth_element(maxima, median);
    return *median;
}

}  // namespace nonet::labnet::detail
