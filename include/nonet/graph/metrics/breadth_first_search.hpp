// Multi-source breadth-first search, with one bit for each source.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include <nonet/graph/unweighted_graph.hpp>

namespace nonet::detail {

/// The number of sources that one search advances together.
inline constexpr Index sources_per_search = 256;

/// A subset of a search's sources.
struct alignas(32) SourceSet {
    std::array<std::uint64_t, sources_per_search / 64> words{};

    SourceSet& operator|=(const SourceSet& other) {
        for (Index word = 0; word < std::ssize(words); ++word) words[word] |= other.words[word];
        return *this;
    }

    /// The set difference.
    SourceSet operator-(const SourceSet& other) const {
        SourceSet difference;
        for (Index word = 0; word < std::ssize(words); ++word)
            difference.words[word] = words[word] & ~other.words[word];
        return difference;
    }

    [[nodiscard]] Index size() const {
        Index count = 0;
        for (const std::uint64_t word : words) count += std::popcount(word);
        return count;
    }
};

/// A node, and the sources whose distance to it is the frontier's.
struct FrontierNode {
    SourceSet sources;
    Index node = 0;
};

/// Searches from up to `sources_per_search` consecutive nodes, and calls visit(frontier) for the distances
/// 1, 2, ... in turn. No edge is traversed more often than separate searches would traverse it.
template <std::invocable<std::span<const FrontierNode>> Visit>
void search_breadth_first(const UnweightedGraph& graph, Index first_source, Visit visit) {
    const Index node_count = graph.nodes();
    const Index source_count = std::min(sources_per_search, node_count - first_source);
    std::vector<SourceSet> visited(node_count);
    std::vector<FrontierNode> frontier;
    for (Index source = 0; source < source_count; ++source) {
        visited[first_source + source].words[source / 64] = std::uint64_t{1} << (source % 64);
        frontier.push_back({visited[first_source + source], first_source + source});
    }
    std::vector<SourceSet> discovered = visited;
    std::vector<FrontierNode> next;
    for (Index unvisited_count = source_count * (node_count - 1); unvisited_count > 0; frontier.swap(next)) {
        next.clear();
        const auto enqueue_node = [&](Index node) {
            const SourceSet new_sources = discovered[node] - visited[node];
            if (new_sources.size() == 0) return;
            unvisited_count -= new_sources.size();
            visited[node] = discovered[node];
            next.push_back({new_sources, node});
        };
        Index traversed_count = 0;
        for (const FrontierNode& current : frontier) {
            const SourceSet sources = current.sources;  // A copy cannot alias `discovered`.
            for (const Index neighbour : graph.neighbours(current.node)) discovered[neighbour] |= sources;
            traversed_count += graph.degree(current.node);
        }
        if (traversed_count < node_count) {
            for (const FrontierNode& current : frontier)
                for (const Index neighbour : graph.neighbours(current.node)) enqueue_node(neighbour);
        } else {
            for (Index node = 0; node < node_count; ++node) enqueue_node(node);
        }
        if (next.empty()) return;
        visit(std::span<const FrontierNode>(next));
    }
}

}  // namespace nonet::detail
