// The many-seed studies behind docs/gospel.md: the lineage, the rankings of nodes, and node features.
// The first argument is the number of seeds (default 20).
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <print>
#include <string>
#include <utility>
#include <vector>

#include <nonet/gospel.hpp>
#include <nonet/io/read/coordinates.hpp>

#include "support/planted_networks.hpp"

namespace {

using namespace nonet;

template <Real Scalar>
void study_lineage(std::uint64_t seed_count) {
    Index exact_count = 0;
    for (std::uint64_t seed = 1; seed <= seed_count; ++seed) {
        const auto result =
            gospel::infer(gospel::simulate_lineage<Scalar>({.seed = seed}).networks, {.seed = seed});
        const auto is_branch = [](const Edge<Scalar>& edge) {
            return edge.target < 7 && edge.source == (edge.target - 1) / 2 && edge.weight > 0;
        };
        exact_count += result.edges.size() == 6 && std::ranges::all_of(result.edges, is_branch) ? 1 : 0;
    }
    std::println("lineage in {}: exactly the branches, all positive, in {} of {} runs",
                 detail::precision_name<Scalar>, exact_count, seed_count);
}

void study_rankings(std::uint64_t seed_count) {
    for (const Index n : {200, 1000, 5000}) {
        double min_contrast = 1;
        double min_unexplained = 1;
        for (std::uint64_t seed = 1; seed <= seed_count; ++seed) {
            RandomStream random(seed);
            const auto networks = test::draw_copies_with_moved_nodes(n, n / 20, 3, random);
            const auto contrast = gospel::contrast(networks, 0, 1, {.seed = seed});
            const auto unexplained =
                gospel::find_unexplained_nodes(networks, gospel::regress(networks, 0, {.seed = seed}));
            min_contrast = std::min(min_contrast, test::compute_planted_precision(contrast.nodes, n / 20));
            min_unexplained =
                std::min(min_unexplained, test::compute_planted_precision(unexplained[0].nodes, n / 20));
        }
        std::println("{} nodes: lowest average precision in {} runs {:.3f} (contrast), {:.3f} (unexplained)",
                     n, seed_count, min_contrast, min_unexplained);
    }
}

void study_features(const Dense<double>& positions, std::uint64_t seed_count) {
    Dense<double> mixed_units = positions;
    mixed_units.col(0) *= 1000;
    for (const auto& [name, features] : {std::pair{"no features", Dense<double>()},
                                         {"coordinates", positions},
                                         {"x in other units", mixed_units}}) {
        Index true_count = 0;
        Index false_count = 0;
        for (std::uint64_t seed = 1; seed <= seed_count; ++seed) {
            RandomStream random(seed);
            for (const auto& edge : gospel::infer(test::draw_spatial_networks(positions, random),
                                                  {.node_features = features, .seed = seed})
                                        .edges)
                ++(edge.target == 1 ? true_count : false_count);
        }
        std::println("{}: {} of {} true links, {} of {} false", name, true_count, seed_count, false_count,
                     9 * seed_count);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::uint64_t seed_count = argc > 1 ? std::stoul(argv[1]) : 20;
    study_lineage<double>(10 * seed_count);
    study_lineage<float>(10 * seed_count);
    study_rankings(seed_count / 4);
    if (const char* root = std::getenv("NONET_DATA_DIR"))
        study_features(io::read_coordinates(std::filesystem::path(root) / "aging/coordinates.tsv").values,
                       seed_count);
}
