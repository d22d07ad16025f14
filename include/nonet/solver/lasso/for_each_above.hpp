#pragma once

#include <algorithm>
#include <concepts>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// Calls visit(index, value) for each entry of an array expression that exceeds `bound`. A chunk without
/// such entries costs one vectorised maximum.
template <class Values, std::invocable<Index, ScalarOf<Values>> Visit>
void for_each_above(const Values& values, ScalarOf<Values> bound, Visit visit) {
    constexpr Index chunk_size = 32;
    for (Index first = 0; first < values.size(); first += chunk_size) {
        const Index last = std::min(first + chunk_size, values.size());
        if (last - first == chunk_size && values.template segment<chunk_size>(first).maxCoeff() <= bound)
            continue;
        for (Index index = first; index < last; ++index)
            if (values[index] > bound) visit(index, values[index]);
    }
}

}  // namespace nonet::detail
