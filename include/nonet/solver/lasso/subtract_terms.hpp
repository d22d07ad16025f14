#pragma once

#include <concepts>

#include <nonet/core/matrix.hpp>

namespace nonet::detail {

/// total -= get_term(0) + ... + get_term(count - 1), with four terms in each pass over `total`.
template <DenseMatrix Total, std::invocable<Index> GetTerm>
void subtract_terms(Total& total, Index count, GetTerm get_term) {
    Index i = 0;
    for (; i + 4 <= count; i += 4) total -= get_term(i) + get_term(i + 1) + get_term(i + 2) + get_term(i + 3);
    for (; i < count; ++i) total -= get_term(i);
}

}  // namespace nonet::detail
