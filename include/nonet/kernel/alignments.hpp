#pragma once

#include <string>
#include <vector>

#include <nonet/core/matrix.hpp>

namespace nonet {

/// The alignments of p kernels at one scale.
template <Real Scalar>
struct ScaleAlignment {
    double scale = 1;                 ///< As in the options; 1, 2, ... for precomputed kernels.
    Dense<Wide<Scalar>> matrix = {};  ///< G, p x p with a unit diagonal; zero for a zero kernel.
    /// G_b: the partial sum of G over the kernel columns of each block of nodes. They sum to G.
    std::vector<Dense<Wide<Scalar>>> blocks = {};
};

/// The alignments of p networks on the same nodes, at several scales. They are kept in at least double.
template <Real Scalar>
struct Alignments {
    Index nodes = 0;                                  ///< n.
    std::vector<std::string> names = {};              ///< The p names.
    std::vector<ScaleAlignment<Scalar>> scales = {};  ///< In the order of the options.
    std::vector<Index> block_of_node = {};            ///< n indices in [0, min(32, n)).
    std::vector<Index> zero_kernels = {};             ///< Without edges, or zero once centred at some scale.
    Index sampled_columns = 0;                        ///< The sketch's size: n if the alignments are exact.
    double sampling_error = 0;  ///< The largest standard error that the sketch adds to G.
    /// By scale and block, unless exact: p x p matrices with a mean of zero. The sum over the blocks of the
    /// squares of any linear function of them estimates the variance that the sketch adds to that function of
    /// G.
    std::vector<std::vector<Dense<Wide<Scalar>>>> deviations = {};
};

}  // namespace nonet
