// LABNet's error rate and power on simulated counts and proportions, as a Markdown table.
// Usage: bench_labnet_counts_study [RUNS [TEXT]]; TEXT selects the cases whose name contains it.
#include <algorithm>
#include <print>
#include <string>
#include <string_view>

#include <nonet/labnet/infer.hpp>

#include "labnet/count_simulation.hpp"

namespace {

using namespace nonet;

enum class Form { counts, estimated_counts, proportions };

struct Case {
    std::string_view name;
    test::CountSimulation simulation;
    Form form = Form::counts;
    Index run_divisor = 1;  // Large cases get fewer runs.
};

labnet::Result<double> infer_simulated(const Case& input, Index pair_count, Index run) {
    test::CountSimulation simulation = input.simulation;
    simulation.pair_count = pair_count;
    RandomStream random = RandomStream(pair_count).fork(run);
    Dense<double> values = test::draw_counts(simulation, random.fork(0));
    labnet::Options options;
    if (input.form != Form::counts) options.counts = true;
    if (input.form == Form::estimated_counts)
        for (double& value : values.reshaped()) value *= random.uniform(0.9, 1.1);
    if (input.form == Form::proportions)
        for (auto sample : values.rowwise()) sample /= sample.sum();
    return labnet::infer(values, options);
}

}  // namespace

int main(int argc, char** argv) {
    const Case cases[] = {
        {"bulk, 500 x 1,000, one gene with 20% of the reads",
         {.sample_count = 500,
          .gene_count = 1000,
          .pair_count = 100,
          .correlation = 0.3,
          .dominant_fraction = 0.2},
         Form::counts,
         2},
        {"bulk, 40 x 300", {.sample_count = 40, .gene_count = 300, .pair_count = 60, .correlation = 0.8}},
        {"bulk, 200 x 20", {.sample_count = 200, .gene_count = 20, .pair_count = 5}},
        {"bulk, 300 x 50, unequal dispersions",
         {.sample_count = 300, .gene_count = 50, .pair_count = 10, .noise_spread = 0.5}},
        {"cells, 50,000 x 100",
         {.sample_count = 50'000,
          .gene_count = 100,
          .pair_count = 20,
          .median_mean = 0.1,
          .mean_deviation = 1},
         Form::counts,
         4},
        {"cells, 2,000 x 300",
         {.sample_count = 2000,
          .gene_count = 300,
          .pair_count = 60,
          .median_mean = 0.5,
          .noise_deviation = 0.8}},
        {"estimated counts, 300 x 300",
         {.sample_count = 300, .gene_count = 300, .pair_count = 60, .median_mean = 3},
         Form::estimated_counts},
        {"proportions, 100 x 30",
         {.sample_count = 100, .gene_count = 30, .pair_count = 6, .median_mean = 1000},
         Form::proportions},
        {"proportions, 500 x 30",
         {.sample_count = 500, .gene_count = 30, .pair_count = 6, .median_mean = 1000},
         Form::proportions},
        {"proportions with zeros, 300 x 100",
         {.sample_count = 300, .gene_count = 100, .pair_count = 20, .median_mean = 2},
         Form::proportions},
    };
    std::println(
        "| Data (samples x genes) | Runs on noise with a link | Precision | Recall |\n|---|---|---|---|");
    for (const Case& input : cases) {
        if (argc > 2 && !input.name.contains(argv[2])) continue;
        const Index run_count = std::max<Index>(1, (argc > 1 ? std::stol(argv[1]) : 20) / input.run_divisor);
        const Index pair_count = input.simulation.pair_count;
        Index false_run_count = 0;
        double link_count = 0;
        double true_count = 0;
        for (Index run = 0; run < run_count; ++run) {
            false_run_count += !infer_simulated(input, 0, run).edges.empty();
            for (const auto& link : infer_simulated(input, pair_count, run).edges) {
                ++link_count;
                true_count += link.source / 2 == link.target / 2 && link.source / 2 < pair_count;
            }
        }
        std::println("| {} | {} of {} | {:.2f} | {:.2f} |", input.name, false_run_count, run_count,
                     true_count / std::max(link_count, 1.0),
                     true_count / static_cast<double>(pair_count * run_count));
    }
}
