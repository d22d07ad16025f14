// Table 2 of Kawakubo et al. (2019): how well four relevant predictors are found among thirty.
//
//     paper_gospel [--quick | --full] [--runs N] [--paper-runs N] [--out DIR]
#include <array>
#include <cstdio>
#include <format>
#include <print>
#include <string>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/simulate.hpp>
#include <nonet/plot/charts/bars.hpp>

#include "paper.hpp"

namespace nonet::papers::kawakubo {

using gospel::Signal;
using gospel::Topology;

constexpr std::array topology_names = {"random", "scale-free", "small-world"};
constexpr std::array signal_names = {"additive", "non-additive"};
constexpr std::array<Index, 3> node_counts = {500, 1000, 2000};
// The published mean F, by node count, signal and topology.
constexpr double published_gospel[3][2][3] = {
    {{1, 1, 1}, {0.999, 1, 1}}, {{1, 1, 1}, {1, 1, 1}}, {{1, 1, 1}, {1, 1, 1}}};
constexpr double published_lasso[3][2][3] = {{{0.273, 0.964, 0.238}, {0.288, 0.235, 0.256}},
                                             {{0.276, 1.000, 0.248}, {0.246, 0.235, 0.251}},
                                             {{0.244, 1.000, 0.243}, {0.245, 0.241, 0.235}}};

/// The F measure of GOSPEL, and of the baseline with lambda_1 = 0.
struct FMeasures {
    double fused = 0;
    double lasso = 0;
};

/// The mean F measures of simulations with kernel noise.
FMeasures compute_mean_f(const gospel::SimulationOptions& setting, Index setting_index,
                         const gospel::Options& options, Index run_count) {
    const auto run_simulation = [&](Index run_index) {
        RandomStream random = RandomStream().fork(setting_index).fork(run_index);
        gospel::SimulationOptions simulation_options = setting;
        simulation_options.seed = random.bits();
        gospel::Options run_options = options;
        run_options.seed = random.bits();
        run_options.execution = Execution::serial();

        const auto simulation = gospel::simulate<float>(simulation_options);
        const auto alignments = gospel::align_with_noise(simulation, run_options);
        const auto compute_f = [&](bool fuse) {
            run_options.fuse = fuse;
            return simulation.f_measure(
                gospel::regress(alignments, simulation.response(), run_options).regressions[0]);
        };
        return FMeasures{.fused = compute_f(true), .lasso = compute_f(false)};
    };
    FMeasures mean;
    parallel_for({}, "runs", run_count, run_simulation, [&](Index, const FMeasures& f) {
        mean.fused += f.fused / static_cast<double>(run_count);
        mean.lasso += f.lasso / static_cast<double>(run_count);
    });
    return mean;
}

Index get_run_count(const Flags& flags, const std::string& flag, Index default_count) {
    const std::string& text = flags.values.at(flag);
    const Index count = text.empty() ? default_count : std::stol(text);
    if (count <= 0) throw Error({.argument = flag, .cause = std::format("must be positive, got {}", count)});
    return count;
}

plot::Figure draw_setting(const std::string& title, const FMeasures& published, const FMeasures& defaults,
                          const FMeasures& paper) {
    return plot::bars({{.name = "published", .value = published.fused},
                       {.name = "default", .value = defaults.fused},
                       {.name = "paper()", .value = paper.fused},
                       {.name = "published, λ₁ = 0", .value = published.lasso, .group = 1},
                       {.name = "default, λ₁ = 0", .value = defaults.lasso, .group = 1},
                       {.name = "paper(), λ₁ = 0", .value = paper.lasso, .group = 1}},
                      {.title = "n = " + title, .axis = {.label = "Mean F"}, .width = 340});
}

std::vector<plot::Figure> reproduce_table(const Flags& flags) {
    const Index run_count = get_run_count(flags, "--runs", flags.select_by_effort(1, 30, 100));
    const Index paper_run_count = get_run_count(flags, "--paper-runs", run_count);

    std::println("Mean F with kernel noise: {} runs of the default, {} of paper()\n", run_count,
                 paper_run_count);
    std::println("{:32} {:>22} {:>30}", "", "GOSPEL", "lambda_1 = 0");
    std::println("{0:32} {1:>9} {2:>7} {3:>7}   {1:>9} {2:>7} {3:>7}", "", "published", "default", "paper()");
    std::vector<plot::Figure> figures;
    for (Index size = 0; size < (flags.full ? 3 : 1); ++size) {
        for (Index signal = 0; signal < 2; ++signal) {
            for (Index topology = 0; topology < (flags.quick ? 1 : 3); ++topology) {
                const gospel::SimulationOptions setting{.nodes = node_counts[size],
                                                        .topology = static_cast<Topology>(topology),
                                                        .signal = static_cast<Signal>(signal)};
                const Index setting_index = std::ssize(figures);
                const FMeasures published{published_gospel[size][signal][topology],
                                          published_lasso[size][signal][topology]};
                const FMeasures defaults = compute_mean_f(setting, setting_index, {}, run_count);
                const FMeasures paper =
                    compute_mean_f(setting, setting_index, gospel::Options::paper(), paper_run_count);
                const std::string title =
                    std::format("{}, {}, {}", setting.nodes, signal_names[signal], topology_names[topology]);
                std::println("{:32} {:9.3f} {:7.3f} {:7.3f}   {:9.3f} {:7.3f} {:7.3f}", title,
                             published.fused, defaults.fused, paper.fused, published.lasso, defaults.lasso,
                             paper.lasso);
                std::fflush(stdout);
                figures.push_back(draw_setting(title, published, defaults, paper));
            }
        }
    }
    return {plot::panels(figures, 3)};
}

}  // namespace nonet::papers::kawakubo

int main(int argc, char** argv) {
    return nonet::papers::run_program({argv, argv + argc}, {"--runs", "--paper-runs"},
                                      nonet::papers::kawakubo::reproduce_table);
}
