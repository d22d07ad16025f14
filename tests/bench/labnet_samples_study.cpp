// LABNet on dependent samples: `bench_labnet_samples_study [RUNS [SAMPLES GENES [NAME [NETWORKS]]]]`.
//
// NETWORKS has a letter for each column to compute: (n)oise, (p)airs, (s)tars, (m)odules, one (g)ene of
// noise.
#include <cstdio>
#include <format>
#include <print>
#include <string>
#include <vector>

#include "labnet/dependent_samples.hpp"

namespace nonet::bench::dependent_samples {

using namespace nonet::test;

struct Setting {
    std::string name;
    Dependence dependence = {};
    Index subject_size = 0;  // If positive, the subjects are known.
};

std::vector<Setting> list_settings(Index sample_count) {
    return {{"independent"},
            {"batches of 10", make_batches(std::max<Index>(sample_count / 10, 2))},
            {"batches of 4", make_batches(sample_count / 4)},
            {"pairs, r = 0.7", make_pairs(0.7)},
            {"two samples per donor", make_batches(sample_count / 2, 0.7)},
            {"technical replicates", make_replicates(2, 0.7)},
            {"known technical replicates", make_replicates(2, 0.7), 2},
            {"AR(0.5)", make_drift(0.5)},
            {"AR(0.9)", make_drift(0.9)},
            {"5% outliers", make_outliers(std::max<Index>(sample_count / 20, 1))},
            {"missing values, batches of 10",
             add_missing_values(make_batches(std::max<Index>(sample_count / 10, 2)))},
            {"missing values, AR(0.9)", add_missing_values(make_drift(0.9))}};
}

std::vector<Edge<double>> draw_links(char network, Index gene_count, std::uint64_t seed) {
    using labnet::Topology;
    if (network == 'p') return list_disjoint_pairs(gene_count / 5);
    const Topology topology = network == 's'   ? Topology::stars
                              : network == 'm' ? Topology::modules
                                               : Topology::none;
    return labnet::simulate_network({.genes = gene_count,
                                     .topology = topology,
                                     .module_density = 0.2,
                                     .negative_probability = 0,
                                     .seed = seed});
}

/// The fraction of runs with a link on noise; otherwise the mean precision and recall.
std::string measure_cell(const Setting& setting, char network, Index sample_count, Index gene_count,
                         int runs) {
    double precision = 0;
    double recall = 0;
    double linked_runs = 0;
    for (int run = 1; run <= runs; ++run) {
        const auto seed = static_cast<std::uint64_t>(run + 1000 * gene_count);
        const auto data = simulate_dependent_samples(draw_links(network, gene_count, seed), sample_count,
                                                     gene_count, setting.dependence, seed);
        labnet::Options options{.seed = seed + 1, .execution = Execution::serial()};
        for (Index i = 0; setting.subject_size > 0 && i < sample_count; ++i)
            options.subjects.push_back(i / setting.subject_size);
        const auto result = network == 'g' ? labnet::neighbourhood(data.expression, run % gene_count, options)
                                           : labnet::infer(data.expression, options);
        const Confusion counts = confusion(result.adjacency(), data.truth);
        linked_runs += result.edges.empty() ? 0 : 1;
        precision += result.edges.empty() ? 1 : counts.precision();
        recall += counts.recall();
    }
    if (network == 'n' || network == 'g') return std::format("{:.0f}%", 100 * linked_runs / runs);
    return std::format("{:.2f}, {:.2f}", precision / runs, recall / runs);
}

}  // namespace nonet::bench::dependent_samples

int main(int argc, char** argv) {
    using namespace nonet::bench::dependent_samples;
    const int runs = argc > 1 ? std::stoi(argv[1]) : 30;
    const int sample_count = argc > 3 ? std::stoi(argv[2]) : 100;
    const int gene_count = argc > 3 ? std::stoi(argv[3]) : 300;
    for (const Setting& setting : list_settings(sample_count)) {
        if (argc > 4 && !setting.name.contains(argv[4])) continue;
        std::print("| {} |", setting.name);
        for (const char network : std::string(argc > 5 ? argv[5] : "npsmg"))
            std::print(" {} |", measure_cell(setting, network, sample_count, gene_count, runs));
        std::println("");
        std::fflush(stdout);
    }
}
