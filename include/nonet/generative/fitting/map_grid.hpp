#pragma once

#include <format>
#include <string_view>

#include <nonet/generative/arguments.hpp>

namespace nonet::generative {

/// The resolution of a parameter map. It grows at most samples (side^2 + 4 rounds splits) networks.
struct MapGrid {
    Index side = 8;      ///< The initial number of cells along each parameter; 0 for no map.
    Index samples = 12;  ///< Networks grown in each cell.
    Index rounds = 2;    ///< Of refinement.
    Index splits = 12;   ///< The maximum number of cells that one round divides into four.
};

namespace detail {

inline void check_grid(const MapGrid& grid, std::string_view argument) {
    check_in_range(grid.side, 0, 1000, std::format("{}.side", argument));
    check_in_range(grid.samples, 1, 1000000, std::format("{}.samples", argument));
    check_at_least(grid.rounds, 0, std::format("{}.rounds", argument));
    check_at_least(grid.splits, 0, std::format("{}.splits", argument));
}

}  // namespace detail
}  // namespace nonet::generative
