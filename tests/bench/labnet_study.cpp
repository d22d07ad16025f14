// LABNet's error rate, precision and recall over many simulations: `bench_labnet_study [RUNS [NAME]]`.
#include <cstdio>
#include <functional>
#include <limits>
#include <print>
#include <string>
#include <vector>

#include <nonet/labnet.hpp>

namespace nonet::bench::gene_graphs {

using labnet::Topology;

struct Setting {
    std::string name;
    labnet::GaussianOptions data = {};
    std::function<void(labnet::Simulation<double>&, labnet::Options&)> adjust = {};
};

void drop_values(labnet::Simulation<double>& simulation, labnet::Options& options) {
    RandomStream random(options.seed);
    for (double& value : simulation.expression.reshaped())
        if (random.uniform() < 0.1) value = std::numeric_limits<double>::quiet_NaN();
}

void drop_block(labnet::Simulation<double>& simulation, labnet::Options&) {
    simulation.expression.topLeftCorner(80, 75).setConstant(std::numeric_limits<double>::quiet_NaN());
}

void keep_factors(labnet::Simulation<double>&, labnet::Options& options) {
    options.factors = 0;
}

void use_factors_as_covariates(labnet::Simulation<double>& simulation, labnet::Options& options) {
    options.covariates = simulation.factors;
}

std::vector<Setting> list_settings() {
    const labnet::GaussianOptions tight{
        .genes = 150, .topology = Topology::modules, .module_density = 0.2, .negative_probability = 0};
    return {
        {"noise", {.genes = 150, .topology = Topology::none}},
        {"noise, 20 samples", {.genes = 150, .samples = 20, .topology = Topology::none}},
        {"noise, half the genes lack 80 samples", {.genes = 150, .topology = Topology::none}, drop_block},
        {"noise, batch", {.genes = 150, .topology = Topology::none, .factors = 1}},
        {"noise, batch, 1,000 genes, 16 samples",
         {.genes = 1000, .samples = 16, .topology = Topology::none, .factors = 1, .factor_strength = 2}},
        {"tree", {.genes = 150}},
        {"stars of 25", {.genes = 150, .topology = Topology::stars}},
        {"stars of 75", {.genes = 150, .topology = Topology::stars, .group_size = 75}},
        {"one star", {.genes = 150, .topology = Topology::stars, .group_size = 150}},
        {"scale-free", {.genes = 150, .topology = Topology::scale_free}},
        {"band", {.genes = 150, .topology = Topology::band}},
        {"modules", {.genes = 150, .topology = Topology::modules}},
        {"random", {.genes = 150, .topology = Topology::random}},
        {"tree, 400 genes, 100 samples", {.genes = 400, .samples = 100}},
        {"tree, 10% missing", {.genes = 150}, drop_values},
        {"tree, batch", {.genes = 150, .factors = 1}},
        {"tree, batch left in", {.genes = 150, .factors = 1}, keep_factors},
        {"tree, batch as covariate", {.genes = 150, .factors = 1}, use_factors_as_covariates},
        {"tree, weak batch", {.genes = 150, .factors = 1, .factor_strength = 0.3}},
        {"tree, three factors", {.genes = 150, .factors = 3}},
        {"stars of 25, batch", {.genes = 150, .topology = Topology::stars, .factors = 1}},
        {"stars of 75, batch", {.genes = 150, .topology = Topology::stars, .group_size = 75, .factors = 1}},
        {"one star, batch", {.genes = 150, .topology = Topology::stars, .group_size = 150, .factors = 1}},
        {"tight modules", tight},
        {"tight modules, no factors removed", tight, keep_factors},
        {"scale-free, correlations 0.6 to 0.85",
         {.genes = 150, .topology = Topology::scale_free, .min_strength = 0.6, .max_strength = 0.85}}};
}

}  // namespace nonet::bench::gene_graphs

int main(int argc, char** argv) {
    using namespace nonet;
    using namespace nonet::bench::gene_graphs;
    const int runs = argc > 1 ? std::stoi(argv[1]) : 50;
    std::print(
        "Means of {} runs at q = 0.1, with 150 genes and 200 samples unless stated.\n\n"
        "| Data | False discovery rate | Recall | Runs with no edge | Factors removed "
        "|\n|---|---|---|---|---|\n",
        runs);
    for (Setting setting : list_settings()) {
        if (argc > 2 && !setting.name.contains(argv[2])) continue;
        Eigen::Array4d means = Eigen::Array4d::Zero();
        for (int run = 1; run <= runs; ++run) {
            setting.data.seed = run;
            auto simulation = labnet::simulate_gaussian(setting.data);
            labnet::Options options{.seed = setting.data.seed + runs, .execution = Execution::serial()};
            if (setting.adjust) setting.adjust(simulation, options);
            const auto result = labnet::infer(simulation.expression, options);
            const Confusion counts = confusion(result.adjacency(), simulation.truth);
            const bool empty = result.edges.empty();
            means += Eigen::Array4d(empty ? 0 : 1 - counts.precision(), counts.recall(), empty ? 1 : 0,
                                    static_cast<double>(result.factor_shares.size())) /
                     runs;
        }
        std::println("| {} | {:.3f} | {:.2f} | {:.2f} | {:.2f} |", setting.name, means[0], means[1], means[2],
                     means[3]);
        std::fflush(stdout);
    }
}
