#pragma once

#include <string>
#include <vector>

#include <nonet/core/index.hpp>

namespace nonet::gospel {

/// How similar a node's surroundings are in two kernels.
struct NodeScore {
    Index node = 0;         ///< Its index in the networks.
    std::string name = {};  ///< From `Options::node_names`.
    double similarity =
        0;  ///< The cosine of its two centred rows: 1 if they are alike, about 0 if unrelated.
};

/// The nodes that differ between two networks.
struct Contrast {
    std::vector<std::string> names = {};  ///< Of the two networks.
    std::vector<NodeScore> nodes = {};    ///< Those with edges in both, least similar first.
};

/// The nodes of one network, compared with the kernel that its regression fits.
struct UnexplainedNodes {
    std::string name = {};  ///< Of the network.
    /// Those with edges in it and in a predictor, least similar first; none if it has no predictor.
    std::vector<NodeScore> nodes = {};
};

}  // namespace nonet::gospel
