#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/solver/fused_lasso/grouping.hpp>
#include <nonet/solver/fused_lasso/pair_graph.hpp>
#include <nonet/solver/fused_lasso/problem.hpp>

namespace nonet::detail {

/// A `FusedProblem` restricted to one coefficient per group, with the other nodes fixed at zero.
template <Real Scalar>
struct ReducedProblem {
    Dense<Scalar> gram;
    Vector<Scalar> correlations;
    Vector<Scalar> l1_weights;
    Vector<Scalar> norms;
    Vector<Scalar> coefficients;      ///< The current point.
    std::vector<Edge<Scalar>> edges;  ///< Between groups; the weights include the fusion penalty.
    PairGraph<Scalar> pairs;          ///< The same edges.

    ReducedProblem(const FusedProblem<Scalar>& full, const FusedGroups& groups, const Vector<Scalar>& b)
        : gram(groups.count(), groups.count()),
          correlations(Vector<Scalar>::Zero(groups.count())),
          l1_weights(correlations),
          norms(correlations),
          coefficients(correlations) {
        for (const Index j : groups.members) {
            const Index group = groups.labels[j];
            correlations[group] += full.correlations[j];
            l1_weights[group] += full.l1_weights[j];
            norms[group] += full.norms[j];
            coefficients[group] = b[j];
        }
        contract_gram(full.gram, groups);
        contract_pairs(full, groups);
        pairs = PairGraph<Scalar>(groups.count(), edges);
    }

    [[nodiscard]] FusedProblem<Scalar> view() const {
        return {gram, correlations, pairs, 1, l1_weights, norms};
    }

    /// Copies each group's coefficient to its members in b.
    void scatter_coefficients(const FusedGroups& groups, Vector<Scalar>& b) const {
        for (const Index j : groups.members) b[j] = coefficients[groups.labels[j]];
    }

private:
    /// Sums the rows and the columns of each group.
    void contract_gram(const Dense<Scalar>& full_gram, const FusedGroups& groups) {
        std::vector<Index> first_members;
        std::vector<Index> other_members;
        first_members.reserve(groups.count());
        for (const Index j : groups.members)
            (groups.labels[j] == std::ssize(first_members) ? first_members : other_members).push_back(j);
        Vector<Scalar> column_sum;
        for (Index group = 0; group < groups.count(); ++group) {
            const Scalar* source = full_gram.col(first_members[group]).data();
            if (groups.size(group) > 1) {
                column_sum = full_gram.col(first_members[group]);
                for (Index i = groups.offsets[group] + 1; i < groups.offsets[group + 1]; ++i)
                    column_sum += full_gram.col(groups.members[i]);
                source = column_sum.data();
            }
            Scalar* const target = gram.col(group).data();
            for (Index row = 0; row < std::ssize(first_members); ++row)
                target[row] = source[first_members[row]];
            for (const Index j : other_members) target[groups.labels[j]] += source[j];
        }
    }

    /// Sums the weights between groups. A pair with one end at zero adds to the other end's L1 weight.
    void contract_pairs(const FusedProblem<Scalar>& full, const FusedGroups& groups) {
        const PairGraph<Scalar>& arcs = full.pairs;
        if (arcs.heads.empty()) return;
        // The nodes at zero become one more group, the last.
        const Index zero_group = groups.count();
        FusedGroups all = groups;
        for (Index j = 0; j < std::ssize(all.labels); ++j) {
            if (all.labels[j] != FusedGroups::zero_label) continue;
            all.labels[j] = zero_group;
            all.members.push_back(j);
        }
        all.offsets.push_back(std::ssize(all.members));
        // The largest group is not scanned: its pairs are visited from their other ends.
        Index largest_group = 0;
        for (Index group = 1; group < all.count(); ++group)
            if (all.size(group) > all.size(largest_group)) largest_group = group;

        std::vector<Scalar> weight_sums(all.count());
        std::vector<Index> neighbours(all.count() + 1);
        for (Index group = 0; group < all.count(); ++group) {
            if (group == largest_group) continue;
            Index neighbour_count = 0;
            for (Index i = all.offsets[group]; i < all.offsets[group + 1]; ++i) {
                for (int arc = arcs.offsets[all.members[i]]; arc < arcs.offsets[all.members[i] + 1]; ++arc) {
                    const Index neighbour = all.labels[arcs.heads[arc]];
                    neighbours[neighbour_count] = neighbour;  // A branch-free append of new neighbours.
                    neighbour_count += weight_sums[neighbour] > 0 ? 0 : 1;
                    weight_sums[neighbour] += arcs.weights[arc];
                }
            }
            for (const Index neighbour : std::span(neighbours).first(neighbour_count)) {
                const Scalar weight = full.fusion_penalty * std::exchange(weight_sums[neighbour], 0);
                if (neighbour <= group && neighbour != largest_group) continue;
                if (std::max(group, neighbour) == zero_group)
                    l1_weights[std::min(group, neighbour)] += weight;
                else
                    edges.push_back({group, neighbour, weight});
            }
        }
    }
};

}  // namespace nonet::detail
