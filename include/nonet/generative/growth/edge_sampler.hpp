#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <utility>
#include <vector>

#include <nonet/generative/growth/pair_weight_evaluator.hpp>
#include <nonet/generative/growth/weighted_pair_sampler.hpp>

namespace nonet::generative::detail {

/// The fraction by which a node's property may change before its pairs are recomputed. It keeps a weight
/// within a small factor of its upper bound.
inline double choose_margin(Index node_count, const BatchRule& rule, Law rule_law, double gamma) {
    const bool has_short_rows = node_count < 32;
    const bool is_steep = rule_law == Law::exponential && !rule.has_values_up_to_one;
    return has_short_rows || is_steep ? 0 : 0.3 / std::max(std::abs(gamma), 0.3);
}

/// Grows a network under any rule: it draws a non-adjacent pair by weight, and recomputes the weights in
/// the rule's `Reach`.
///
/// For a rule that reads degrees or clustering, it draws by upper bounds on the weights, which hold while
/// those properties stay in their `NodeWeightBounds`. Accepting a pair with probability weight / bound makes
/// the draw exact.
template <Real Weight>
class EdgeSampler {
public:
    /// @param margin  See `choose_margin`.
    EdgeSampler(const Space& space, const BatchRule& rule, Law distance_law, Law rule_law,
                const Parameters& parameters, const UnweightedGraph& seed_network, double margin)
        : rule_(rule),
          network_(space.nodes()),
          bounds_(space.nodes(), rule.property, parameters.gamma, margin),
          evaluator_(space, rule, bounds_.bounds(), distance_law, rule_law, parameters),
          sampler_(space.nodes()),
          all_nodes_(space.nodes()),
          selected_nodes_(space.nodes()) {
        std::iota(all_nodes_.begin(), all_nodes_.end(), GrowingNetwork::Node{0});
        seed_network.for_each_edge([&](Index a, Index b) {
            record_edge(a, b);
            network_.add_edge(a, b);
        });
        for (const Index node : all_nodes_) bounds_.update_node(network_, node);
    }

    /// Adds edges until there are edge_count, and returns all in insertion order.
    std::vector<Edge<double>> draw_edges(Index edge_count, RandomStream& random) {
        edges_.reserve(edge_count);
        while (std::ssize(edges_) < edge_count) {
            const auto [a, b] = draw_pair(random);
            record_edge(a, b);
            sampler_.set_weight(a, b, pair_index(a, b), 0);
            if (rule_.is_neighbours_rule && evaluator_.uses_table()) {
                add_edge_and_update_weights(a, b);
            } else {
                network_.add_edge(a, b);
                update_bounds(a, b);
                update_pairs_in_reach(a, b);
            }
        }
        return std::move(edges_);
    }

    /// Throws if the rule's `Reach` is too narrow, by comparing every stored weight with a recomputed one.
    void check_reach() {
        if (!has_valid_weights_) return;
        for (Index node = 0; node < network_.nodes(); ++node) {
            const auto check_weight = [&](Index other, Index pair, double weight) {
                const double stored = sampler_.weights()[pair];
                if (std::abs(weight - stored) > 1e-4 * (weight + stored) + 1e-37)
                    throw_error("rule",
                                "has a value for nodes {} and {} that depends on their order, or that "
                                "changed outside the rule's reach",
                                node, other);
            };
            evaluator_.evaluate_pairs(network_, node, select_others(node, [](Index) { return true; }),
                                      check_weight);
        }
    }

private:
    // Consecutive rejections before the bounds of a rejected pair are tightened.
    static constexpr Index max_rejections = 8;

