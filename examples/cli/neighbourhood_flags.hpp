// The flags that define a node's neighbourhood and the significance level of its enrichment.
#pragma once

#include <algorithm>
#include <format>
#include <optional>
#include <string>

#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/io/results/enrichment_json.hpp>

#include "command.hpp"
#include "summary.hpp"

namespace nonet::cli {

/// `--distance`, `--edge-length`, `--radius`, `--radius-percentile` and `--alpha`.
struct NeighbourhoodFlags {
    std::optional<Distance> distance;
    std::optional<EdgeLength> edge_length;
    std::optional<double> radius;
    std::optional<double> radius_percentile;
    std::optional<double> significance_level;

    void declare_flags(Flags& flags, bool is_enrich_command) {
        flags.add_option(
            "--distance", is_enrich_command ? "hops|path|line" : "hops|path", distance,
            "What a neighbourhood's radius measures (default: hops if edges have no lengths, else path)");
        flags.add_option(
            "--edge-length",
            is_enrich_command ? "line|log|inverse|weight|relative" : "log|inverse|weight|relative",
            edge_length,
            std::format("An edge's length on a path: {}-log w, 1/w, w or max(w)/w (default: {}log for "
                        "probabilities, else inverse)",
                        is_enrich_command ? "the line between its ends, " : "",
                        is_enrich_command ? "line, else relative; with --radius or --alpha, " : ""));
        flags.add_option("--radius", "R", radius, "The radius of each node's neighbourhood");
        flags
            .add_option("--radius-percentile", "P", radius_percentile,
                        "Or the radius that covers this percentage of all pairs (default 0.5)")
            .excludes("--radius");
        flags.add_option("--alpha", "A", significance_level,
                         std::format("A node is enriched if its unadjusted p-value is below this ({})",
                                     is_enrich_command ? "in place of --fdr" : "default 0.001"));
    }

    /// True if any of the flags was given.
    [[nodiscard]] bool is_any_given() const {
        return distance || edge_length || radius || radius_percentile || significance_level;
    }

    [[nodiscard]] NeighbourhoodOptions get_options(const Context& context) const {
        return {.distance = distance.value_or(Distance::automatic),
                .edge_length = edge_length.value_or(EdgeLength::automatic),
                .radius = radius,
                .radius_percentile = radius_percentile.value_or(NeighbourhoodOptions{}.radius_percentile),
                .execution = context.execution};
    }

    /// True if the distance or the edge length is computed from coordinates.
    [[nodiscard]] bool needs_coordinates() const {
        return distance == Distance::line || edge_length == EdgeLength::line;
    }
};

/// "2 hops" or "a path of 0.81".
inline std::string format_radius(Distance distance, double radius) {
    if (distance == Distance::hops) return format_count(static_cast<Index>(std::min(radius, 1e9)), "hop");
    return std::format("a {} of {}", io::get_enum_name(distance), format_significant(radius, 4));
}

}  // namespace nonet::cli
