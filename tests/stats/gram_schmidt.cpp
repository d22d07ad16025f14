#include <nonet/stats/gram_schmidt.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("Gram-Schmidt skips dependent columns at any scale, and transforms the unfitted rows alike") {
    const Dense<double> columns{{3, 6, 0, 1}, {4, 8, 0, 0}, {0, 0, 0, 0}, {10, 7, 1, 2}};
    const Dense<double> expected{{0.6, 0.8}, {0.8, -0.6}, {0, 0}, {2, 1}};
    for (const double scale : {1.0, 1e-200, 1e200})
        CHECK(max_difference(detail::orthonormalise_columns<double>(scale * columns, 3), expected) < 1e-14);
}

}  // namespace nonet::test
