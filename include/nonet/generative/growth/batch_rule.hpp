#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include <nonet/generative/growth/node_weight_bounds.hpp>
#include <nonet/generative/growth/rules.hpp>

namespace nonet::generative::detail {

using NodeSpan = std::span<const GrowingNetwork::Node>;

/// A type-erased rule. One call evaluates the pairs of one node with many others.
struct BatchRule {
    /// Writes, for each pair, the value that maximises its weight within the bounds, and its `pair_index`.
    std::function<void(const GrowingNetwork&, BoundsView, Index, NodeSpan, double*, std::uint32_t*)> evaluate;
    Reach reach = Reach::everywhere;  ///< Of a new edge, while no bounds change.
    bool has_integer_values = false;
    NodeProperty property = NodeProperty::none;  ///< The quantity that is bounded.
    bool has_values_up_to_one = false;
    bool is_neighbours_rule = false;
};

/// `BatchRule::evaluate` from the value of one pair.
template <std::invocable<const GrowingNetwork&, BoundsView, Index, Index> GetValue>
auto make_batch_evaluator(GetValue get_value) {
    return [get_value](const GrowingNetwork& network, BoundsView bounds, Index node, NodeSpan others,
                       double* values, std::uint32_t* pairs) {
        for (const Index other : others) {
            *values++ = static_cast<double>(get_value(network, bounds, node, other));
            *pairs++ = static_cast<std::uint32_t>(pair_index(node, other));
        }
    };
}

/// A rule that uses no bounds.
template <std::invocable<const GrowingNetwork&, Index, Index> GetValue>
BatchRule make_batch_rule(Reach reach, GetValue get_value) {
    return {.evaluate = make_batch_evaluator([get_value](const GrowingNetwork& network, BoundsView, Index a,
                                                         Index b) { return get_value(network, a, b); }),
            .reach = reach,
            .has_integer_values =
                std::is_integral_v<std::invoke_result_t<GetValue, const GrowingNetwork&, Index, Index>>};
}

/// A degree or clustering rule, whose value is combine(bounds of a, bounds of b).
template <std::invocable<PropertyBounds, PropertyBounds> Combine>
BatchRule make_property_rule(Rule rule, Combine combine) {
    const bool reads_degrees = rule < Rule::clustering_average;
    return {.evaluate = make_batch_evaluator([combine](const GrowingNetwork&, BoundsView bounds, Index a,
                                                       Index b) { return combine(bounds[a], bounds[b]); }),
            .reach = Reach::none,
            .has_integer_values = reads_degrees && rule != Rule::degree_average,
            .property = reads_degrees ? NodeProperty::degree : NodeProperty::clustering,
            .has_values_up_to_one = !reads_degrees};
}

/// A rule of the Brain Connectivity Toolbox. It is a template so that it is compiled only on use.
template <class Network = GrowingNetwork>
BatchRule make_built_in_rule(Rule rule) {
    using Bounds = PropertyBounds;
    switch (rule) {
        case Rule::spatial:
            return make_batch_rule(Reach::none, [](const Network&, Index, Index) { return 1; });
        case Rule::neighbours: {
            BatchRule batch = make_batch_rule(
                Reach::shared_neighbours,
                [](const Network& network, Index a, Index b) { return network.common_neighbours(a, b); });
            batch.is_neighbours_rule = true;
            return batch;
        }
        case Rule::matching:
            return {.evaluate = make_batch_evaluator(
                        [](const Network& network, BoundsView degrees, Index a, Index b) {
                            return 2 * static_cast<double>(network.common_neighbours(a, b)) /
                                   std::max(degrees[a].at_min_weight + degrees[b].at_min_weight, 1.0);
                        }),
                    .reach = Reach::shared_neighbours,
                    .property = NodeProperty::degree,
                    .has_values_up_to_one = true};
        case Rule::degree_average:
        case Rule::clustering_average:
            return make_property_rule(
                rule, [](Bounds a, Bounds b) { return (a.at_max_weight + b.at_max_weight) / 2; });
        case Rule::degree_difference:
        case Rule::clustering_difference:
            return make_property_rule(rule, [](Bounds a, Bounds b) {
                return std::max({a.at_max_weight - b.at_min_weight, b.at_max_weight - a.at_min_weight, 0.0});
            });
        case Rule::degree_maximum:
        case Rule::clustering_maximum:
            return make_property_rule(
                rule, [](Bounds a, Bounds b) { return std::max(a.at_max_weight, b.at_max_weight); });
        case Rule::degree_minimum:
        case Rule::clustering_minimum:
            return make_property_rule(
                rule, [](Bounds a, Bounds b) { return std::min(a.at_max_weight, b.at_max_weight); });
        case Rule::degree_product:
        case Rule::clustering_product:
            return make_property_rule(rule,
                                      [](Bounds a, Bounds b) { return a.at_max_weight * b.at_max_weight; });
    }
    std::unreachable();  // The constructor of `Model` checks the enumerator.
}

}  // namespace nonet::generative::detail