    std::pair<Index, Index> draw_pair(RandomStream& random) {
        for (Index rejections = 0;; ++rejections) {
            double total = has_valid_weights_ ? sampler_.compute_total() : 0;
            if (total == 0 || evaluator_.needs_new_shift(total)) {
                evaluator_.evaluate_all_pairs(network_, all_nodes_, sampler_.weights());
                sampler_.recompute_sums();
                total = sampler_.compute_total();
                has_valid_weights_ = true;
            }
            const auto [a, b] = sampler_.draw_pair(total, random);
            if (rule_.property == NodeProperty::none) return {a, b};
            const double acceptance =
                evaluator_.compute_acceptance_probability(network_, bounds_.values(), a, b);
            if (acceptance >= 1 || random.uniform() < acceptance) return {a, b};
            if (rejections < max_rejections) continue;
            for (const Index node : {a, b}) {
                bounds_.tighten_bounds(node);
                update_bounded_pairs(node);
            }
        }
    }

    void record_edge(Index a, Index b) {
        evaluator_.exclude_pair(a, b);
        edges_.push_back({a, b});
    }

    /// The neighbours rule in one pass over the two lists of neighbours.
    void add_edge_and_update_weights(Index a, Index b) {
        const auto get_weight =
            evaluator_.make_table_lookup(std::max(network_.degree(a), network_.degree(b)) + 1);
        network_.add_edge_without_triangles(
            a, b, [&](Index node, Index other, Index pair, Index common_count) {
                sampler_.set_weight(node, other, pair, get_weight(common_count, pair));
            });
    }

    void update_bounds(Index a, Index b) {
        if (rule_.property == NodeProperty::none) return;
        const auto update_node = [&](Index node) {
            if (bounds_.update_node(network_, node)) update_bounded_pairs(node);
        };
        update_node(a);
        update_node(b);
        if (rule_.property == NodeProperty::clustering) network_.for_each_common_neighbour(a, b, update_node);
    }

    template <std::predicate<Index> Predicate>
    NodeSpan select_others(Index node, Predicate is_selected) {
        Index count = 0;
        for (const GrowingNetwork::Node other : all_nodes_) {
            selected_nodes_[count] = other;
            count += static_cast<Index>(other != node && is_selected(other));
        }
        return NodeSpan(selected_nodes_).first(count);
    }

    void update_pairs(Index node, NodeSpan others) {
        evaluator_.evaluate_pairs(network_, node, others, [&](Index other, Index pair, Weight weight) {
            sampler_.set_weight(node, other, pair, weight);
        });
    }

    void update_row(Index node) {
        update_pairs(node, NodeSpan(all_nodes_).first(node));
        update_pairs(node, NodeSpan(all_nodes_).subspan(node + 1));
    }

    void update_two_step_pairs(Index node) {
        update_pairs(node, select_others(node, [&](Index other) {
                         return network_.common_neighbours(node, other) > 0;
                     }));
    }

    /// The pairs that depend on a node's bounds. The matching index is 0 without a common neighbour.
    void update_bounded_pairs(Index node) {
        if (rule_.reach == Reach::shared_neighbours)
            update_two_step_pairs(node);
        else
            update_row(node);
    }

    void update_pairs_in_reach(Index a, Index b) {
        switch (rule_.reach) {
            case Reach::none:
                break;
            case Reach::shared_neighbours:
                // Each end is the other's last neighbour.
                update_pairs(a, network_.neighbours(b).first(network_.degree(b) - 1));
                update_pairs(b, network_.neighbours(a).first(network_.degree(a) - 1));
                break;
            case Reach::two_steps:
                update_two_step_pairs(a);
                update_two_step_pairs(b);
                break;
            case Reach::triangles:
                network_.for_each_common_neighbour(a, b, [&](Index other) { update_row(other); });
                [[fallthrough]];
            case Reach::ends:
                update_row(a);
                update_row(b);
                break;
            case Reach::everywhere:
                has_valid_weights_ = false;
        }
    }

    const BatchRule& rule_;
    GrowingNetwork network_;
    NodeWeightBounds bounds_;
    PairWeightEvaluator<Weight> evaluator_;
    WeightedPairSampler<Weight> sampler_;
    std::vector<GrowingNetwork::Node> all_nodes_;
    std::vector<GrowingNetwork::Node> selected_nodes_;
    std::vector<Edge<double>> edges_;
    bool has_valid_weights_ = false;  // False if the sampler's weights must all be recomputed.
};

}  // namespace nonet::generative::detail
