// GOSPEL's accuracy on simulations and its false links on shuffled networks: the table of docs/gospel.md.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <print>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/gospel/simulate.hpp>
#include <nonet/io/read/networks.hpp>

namespace {

using namespace nonet;

/// Table 2's six settings: the overall and the minimum mean F, and the mean F without fusion.
void evaluate_simulations(Index node_count, Index run_count, bool has_noise) {
    constexpr Index setting_count = 6;
    double min_mean_f = 1;
    double fused_f_sum = 0;
    double lasso_f_sum = 0;
    std::size_t false_predictor_count = 0;
    for (Index setting = 0; setting < setting_count; ++setting) {
        double f_sum = 0;
        for (Index run = 0; run < run_count; ++run) {
            const gospel::Options options{.seed = RandomStream().fork(setting).fork(run).bits()};
            const auto simulation = gospel::simulate({.nodes = node_count,
                                                      .topology = static_cast<gospel::Topology>(setting % 3),
                                                      .signal = static_cast<gospel::Signal>(setting / 3),
                                                      .seed = options.seed + 1});
            const auto alignments = has_noise ? gospel::align_with_noise(simulation, options)
                                              : align_networks(simulation.networks, options.alignment());
            const Index response = simulation.response();
            f_sum += simulation.f_measure(gospel::regress(alignments, response).regressions[0]);
            lasso_f_sum +=
                simulation.f_measure(gospel::regress(alignments, response, {.fuse = false}).regressions[0]);
            false_predictor_count += gospel::regress(alignments, response - 1).edges.size();
        }
        min_mean_f = std::min(min_mean_f, f_sum / static_cast<double>(run_count));
        fused_f_sum += f_sum;
    }
    const auto total_count = static_cast<double>(setting_count * run_count);
    std::println(
        "n = {}, {} x {} runs, noise {:d}: F {:.3f} (worst setting {:.3f}), without fusion {:.3f}; an "
        "unrelated "
        "response kept {}",
        node_count, setting_count, run_count, has_noise, fused_f_sum / total_count, min_mean_f,
        lasso_f_sum / total_count, false_predictor_count);
}

/// The links among real networks, and among copies whose nodes are shuffled independently.
void count_false_links(const std::filesystem::path& path, bool is_multiplex, Index run_count) {
    const auto networks = io::read_networks({path}, {.multiplex = is_multiplex}).sparse;
    const Index pair_count = detail::pair_count(std::ssize(networks));
    std::size_t false_link_count = 0;
    RandomStream random;
    std::vector<Sparse<double>> shuffled(networks.size());
    for (Index run = 0; run < run_count; ++run) {
        for (std::size_t k = 0; k < networks.size(); ++k) shuffled[k] = shuffle_nodes(networks[k], random);
        false_link_count += gospel::infer(shuffled, {.seed = random.bits()}).edges.size();
    }
    std::println("{}: {} of {} pairs linked; shuffled, {} of {}; paper() on one shuffle, {} of {}",
                 path.string(), gospel::infer(networks).edges.size(), pair_count, false_link_count,
                 run_count * pair_count, gospel::infer(shuffled, gospel::Options::paper()).edges.size(),
                 pair_count);
}

}  // namespace

int main() try {
    for (const bool has_noise : {false, true}) {
        evaluate_simulations(500, 20, has_noise);
        evaluate_simulations(40, 50, has_noise);
    }
    if (const char* data_directory = std::getenv("NONET_DATA_DIR")) {
        std::filesystem::current_path(data_directory);
        count_false_links("aarhus/multiplex.edges", true, 500);
        count_false_links("celegans/multiplex.edges", true, 20);
        count_false_links("brain_tissues", false, 10);
    }
} catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 2;
}
