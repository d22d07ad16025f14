// The README's example. It succeeds if the six branches of the tree are found, and no other link.
#include <algorithm>
#include <print>

#include <nonet/gospel.hpp>

int main() {
    // Eight sparse Eigen matrices: 0 to 6 descend from one another along a binary tree, and 7 is unrelated.
    const auto networks = nonet::gospel::simulate_lineage().networks;
    const auto result = nonet::gospel::infer(networks);
    for (const auto& [source, target, weight] : result.edges)
        std::println("{} - {}: {:.2f}", source, target, weight);
    const auto is_branch = [](const auto& edge) {
        return edge.target < 7 && edge.source == (edge.target - 1) / 2;
    };
    return result.edges.size() == 6 && std::ranges::all_of(result.edges, is_branch) ? 0 : 1;
}
