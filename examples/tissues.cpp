// Two methods composed: LABNet infers each tissue's gene network, and GOSPEL which tissues share regulation.
#include <algorithm>
#include <print>
#include <string>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/labnet.hpp>

int main() {
    // Three families of two tissues. Each tissue has four fifths of its family's links, its own samples and
    // a batch effect.
    const std::vector<std::string> names = {"cortex", "cerebellum", "heart", "muscle", "colon", "ileum"};
    std::vector<Eigen::MatrixXf> cohorts;
    nonet::RandomStream random;
    for (unsigned tissue = 0; tissue < names.size(); ++tissue) {
        auto links = nonet::labnet::simulate_network({.genes = 100, .seed = tissue / 2});
        std::erase_if(links, [&](const auto&) { return random.uniform() < 0.2; });
        const nonet::labnet::GaussianOptions cohort{
            .genes = 100, .samples = 150, .factors = 1, .seed = random.bits()};
        cohorts.push_back(nonet::labnet::simulate_gaussian<float>(links, cohort).expression);
    }

    std::vector<Eigen::SparseMatrix<float>> tissues;
    tissues.reserve(cohorts.size());
    for (const Eigen::MatrixXf& expression : cohorts)
        tissues.push_back(nonet::labnet::infer(expression, {.fdr = 0.05}).adjacency());
    const auto result = nonet::gospel::infer(tissues);

    for (const auto& [source, target, weight] : result.edges)
        std::println("{} - {}: {:g}", names[source], names[target], weight);
    const auto is_within_family = [](const auto& edge) { return edge.source / 2 == edge.target / 2; };
    return result.edges.size() == 3 && std::ranges::all_of(result.edges, is_within_family) ? 0 : 1;
}
