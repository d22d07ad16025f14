#pragma once

#include <nonet/core/index.hpp>

/// The largest inputs that the readers accept. Anything larger is rejected before it is allocated.
namespace nonet::io::limits {

inline constexpr Index nodes = 5'000'000;         ///< Nodes in a network.
inline constexpr Index edges = 1'000'000'000;     ///< Edges in a network: both ways, they fit an `int`.
inline constexpr Index networks = 100'000;        ///< Networks in one file.
inline constexpr Index columns = 2'000'000;       ///< Cells in a row of text.
inline constexpr Index row_bytes = 64 << 20;      ///< Bytes in a row of text.
inline constexpr Index entries = 20'000'000'000;  ///< Numbers in a table or an array.
inline constexpr Index categories = 50'000;       ///< Distinct values in a categorical column.

}  // namespace nonet::io::limits
