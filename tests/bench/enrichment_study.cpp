// False discoveries and power of `enrichment` under its defaults.
//
// Usage: enrichment_study DIRECTORY RUNS NULL_COUNT SEED path|hops [DISTRIBUTION...]
// DIRECTORY holds edges.tsv and coordinates.tsv. For each distribution, it prints the runs in which
// NULL_COUNT random attributes give a discovery, the frequency of p < t over t, and the power when five
// planted attributes are added to the same ones, in a tenth of the runs.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <numbers>
#include <print>
#include <string>
#include <vector>

#include <nonet/graph/enrichment/enrichment.hpp>
#include <nonet/io/read/coordinates.hpp>
#include <nonet/io/read/networks.hpp>

namespace {

using namespace nonet;

/// Each distribution is a non-decreasing function of a standard normal variable.
const std::map<std::string, std::function<double(double)>> distributions = {
    {"binary", [](double z) { return z > 1.645; }},
    {"normal", [](double z) { return z; }},
    {"uniform", [](double z) { return std::erf(z / std::numbers::sqrt2); }},
    {"lognormal", [](double z) { return std::exp(z); }},
    {"lognormal2", [](double z) { return std::exp(2 * z); }},
    {"left-skewed", [](double z) { return -std::exp(-2 * z); }},
    {"cauchy", [](double z) { return std::tan(std::numbers::pi / 2 * std::erf(z / std::numbers::sqrt2)); }},
    {"counts", [](double z) { return std::floor(std::exp(z - 1)); }},
    {"zero-inflated", [](double z) { return z > 2 ? z : 0; }}};

/// Shifts z by 2 in a random neighbourhood of 50 to 150 nodes, and returns its centre.
Index plant_signal(const Neighbourhoods& balls, Eigen::Ref<Eigen::VectorXd> z, RandomStream& random) {
    for (const Index centre : random.permutation(balls.node_count())) {
        if (balls[centre].size() < 50 || balls[centre].size() > 150) continue;
        for (const int member : balls[centre]) z[member] += 2;
        return centre;
    }
    throw Error({.argument = "DIRECTORY", .cause = "must give a neighbourhood of 50 to 150 nodes"});
}

void study_distribution(const Neighbourhoods& balls, const std::string& name, Index run_count,
                        Index null_count, RandomStream random) {
    constexpr Index planted_count = 5;
    const Index power_run_count = run_count / 10;
    const std::vector<double> levels = {2, 4, 5, 6, 7};
    std::vector<double> tail_ratios(levels.size());
    Index failed_run_count = 0, found_count = 0, false_count = 0, discovery_count = 0;
    for (Index run = 0; run < run_count; ++run) {
        Eigen::MatrixXd values(balls.node_count(), null_count + planted_count);
        for (double& value : values.reshaped()) value = random.normal();
        std::vector<Index> centres;
        for (Index i = 0; i < planted_count; ++i)
            centres.push_back(plant_signal(balls, values.col(null_count + i), random));
        values = values.unaryExpr(distributions.at(name));

        EnrichmentResult result = enrichment(balls, values.leftCols(null_count), {.execution = {1}});
        failed_run_count += result.q_values.minCoeff() <= result.options.fdr;
        for (std::size_t i = 0; i < levels.size(); ++i)
            tail_ratios[i] += static_cast<double>((result.scores.array() > levels[i]).count()) *
                              std::pow(10, levels[i]) / static_cast<double>(result.scores.size() * run_count);
        if (run >= power_run_count) continue;
        result = enrichment(balls, values, {.execution = {1}});
        for (Index column = 0; column < values.cols(); ++column) {
            const std::vector<Index>& enriched = result.attributes[column].enriched;
            discovery_count += std::ssize(enriched);
            if (column < null_count)
                false_count += std::ssize(enriched);
            else
                found_count += std::ranges::contains(enriched, centres[column - null_count]);
        }
    }
    std::println(
        "{}: discoveries in {} of {} null runs; P(score > t) 10^t at t = {}: {::.2f}; found {} of {} "
        "planted; "
        "{} of {} discoveries in null attributes",
        name, failed_run_count, run_count, levels, tail_ratios, found_count, planted_count * power_run_count,
        false_count, discovery_count);
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::filesystem::path directory = arguments.at(0);
    const auto network = io::read_network(directory / "edges.tsv", {.storage = io::Storage::sparse});
    const Neighbourhoods balls = neighbourhoods(
        network.sparse, io::read_coordinates(directory / "coordinates.tsv", network.nodes).values,
        {.distance = arguments.at(4) == "hops" ? Distance::hops : Distance::path});
    for (Index index = 0; const auto& [name, transform] : distributions) {
        const RandomStream random = RandomStream(std::stoull(arguments[3])).fork(index++);
        if (arguments.size() == 5 || std::ranges::contains(arguments, name))
            study_distribution(balls, name, std::stoll(arguments[1]), std::stoll(arguments[2]), random);
    }
}
