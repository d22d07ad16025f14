#pragma once

#include <optional>
#include <string>

namespace nonet::plot {

/// An axis of numbers, or a scale of colours. Its limits follow the data unless they are given. Equal limits
/// are widened around their value.
struct Axis {
    std::string label = {};           ///< What it measures.
    std::optional<double> low = {};   ///< Where it starts.
    std::optional<double> high = {};  ///< Where it ends.
    bool log = false;                 ///< Logarithmic; values that are not positive are left out.
    bool integer_ticks = false;       ///< Ticks only at integers.
};

/// A dashed line across a chart, such as a threshold or the score of guessing.
struct Guide {
    double value = 0;       ///< Where it crosses its axis.
    std::string name = {};  ///< For the legend.
};

}  // namespace nonet::plot
