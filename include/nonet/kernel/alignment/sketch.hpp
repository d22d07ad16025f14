#pragma once

#include <functional>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/kernel/alignment/centring_basis.hpp>
#include <nonet/kernel/alignment/node_buckets.hpp>
#include <nonet/kernel/diffusion/panel.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// Writes the sketches of one network's kernels for at most `panel_width` buckets: consecutive n-row panels,
/// one per scale, with zeros in the unused lanes. The entries are at most about 1 in magnitude.
template <Real Scalar>
using KernelColumns =
    std::function<void(const NodeBuckets& buckets, IndexRange range, PanelRow<Scalar>* panels)>;

/// One network's kernels, and how to centre them.
template <Real Scalar>
struct KernelSource {
    KernelColumns<Scalar> write_columns = {};
    CentringBasis<Wide<Scalar>> basis = {};
    /// True if the centred columns still hold row effects, which are then subtracted from their products.
    bool has_row_effects = false;
    bool is_zero = false;  ///< True if the kernels are known to be zero.
};

/// The sketches of p networks' kernels. Their columns are computed on demand.
template <Real Scalar>
struct Sketch {
    NodeBuckets buckets;
    std::vector<double> scales;
    Centring centring;
    std::vector<KernelSource<Scalar>> kernels = {};
};

}  // namespace nonet::detail
