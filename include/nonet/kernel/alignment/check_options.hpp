#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/names.hpp>
#include <nonet/kernel/alignment/node_buckets.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// `options.names`, checked, or the indices as text.
inline std::vector<std::string> resolve_network_names(const AlignmentOptions& options, Index network_count) {
    std::vector<std::string> names = complete_names(options.names, network_count, "network");
    for (auto name = names.begin(); name != names.end(); ++name)
        check_argument(std::find(names.begin(), name, *name) == name, "options.names",
                       "must be distinct, but '{}' occurs twice", *name);
    return names;
}

/// An element of a list argument in an error: "network 'pons'" if it has a name, or else "networks[2]".
///
/// @param name_offset  The index in `options.names` of the list's first element.
inline std::string format_network_argument(std::string_view list, Index index,
                                           const AlignmentOptions& options, Index name_offset = 0) {
    return options.names.empty() ? std::format("{}[{}]", list, index)
                                 : "network " + format_label(options.names, name_offset + index);
}

/// Checks the options that apply to diffusion kernels alone.
inline void check_kernel_options(const KernelOptions& options) {
    check_argument(!options.scales.empty(), "options.kernels.scales",
                   "must have at least one value, got none");
    for (double previous = 0; const double scale : options.scales) {
        check_argument(scale > 0 && std::isfinite(scale), "options.kernels.scales",
                       "must be positive and finite, got {}", scale);
        check_argument(scale > previous, "options.kernels.scales", "must be increasing, got {} after {}",
                       scale, previous);
        previous = scale;
    }
    check_argument(options.tolerance >= 1e-20 && options.tolerance <= 0.01, "options.kernels.tolerance",
                   "must be in [1e-20, 0.01], got {}", options.tolerance);
}

/// `options.columns`, checked and limited to n; n if it is 0.
inline Index get_requested_column_count(const KernelOptions& options, Index node_count) {
    constexpr Index min_count = 2 * NodeBuckets::max_block_count;
    check_argument(options.columns == 0 || options.columns >= std::min(min_count, node_count),
                   "options.kernels.columns", "must be 0 or at least {}, got {}", min_count, options.columns);
    return options.columns == 0 ? node_count : std::min(options.columns, node_count);
}

}  // namespace nonet::detail
