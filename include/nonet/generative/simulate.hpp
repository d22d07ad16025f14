#pragma once

#include <cmath>
#include <cstdint>
#include <format>
#include <numbers>
#include <string>
#include <vector>

#include <nonet/generative/growth/model.hpp>
#include <nonet/generative/random_streams.hpp>
#include <nonet/graph/build/binarise.hpp>

namespace nonet::generative {

/// Nodes x 3: a Fibonacci lattice on the upper half of the unit sphere, which resembles an MEG sensor array.
template <Real Scalar = double>
Dense<Scalar> hemisphere(Index node_count) {
    detail::check_in_range(node_count, 0, max_node_count, "node_count");
    Dense<Scalar> points(node_count, 3);
    for (Index node = 0; node < node_count; ++node) {
        const Scalar height = (static_cast<Scalar>(node) + Scalar{0.5}) / static_cast<Scalar>(node_count);
        const Scalar angle =
            2 * std::numbers::pi_v<Scalar> * std::numbers::phi_v<Scalar> * static_cast<Scalar>(node);
        const Scalar radius = std::sqrt(1 - height * height);
        points(node, 0) = radius * std::cos(angle);
        points(node, 1) = radius * std::sin(angle);
        points(node, 2) = height;
    }
    return points;
}

/// One group of a simulated cohort.
struct SimulatedGroup {
    std::string name = {};   ///< Its label.
    Index subjects = 0;      ///< Its size.
    double eta = 2.6;        ///< The mean of a normal distribution.
    double eta_sd = 0.15;    ///< Its standard deviation.
    Range gamma = {0, 0.5};  ///< Of a uniform distribution.
    /// The number of random edges rewired to the node of maximum degree: a trait that the model lacks.
    Index hub_edges = 0;
};

/// Options of `simulate`. By default the groups have the paper's sizes, and differ in eta.
struct SimulationOptions {
    DoubleMatrix coordinates = hemisphere(148);  ///< Nodes x dimensions.
    /// Their subjects are consecutive.
    std::vector<SimulatedGroup> groups = {{"patient", 30, 2.0}, {"control", 19, 3.2}};
    Model model = {};                   ///< The growth model.
    double density = 0.4;               ///< To which they are grown.
    std::uint64_t seed = default_seed;  ///< Of the parameters and the growth.
};

/// Subjects with known parameters.
template <Real Scalar>
struct Simulation {
    /// Earlier edges have larger weights, so binarising gives an earlier state of the growth.
    std::vector<Sparse<Scalar>> networks = {};
    std::vector<std::string> groups = {};     ///< Each subject's.
    Dense<double> coordinates = {};           ///< Nodes x dimensions.
    std::vector<Parameters> parameters = {};  ///< Each subject's.
    std::vector<std::string> names = {};      ///< Each subject's: "patient_1", "patient_2", ...
};

namespace detail {

/// Moves one end of each of `count` random edges to the node of maximum degree.
template <Real Scalar>
void rewire_to_hub(std::vector<Edge<Scalar>>& edges, Index node_count, Index count, RandomStream& random) {
    if (count == 0) return;
    const UnweightedGraph graph(node_count, edges);
    Index hub = 0;
    for (Index node = 1; node < node_count; ++node)
        if (graph.degree(node) > graph.degree(hub)) hub = node;
    std::vector<bool> is_adjacent(node_count);
    is_adjacent[hub] = true;
    for (const Index other : graph.neighbours(hub)) is_adjacent[other] = true;
    Index rewired_count = 0;
    for (const Index index : random.permutation(std::ssize(edges))) {
        Edge<Scalar>& edge = edges[index];
        const Index kept_end = random.below(2) == 0 ? edge.source : edge.target;
        if (is_adjacent[kept_end]) continue;
        is_adjacent[kept_end] = true;
        edge = {kept_end, hub};
        if (++rewired_count == count) return;
    }
    throw_error("options.groups", "must have hub_edges from 0 to the {} that can be rewired, got {}",
                rewired_count, count);
}

}  // namespace detail

/// Grows one network for each subject, from parameters drawn for its group.
template <Real Scalar = double>
Simulation<Scalar> simulate(const SimulationOptions& options = {}) {
    Simulation<Scalar> cohort{.coordinates = options.coordinates};
    const Space space = Space::from_coordinates(cohort.coordinates);
    nonet::detail::check_density(options.density, "options.density");
    const Index edge_count = edges_at_density(space.nodes(), options.density);
    const RandomStream stream = detail::make_stream(detail::StreamId::cohort, options.seed);
    for (const SimulatedGroup& group : options.groups) {
        for (Index member = 0; member < group.subjects; ++member) {
            RandomStream random = stream.fork(std::ssize(cohort.networks));
            const Parameters parameters{group.eta + group.eta_sd * random.normal(),
                                        group.gamma.interpolate(random.uniform())};
            std::vector<Edge<double>> grown = options.model.grow(space, parameters, edge_count, random);
            detail::rewire_to_hub(grown, space.nodes(), group.hub_edges, random);
            std::vector<Edge<Scalar>> weighted;
            weighted.reserve(edge_count);
            for (const Edge<double>& edge : grown)
                weighted.push_back({edge.source, edge.target,
                                    static_cast<Scalar>(edge_count - std::ssize(weighted)) /
                                        static_cast<Scalar>(edge_count)});
            cohort.networks.push_back(adjacency_matrix(space.nodes(), weighted));
            cohort.groups.push_back(group.name);
            cohort.parameters.push_back(parameters);
            cohort.names.push_back(std::format("{}_{}", group.name, cohort.networks.size()));
        }
    }
    return cohort;
}

}  // namespace nonet::generative
