// The simulation of `nonet gospel --demo`, and its known answer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include <nonet/core/format_message.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/simulate_lineage.hpp>
#include <nonet/io/network.hpp>
#include <nonet/io/results/encode.hpp>

namespace nonet::cli {

/// The default tree of `gospel::simulate_lineage`, with names.
struct GospelDemo {
    static constexpr const char* description =
        "Known answer: each network keeps half of its parent's edges, along this tree.\n"
        "\n"
        "    root ─┬─ A ─┬─ A1\n"
        "          │     └─ A2\n"
        "          └─ B ─┬─ B1        unrelated\n"
        "                └─ B2\n"
        "\n"
        "All seven relatives are alike, but only the 6 branches should be links.\n\n";

    std::vector<std::string> names = {"root", "A", "B", "A1", "A2", "B1", "B2", "unrelated"};
    gospel::Lineage<double> lineage;

    explicit GospelDemo(std::uint64_t seed) : lineage(gospel::simulate_lineage({.seed = seed})) {}

    template <Real Scalar>
    [[nodiscard]] io::Networks<Scalar> get_networks() const {
        io::Networks<Scalar> networks{.names = names, .nodes = {.labelled = false}};
        for (const Sparse<double>& network : lineage.networks)
            networks.sparse.emplace_back(network.cast<Scalar>());
        for (Index node = 0; node < lineage.networks[0].rows(); ++node) {
            networks.nodes.labels.push_back(std::to_string(node + 1));
            networks.nodes.rows.push_back(node);
        }
        return networks;
    }

    /// Compares the links of a network of networks with the branches.
    [[nodiscard]] std::string summarise_recovery(const gospel::Result<double>& result) const {
        const std::vector<Index> parents = gospel::LineageOptions().parents;
        const Index found_count = std::ranges::count_if(
            result.edges, [&](const Edge<double>& edge) { return parents[edge.target] == edge.source; });
        return std::format("\nFound {} of the {} branches, and {}.\n", found_count, lineage.edges.size(),
                           format_count(std::ssize(result.edges) - found_count, "other link"));
    }

    [[nodiscard]] io::Json encode_truth() const {
        io::Json truth;
        for (const auto& [source, target, weight] : lineage.edges)
            truth["edges"].push_back({{"source", names[source]}, {"target", names[target]}});
        return truth;
    }
};

}  // namespace nonet::cli
