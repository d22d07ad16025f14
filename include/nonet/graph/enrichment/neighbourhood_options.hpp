// The definition of a node's neighbourhood.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nonet/core/execution.hpp>

namespace nonet {

/// The distance between two nodes.
enum class Distance {
    automatic,  ///< `hops` if all weights are equal and there are no coordinates; otherwise `path`.
    hops,       ///< The minimum number of edges between them.
    path,       ///< The shortest path over the edges' lengths.
    line,       ///< The Euclidean distance between their coordinates.
};

/// The length of an edge of weight w.
enum class EdgeLength {
    automatic,  ///< `line` with coordinates; else `relative`, or see `absolute_weights`.
    line,       ///< The Euclidean distance between its ends.
    log,        ///< -log w, for probabilities.
    inverse,    ///< 1 / w, for other similarities.
    weight,     ///< w, for weights that are lengths already.
    relative,   ///< (The largest weight) / w, which does not depend on the weights' unit.
};

/// Options of `neighbourhoods`.
struct NeighbourhoodOptions {
    Distance distance = Distance::automatic;         ///< What the radius measures.
    EdgeLength edge_length = EdgeLength::automatic;  ///< For `Distance::path`.
    std::optional<double> radius = {};               ///< If unset, `radius_percentile` determines it.
    /// The radius is the smallest that covers this percentage of all pairs of nodes, or every connected pair.
    double radius_percentile = 0.5;
    /// If true, or if `radius` is set, the weights' unit matters: without coordinates, the automatic edge
    /// length is `log` if the weights vary within (0, 1], and otherwise `inverse`.
    bool absolute_weights = false;
    std::vector<std::string> names = {};  ///< Of the nodes, for messages and results; indices by default.
    Execution execution = {};             ///< Threads and progress.
};

}  // namespace nonet
