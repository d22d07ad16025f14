// The flags of the disease study in `nonet gospel`.
#pragma once

#include <filesystem>
#include <optional>

#include <nonet/gospel/study_result.hpp>
#include <nonet/io/read/references.hpp>

#include "command.hpp"
#include "neighbourhood_flags.hpp"

namespace nonet::cli {

/// `--risk-genes` with its options, `--compare`, `--ontology` and `--positions`.
struct StudyFlags {
    std::filesystem::path risk_genes;
    NeighbourhoodFlags neighbourhood;
    std::optional<double> min_enrichment;
    io::ReferenceFiles reference_files;

    void declare_flags(Flags& flags) {
        flags
            .add_option("--risk-genes", "FILE", risk_genes,
                        "Keep only the nodes that are enriched for these in some network")
            .sets("risk_genes");
        neighbourhood.declare_flags(flags, false);
        flags.add_option("--min-enrichment", "S", min_enrichment,
                         "Leave out networks whose mean -log10 p is below this");
        flags.add_repeated("--compare", "FILE", reference_files.networks,
                           "Compare the links with a reference network or an earlier result.json");
        flags.add_option("--ontology", "FILE", reference_files.ontology,
                         "Compare with terms within three steps, from lines of: child parent");
        flags.add_option("--positions", "FILE", reference_files.positions,
                         "Compare with the closest 35% of pairs, from lines of: network x y z");
    }

    /// True if any reference was given.
    [[nodiscard]] bool has_references() const {
        return !reference_files.networks.empty() || !reference_files.ontology.empty() ||
               !reference_files.positions.empty();
    }

    /// The options for `gospel::study`, without names; none without `--risk-genes`.
    [[nodiscard]] std::optional<gospel::StudyOptions> get_options(const Context& context) const {
        if (risk_genes.empty()) {
            check_usage(!neighbourhood.is_any_given() && !min_enrichment, "",
                        "--alpha, --min-enrichment and the flags of distance and radius need --risk-genes");
            return std::nullopt;
        }
        check_usage(!context.demo, "", "give --risk-genes or --demo, not both");
        check_usage(!neighbourhood.needs_coordinates(), "",
                    "straight lines need coordinates, which only nonet enrich takes");
        return gospel::StudyOptions{
            .neighbourhoods = neighbourhood.get_options(context),
            .alpha = neighbourhood.significance_level.value_or(gospel::StudyOptions{}.alpha),
            .min_enrichment = min_enrichment.value_or(0)};
    }
};

}  // namespace nonet::cli
