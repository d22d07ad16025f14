// Community detection by random walks.
#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/community/community_merger.hpp>

namespace nonet {

/// Options of `walktrap`.
struct WalktrapOptions {
    Index steps = 4;           ///< The length of the random walks.
    Execution execution = {};  ///< Only its memory limit applies: the merges are sequential.
};

/// Communities, and the dendrogram from which they were cut.
struct WalktrapResult {
    /// Each node's community. Communities are numbered in the order of their lowest nodes.
    std::vector<Index> membership = {};
    Index community_count = 0;  ///< The number of communities.
    double modularity = 0;      ///< Of that partition; 0 for a network without edges.
    /// Every merge in order, as the lowest nodes of the two communities, the lower one first. The last
    /// leaves one community for each connected component.
    std::vector<std::pair<Index, Index>> merges = {};
    WalktrapOptions options = {};  ///< The options used, without their execution.
};

namespace detail {

template <Real Scalar>
WalktrapResult find_communities(Sparse<Scalar> adjacency, const WalktrapOptions& options) {
    check_argument(options.steps >= 1, "options.steps", "must be at least 1, got {}", options.steps);
    const Index node_count = adjacency.cols();
    WalktrapResult result{.options = strip_execution(options)};
    Index best_merge_count = 0;
    if (adjacency.nonZeros() > 0) {
        // With weights that sum to one, modularity is the sum over communities of internal weight - volume^2.
        adjacency /= adjacency.coeffs().maxCoeff();  // So that the sum cannot overflow.
        adjacency /=
            std::accumulate(adjacency.valuePtr(), adjacency.valuePtr() + adjacency.nonZeros(), Scalar{0});
        Vector<Scalar> volumes(node_count);
        for (Index node = 0; node < node_count; ++node) volumes[node] = adjacency.col(node).sum();
        Scalar modularity = -volumes.squaredNorm();
        Scalar max_modularity = modularity;
        CommunityMerger<Scalar> merger(adjacency, options.steps, options.execution);
        while (const auto merge = merger.merge_next_pair()) {
            const auto& [a, b, weight] = *merge;
            result.merges.emplace_back(a, b);
            modularity += 2 * (weight - volumes[a] * volumes[b]);
            volumes[a] += volumes[b];
            if (modularity <= max_modularity + 1e-14) continue;  // A tie goes to the finer partition.
            max_modularity = modularity;
            best_merge_count = std::ssize(result.merges);
        }
        result.modularity = static_cast<double>(max_modularity);
    }
    // A node's parent has a lower index, so it is labelled first.
    std::vector<Index> parents(node_count, -1);
    for (Index i = 0; i < best_merge_count; ++i) parents[result.merges[i].second] = result.merges[i].first;
    result.membership.resize(node_count);
    for (Index node = 0; node < node_count; ++node)
        result.membership[node] =
            parents[node] < 0 ? result.community_count++ : result.membership[parents[node]];
    return result;
}

NONET_PRECOMPILE(WalktrapResult find_communities<double>(Sparse<double>, const WalktrapOptions&))

}  // namespace detail

/// Walktrap communities (Pons and Latapy 2006): nodes belong together when short random walks from them
/// have similar distributions. Adjacent communities merge by Ward's method, and the dendrogram is cut where
/// modularity is highest. An isolated node is a community of its own.
///
/// It computes in double and stores up to n x n values; fewer when a walk reaches few of the nodes.
///
/// @param adjacency  n x n, symmetric, finite and non-negative; the diagonal is ignored.
/// @param options    The length of the walks.
/// @throws Error     If the matrix breaks these conditions, or the walks do not fit in memory.
template <Matrix Adjacency>
WalktrapResult walktrap(const Adjacency& adjacency, const WalktrapOptions& options = {}) {
    return detail::find_communities<double>(sparse_adjacency(adjacency).template cast<double>(), options);
}

}  // namespace nonet
