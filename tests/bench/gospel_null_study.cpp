// GOSPEL's links among networks that share only degrees, coverage or strengths: the table of docs/kernels.md.
// Arguments: the number of runs, a seed, and a text that selects the cases whose name contains it.
#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <format>
#include <print>
#include <string>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/io/read/networks.hpp>

#include "support/null_networks.hpp"

namespace {

using namespace nonet;

struct Study {
    Index run_count;
    std::uint64_t seed;
    std::string filter;

    /// Counts the runs with a false link. If `has_link`, networks 0 and 1 are related.
    template <std::invocable<RandomStream&> Draw>
    void run_case(const std::string& name, bool has_link, Draw draw_networks) const {
        if (!name.contains(filter)) return;
        Index false_run_count = 0;
        Index found_count = 0;
        Index column_count = 0;
        std::size_t unbiased_link_count = 0;
        for (Index run = 0; run < run_count; ++run) {
            RandomStream random = RandomStream(seed).fork(run);
            const auto networks = draw_networks(random);
            const auto result = gospel::infer(networks, {.seed = random.bits()});
            const Index true_count = std::ranges::count_if(
                result.edges, [&](const Edge<double>& edge) { return has_link && edge.target == 1; });
            found_count += true_count;
            false_run_count += std::ssize(result.edges) > true_count ? 1 : 0;
            column_count += result.sampled_columns;
            if (run == 0)
                unbiased_link_count =
                    gospel::infer(networks, {.kernels = {.centring = Centring::unbiased}}).edges.size();
        }
        std::println("{} a false link in {} of {} runs{}; {} columns on average; U-centring gives {} links",
                     name, false_run_count, run_count,
                     has_link ? std::format(", the true one in {}", found_count) : "",
                     column_count / run_count, unbiased_link_count);
    }
};

}  // namespace

int main(int argc, char** argv) try {
    const Study study{argc > 1 ? std::stol(argv[1]) : 40, argc > 2 ? std::stoull(argv[2]) : default_seed,
                      argc > 3 ? argv[3] : ""};
    for (const Index n : {150, 500, 2000}) {
        for (const double exponent : {2.2, 3.0})
            for (const double shared : {0.0, 0.1})
                study.run_case(std::format("power law {}, sharing {}, n = {};", exponent, shared, n),
                               shared > 0, [&](RandomStream& random) {
                                   return test::draw_power_law_networks(6, n, exponent, shared, random);
                               });
        study.run_case(std::format("coverage, n = {};", n), false, [&](RandomStream& random) {
            return test::draw_partly_covering_networks(6, n, random);
        });
    }
    for (const Index n : {100, 400, 1200})
        for (const double spread : {0.5, 1.0})
            for (const double noise : {1.0, 0.3})
                study.run_case(std::format("strengths of spread {}, noise {}, n = {};", spread, noise, n),
                               false, [&](RandomStream& random) {
                                   return test::draw_shared_strength_networks(6, n, spread, noise, random);
                               });
    const char* const data_directory = std::getenv("NONET_DATA_DIR");
    if (!data_directory) return 0;
    for (const std::string name : {"aarhus/multiplex.edges", "celegans/multiplex.edges", "brain_tissues"}) {
        const auto networks = io::read_networks({std::filesystem::path(data_directory) / name},
                                                {.multiplex = name.contains('/')})
                                  .sparse;
        study.run_case("rewired " + name + ";", false, [&](RandomStream& random) {
            std::vector<Sparse<double>> rewired;
            for (const Sparse<double>& network : networks)
                rewired.push_back(test::rewire_with_degrees(network, random));
            return rewired;
        });
    }
} catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 2;
}
