#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <string>
#include <string_view>

#include <nonet/generative/growth/growing_network.hpp>

namespace nonet::generative {

/// The pairs whose value a new edge can change. Only these are recomputed, so fewer pairs are faster.
enum class Reach {
    none,               ///< No pair.
    shared_neighbours,  ///< Those that gain a common neighbour.
    two_steps,          ///< Those that contain an end of the edge and have a common neighbour.
    ends,               ///< Those that contain an end of the edge.
    triangles,          ///< Those that contain an end of the edge or a common neighbour of its ends.
    everywhere          ///< Any pair.
};

/// Gives the value k of two non-adjacent nodes: finite, non-negative and symmetric in the nodes. A rule that
/// returns an integer type grows faster. It may be called on several threads at once.
template <class R>
concept GrowthRule =
    std::copy_constructible<R> && requires(const R& rule, const GrowingNetwork& network, Index node) {
        { rule(network, node, node) } -> std::convertible_to<double>;
        { rule.reach } -> std::convertible_to<Reach>;
    };

/// The rules of the Brain Connectivity Toolbox.
enum class Rule {
    spatial,                ///< Distance alone.
    neighbours,             ///< The number of common neighbours: the Economical Clustering model.
    matching,               ///< Twice that number over the sum of the two degrees.
    degree_average,         ///< Of the two degrees.
    degree_difference,      ///< Of the two degrees, without its sign.
    degree_maximum,         ///< Of the two degrees.
    degree_minimum,         ///< Of the two degrees.
    degree_product,         ///< Of the two degrees.
    clustering_average,     ///< Of the two clustering coefficients.
    clustering_difference,  ///< Of the two clustering coefficients, without its sign.
    clustering_maximum,     ///< Of the two clustering coefficients.
    clustering_minimum,     ///< Of the two clustering coefficients.
    clustering_product      ///< Of the two clustering coefficients.
};

/// The rules' names, in the order of their values.
inline constexpr std::array<std::string_view, 13> rule_names = {"spatial",
                                                                "neighbours",
                                                                "matching",
                                                                "degree_average",
                                                                "degree_difference",
                                                                "degree_maximum",
                                                                "degree_minimum",
                                                                "degree_product",
                                                                "clustering_average",
                                                                "clustering_difference",
                                                                "clustering_maximum",
                                                                "clustering_minimum",
                                                                "clustering_product"};

/// The rule with a name in `rule_names`, spelt with `-` or `_`, or with a name in the Brain Connectivity
/// Toolbox.
///
/// @throws Error  For any other name.
inline Rule parse_rule(std::string_view rule_name) {
    constexpr std::array<std::string_view, rule_names.size()> toolbox_names = {
        "sptl",     "neighbors", "matching", "deg_avg", "deg_diff", "deg_max", "deg_min",
        "deg_prod", "clu_avg",   "clu_diff", "clu_max", "clu_min",  "clu_prod"};
    std::string name(rule_name);
    std::replace(name.begin(), name.end(), '-', '_');
    std::string valid_names;
    for (int rule = 0; rule < std::ssize(rule_names); ++rule) {
        if (name == rule_names[rule] || name == toolbox_names[rule]) return static_cast<Rule>(rule);
        valid_names.append(rule == 0 ? "" : ", ").append(rule_names[rule]);
    }
    detail::throw_error("rule_name", "must be one of {}, got '{}'", valid_names, rule_name);
}

}  // namespace nonet::generative
