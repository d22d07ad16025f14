// SAFE enrichment and Walktrap; see study.py.
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nonet/graph/community/walktrap.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/enrichment/enrichment.hpp>

#include "bench/harness.hpp"

namespace {

using namespace nonet;

/// From rows of source, target and weight. The last node has an edge.
Sparse<double> load_network(const std::string& path) {
    const Eigen::MatrixXd rows = bench::load(path);
    std::vector<Edge<double>> edges;
    for (const auto& row : rows.rowwise())
        edges.push_back({static_cast<Index>(row[0]), static_cast<Index>(row[1]), row[2]});
    return adjacency_matrix(static_cast<Index>(rows.leftCols(2).maxCoeff()) + 1, edges);
}

/// EDGES ATTRIBUTES hops|path|line RADIUS|percentile THREADS [COORDINATES]
void measure_enrichment(const bench::Arguments& arguments, std::optional<Index> permutations) {
    const Sparse<double> network = load_network(arguments.at(0));
    const Eigen::MatrixXd attributes = bench::load(arguments.at(1));
    const Eigen::MatrixXd coordinates = arguments.size() > 5 ? bench::load(arguments[5]) : Eigen::MatrixXd();
    const std::string& distance = arguments.at(2);
    NeighbourhoodOptions options{.distance = distance == "hops"   ? Distance::hops
                                             : distance == "path" ? Distance::path
                                                                  : Distance::line,
                                 .absolute_weights = true,
                                 .execution = {.threads = std::stoi(arguments.at(4))}};
    if (arguments[3] != "percentile") options.radius = std::stod(arguments[3]);
    const EnrichmentResult result = bench::measure([&] {
        return enrichment(neighbourhoods(network, coordinates, options), attributes,
                          {.permutations = permutations, .execution = options.execution});
    });
    bench::report("mean_score", result.scores.mean());
}

/// EDGES
void measure_walktrap(const bench::Arguments& arguments) {
    const Sparse<double> network = load_network(arguments.at(0));
    const WalktrapResult result = bench::measure([&] { return walktrap(network); });
    bench::report("modularity", result.modularity);
    bench::report("communities", static_cast<double>(result.community_count));
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv,
                      {{"safe", std::bind_back(measure_enrichment, std::nullopt)},
                       {"safe_permuted", std::bind_back(measure_enrichment, 9999)},
                       {"walktrap", measure_walktrap}});
}
