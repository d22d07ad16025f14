#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <nonet/io/read/network_file.hpp>

namespace nonet::io::detail {

template <Real Scalar>
bool has_edges(const Network<Scalar>& network) {
    for (Index column = 0; column < network.dense.cols(); ++column)
        for (Index row = 0; row < column; ++row)
            if (network.dense(row, column) != 0) return true;
    return network.sparse.nonZeros() > 0;
}

/// Throws if the networks split into groups with no label in common, which nearly always means different
/// kinds of ID. The networks of one file form one group.
template <Real Scalar>
void check_shared_ids(const NetworkQueue<Scalar>& networks) {
    const auto is_labelled = [](const Network<Scalar>& network) { return network.nodes.labelled; };
    if (networks.size() < 2 || !std::ranges::all_of(networks, is_labelled)) return;
    std::vector<Index> groups(networks.size());
    std::iota(groups.begin(), groups.end(), Index{0});
    const auto merge_groups = [&](Index from, Index to) {
        if (from != to) std::ranges::replace(groups, from, to);
    };
    Labels labels;
    std::vector<Index> first_network;
    for (Index index = 0; index < std::ssize(networks); ++index) {
        if (index > 0 && networks[index].file == networks[index - 1].file) groups[index] = groups[index - 1];
        for (const std::string& label : networks[index].nodes.labels) {
            const int id = labels.add(label);
            if (id == std::ssize(first_network)) first_network.push_back(index);
            merge_groups(groups[index], groups[first_network[id]]);
        }
    }
    std::vector<Index> sizes(networks.size());
    std::vector<Index> with_edges;
    for (Index index = 0; index < std::ssize(networks); ++index) {
        if (!has_edges(networks[index])) continue;
        with_edges.push_back(index);
        ++sizes[groups[index]];
    }
    if (with_edges.empty()) return;
    const auto [smallest, largest] = std::ranges::minmax_element(with_edges, [&](Index a, Index b) {
        return std::pair(sizes[groups[a]], groups[a]) < std::pair(sizes[groups[b]], groups[b]);
    });
    if (groups[*smallest] == groups[*largest]) return;
    const Network<Scalar>& outlier = networks[*smallest];
    const Network<Scalar>& other = networks[*largest];
    throw_input_error(
        outlier.file,
        "none of the nodes of {} ({}) is in {} ({}){}; all networks must use the same kind of ID",
        quote_text(outlier.name), format_examples(outlier.nodes.labels), quote_text(other.name),
        format_examples(other.nodes.labels),
        sizes[groups[*largest]] > 1 ? " or the networks that overlap it" : "");
}

}  // namespace nonet::io::detail
