// Runs all three methods on small simulations.
#include <exception>
#include <print>

#include <nonet/core/version.hpp>
#include <nonet/generative.hpp>
#include <nonet/gospel.hpp>
#include <nonet/labnet.hpp>

int main() try {
    using namespace nonet;
    const auto layers = gospel::simulate({.nodes = 100, .predictors = 6});
    const auto regression = gospel::regress(layers.networks, layers.response()).regressions[0];

    const auto genes = labnet::simulate_gaussian({.genes = 20, .samples = 200});
    const auto network = labnet::infer(genes.expression);

    const auto cohort = generative::simulate({.coordinates = generative::hemisphere(30),
                                              .groups = {{"far", 6, 0.5}, {"near", 6, 5}},
                                              .density = 0.1});
    const auto validation =
        generative::validate(cohort.networks, cohort.groups, cohort.coordinates,
                             {.densities = {0.1}, .library_size = 200, .map = {.side = 0}});

    std::println("nonet {}: F {}, {} gene links, genotype score {}", version, layers.f_measure(regression),
                 network.edges.size(), validation.genotype.score);
    return layers.f_measure(regression) == 1 && network.edges.size() >= 15 && validation.genotype.score > 0.8
               ? 0
               : 1;
} catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 2;
}
