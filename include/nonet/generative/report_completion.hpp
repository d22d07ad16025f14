#pragma once

#include <string_view>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>

namespace nonet::generative::detail {

/// Reports the fraction 1, for a job whose last planned stage may be skipped.
inline void report_completion(const Execution& execution, std::string_view stage) {
    if (!execution.progress({.stage = stage, .done = 1, .total = 1, .fraction = 1})) throw Cancelled();
}

}  // namespace nonet::generative::detail
