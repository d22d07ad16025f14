#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <string>
#include <vector>

#include <nonet/gospel/result.hpp>
#include <nonet/plot/charts/network.hpp>
#include <nonet/plot/charts/quantile_bins.hpp>

namespace nonet::plot {

/// Named networks and the links among them: a GOSPEL result, or a reference for one.
struct LinkedNetworks {
    std::string name = {};                   ///< Such as a disease.
    std::vector<std::string> networks = {};  ///< All different.
    std::vector<Edge<double>> edges = {};    ///< Each pair once.
    std::vector<double> sizes = {};          ///< A number for each network, or none.
    std::string size_name = {};              ///< What those numbers are.
    std::vector<std::string> groups = {};  ///< A community or category for each network (may be ""), or none.
    std::string group_name = {};           ///< What those are.
};

/// A result's links, with its networks sized by R² and coloured by community.
template <Real Scalar>
LinkedNetworks linked_networks(const gospel::Result<Scalar>& result,
                               std::string name = "Network of networks") {
    LinkedNetworks linked{.name = std::move(name),
                          .networks = result.names,
                          .size_name = "Explained (R²)",
                          .group_name = "Community"};
    for (const auto& [source, target, weight] : result.edges)
        linked.edges.push_back({source, target, static_cast<double>(weight)});
    linked.sizes.assign(result.names.size(), std::nan(""));
    for (const gospel::Regression<Scalar>& regression : result.regressions)
        linked.sizes.at(regression.response) = static_cast<double>(regression.r_squared);
    for (const Index community : result.communities) {
        const bool is_singleton = std::ranges::count(result.communities, community) == 1;
        linked.groups.push_back(is_singleton ? "" : std::to_string(community));
    }
    return linked;
}

namespace detail {

/// Names, indexed in the order of their first occurrence.
struct NameTable {
    std::vector<std::string> names;
    std::map<std::string, Index> indices;

    Index add_name(const std::string& name) {
        const auto [entry, added] = indices.emplace(name, std::ssize(names));
        if (added) names.push_back(name);
        return entry->second;
    }
};

inline void check_linked_networks(const LinkedNetworks& linked) {
    const Index count = std::ssize(linked.networks);
    check_argument((linked.sizes.empty() || std::ssize(linked.sizes) == count) &&
                       (linked.groups.empty() || std::ssize(linked.groups) == count),
                   "results",
                   "must have no sizes and groups or one for each of {} networks, got {} and {} in '{}'",
                   count, linked.sizes.size(), linked.groups.size(), linked.name);
    for (const auto& [source, target, weight] : linked.edges)
        check_argument(std::min(source, target) >= 0 && std::max(source, target) < count, "results",
                       "must have edges with ends in [0, {}), got ({}, {}) in '{}'", count, source, target,
                       linked.name);
}

/// What the panels of one figure share: the networks, their groups and the classes.
struct SharedScale {
    NameTable networks;
    NameTable groups;
    std::vector<Node> nodes;
    QuantileBins sizes{{}, {}};
    QuantileBins widths{{}, {}};

    explicit SharedScale(const std::vector<LinkedNetworks>& results) {
        std::vector<double> pooled_sizes;
        std::vector<double> pooled_weights;
        std::size_t unlinked = 0;
        for (const LinkedNetworks& linked : results) {
            check_linked_networks(linked);
            for (std::size_t k = 0; k < linked.networks.size(); ++k) {
                if (networks.add_name(linked.networks[k]) < std::ssize(nodes)) continue;
                const bool grouped =
                    &linked == results.data() && !linked.groups.empty() && !linked.groups[k].empty();
                nodes.push_back(
                    {.name = linked.networks[k], .group = grouped ? groups.add_name(linked.groups[k]) : -1});
            }
            if (linked.size_name == results[0].size_name)
                pooled_sizes.insert(pooled_sizes.end(), linked.sizes.begin(), linked.sizes.end());
            for (const Edge<double>& edge : linked.edges) pooled_weights.push_back(std::abs(edge.weight));
            const std::size_t pairs = linked.networks.size() * (linked.networks.size() - 1) / 2;
            unlinked += pairs - std::min(pairs, linked.edges.size());
        }
        sizes = QuantileBins(pooled_sizes, {0.3, 0.6});
        widths = QuantileBins(pooled_weights, {0.7, 0.8, 0.9}, unlinked);
    }

    [[nodiscard]] std::vector<Line> make_lines(const LinkedNetworks& linked) const {
        std::vector<Line> drawn;
        for (const auto& [source, target, weight] : linked.edges)
            drawn.push_back({networks.indices.at(linked.networks[source]),
                             networks.indices.at(linked.networks[target]), widths.get_level(std::abs(weight)),
                             weight < 0 ? 1 : 0, format_number(weight)});
        return drawn;
    }
};

}  // namespace detail

/// Networks of networks on one layout and one scale: the paper's Fig. 3, or with several its Fig. 5.
///
/// Sizes fall into three classes, cut at the 30th and 60th percentiles over all panels that have the
/// first one's `size_name`. Widths are cut at the 70th, 80th and 90th percentiles of the weights'
/// magnitudes over all pairs, or over the links alone if they are under 30% of the pairs. Colours
/// follow the first panel's groups.
///
/// @param results  The networks of networks to draw.
/// @param options  For the width, the height and the seed of each panel.
inline std::vector<Figure> networks_of_networks(const std::vector<LinkedNetworks>& results,
                                                NetworkOptions options = {}) {
    if (results.empty()) return {};
    const detail::SharedScale scale(results);
    std::vector<Line> pooled_lines;
    for (const LinkedNetworks& linked : results) {
        const std::vector<Line> lines = scale.make_lines(linked);
        pooled_lines.insert(pooled_lines.end(), lines.begin(), lines.end());
        options.min_line_count = std::max(options.min_line_count, lines.size());
    }
    if (options.positions.empty()) options.positions = layout(scale.nodes, pooled_lines, options);
    options.labels = 400;
    options.group_title = results[0].group_name + (results.size() > 1 ? " (first panel)" : "");
    options.groups = scale.groups.names;
    if (options.groups.size() > 14) options.groups = {std::format("one of {}", options.groups.size())};
    options.strength_title = "Weight";
    options.strengths = scale.widths.get_legend();
    if (std::ranges::any_of(pooled_lines, [](const Line& line) { return line.kind == 1; }))
        options.kinds = {"", "negative"};

    std::vector<Figure> figures;
    for (const LinkedNetworks& linked : results) {
        const bool sized = !linked.sizes.empty() && linked.size_name == results[0].size_name;
        std::vector<Node> nodes = scale.nodes;
        for (Node& node : nodes) node = {node.name, 0, -1, "not in this result"};
        for (std::size_t k = 0; k < linked.networks.size(); ++k) {
            const Index node = scale.networks.indices.at(linked.networks[k]);
            nodes[node] = scale.nodes[node];
            if (!sized) continue;
            nodes[node].size = scale.sizes.get_level(linked.sizes[k]);
            nodes[node].note = linked.size_name + ' ' + detail::format_number(linked.sizes[k]);
        }
        const bool has_ungrouped =
            std::ranges::any_of(nodes, [](const Node& node) { return node.group < 0; });
        options.title = linked.name;
        options.ungrouped = has_ungrouped && !options.groups.empty() ? "none" : "";
        options.size_title = linked.size_name;
        options.sizes = sized ? scale.sizes.get_legend() : std::vector<Level>{};
        figures.push_back(network(nodes, scale.make_lines(linked), options));
    }
    return figures;
}

}  // namespace nonet::plot
