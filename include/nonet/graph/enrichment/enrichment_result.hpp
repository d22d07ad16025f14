// The options and the result of `enrichment`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/graph/enrichment/neighbourhood_options.hpp>

namespace nonet {

/// Options of `enrichment`.
struct EnrichmentOptions {
    /// If set, it replaces `fdr`: a node is enriched if its unadjusted p-value is below this.
    std::optional<double> alpha = {};
    /// For each numeric attribute. If unset, 9,999 with `alpha`, and otherwise none: p is computed
    /// analytically.
    std::optional<Index> permutations = {};
    double fdr = 0.05;                    ///< A node is enriched if its q-value is at most this.
    std::vector<std::string> names = {};  ///< Of the attributes, for messages and the result.
    std::uint64_t seed = default_seed;    ///< Of the permutations.
    Execution execution = {};             ///< Threads and progress.
};

/// The enrichment of one attribute.
struct AttributeEnrichment {
    std::string name = {};             ///< Its name, or its index as text.
    bool numeric = false;              ///< True if it has values other than 0 and 1.
    Index known_count = 0;             ///< Nodes at which it is not NaN.
    double total = 0;                  ///< Its sum: for a binary attribute, the number of nodes that have it.
    std::vector<Index> enriched = {};  ///< The nodes with q <= fdr or p < alpha, highest score first.
    double min_q = 1;                  ///< The q-value of the node with the highest score.
};

/// `Neighbourhoods` without their members.
struct NeighbourhoodSummary {
    Distance distance = Distance::hops;              ///< The one used.
    EdgeLength edge_length = EdgeLength::automatic;  ///< The one used, for `Distance::path`.
    double radius = 0;                               ///< The one used.
    double mean_size = 0;                            ///< The mean number of nodes in a neighbourhood.
    double size_deviation = 0;                       ///< The standard deviation of that number.
    NeighbourhoodOptions options = {};               ///< The options that made them.
};

/// SAFE enrichment of every attribute at every node.
struct EnrichmentResult {
    Dense<double> scores = {};                         ///< Nodes x attributes: -log10 p.
    std::vector<AttributeEnrichment> attributes = {};  ///< One for each column.
    std::vector<std::string> warnings = {};            ///< About attributes that cannot be enriched.
    std::vector<std::string> node_names = {};          ///< One for each row.
    NeighbourhoodSummary neighbourhoods = {};          ///< Those that were tested.
    EnrichmentOptions options = {};                    ///< The options used, without their execution.
    Dense<double> q_values = {};  ///< Nodes x attributes: Benjamini-Hochberg over all entries.
};

/// The indices of the `max_count` attributes with the most enriched nodes, in descending order of that count.
/// Ties go to the lower index.
inline std::vector<Index> rank_attributes(const EnrichmentResult& result, Index max_count) {
    std::vector<Index> ranking;
    for (Index index = 0; index < std::ssize(result.attributes); ++index) {
        const auto position = std::ranges::partition_point(ranking, [&](Index ranked) {
            return result.attributes[ranked].enriched.size() >= result.attributes[index].enriched.size();
        });
        ranking.insert(position, index);
        if (std::ssize(ranking) > max_count) ranking.pop_back();
    }
    return ranking;
}

}  // namespace nonet
