// Reference implementations and helpers of the LABNet tests.
#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <nonet/labnet.hpp>

#include "support/test.hpp"

namespace nonet::test {

using GenePairs = std::set<std::pair<Index, Index>>;

/// The linked pairs without their directions, after an optional renumbering of the genes.
template <Real Scalar>
GenePairs get_gene_pairs(const labnet::Result<Scalar>& result, const std::vector<Index>& new_indices = {}) {
    GenePairs pairs;
    for (const auto& link : result.edges)
        pairs.insert(new_indices.empty() ? std::minmax(link.source, link.target)
                                         : std::minmax(new_indices[link.source], new_indices[link.target]));
    return pairs;
}

/// Columns with mean 0 and norm 1.
inline Dense<double> standardise_columns(Dense<double> values) {
    for (auto column : values.colwise()) {
        column.array() -= column.mean();
        column.normalize();
    }
    return values;
}

/// The lasso of one gene, its samples in the given order, by naive coordinate descent on the residuals.
/// Returns b and u = b + c - Gb as two columns.
inline Dense<double> fit_reference_lasso(const Dense<double>& z, Index gene, const Vector<double>& penalties,
                                         const std::vector<Index>& order = {}) {
    Vector<double> residual = z.col(gene);
    for (Index i = 0; i < std::ssize(order); ++i) residual[i] = z(order[i], gene);
    Dense<double> fit = Dense<double>::Zero(z.cols(), 2);
    for (double total_change = 1; total_change > 1e-11;) {
        total_change = 0;
        for (Index k = 0; k < z.cols(); ++k) {
            if (k == gene) continue;
            fit(k, 1) = fit(k, 0) + z.col(k).dot(residual);
            const double change = soft_threshold(fit(k, 1), penalties[k]) - fit(k, 0);
            residual -= change * z.col(k);
            fit(k, 0) += change;
            total_change += std::abs(change);
        }
    }
    return fit;
}

}  // namespace nonet::test
