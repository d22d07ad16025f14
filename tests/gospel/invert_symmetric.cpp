#include <nonet/gospel/invert_symmetric.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("invert_symmetric inverts a Gram matrix of any size, and reports a singular one") {
    const Index size = GENERATE(2, 16, 17, 33, 70);
    RandomStream random;
    Dense<double> x = draw_normal_matrix(2 * size, size, random);
    const Dense<double> gram = x.transpose() * x;
    Dense<double> inverse = gram;
    REQUIRE(gospel::detail::invert_symmetric(inverse, 1e-6));
    CHECK(max_difference(inverse * gram, Dense<double>::Identity(size, size)) < 1e-12);
    x.col(size - 1) = x.col(0);
    Dense<double> singular = x.transpose() * x;
    CHECK(!gospel::detail::invert_symmetric(singular, 1e-6));
}

}  // namespace nonet::test
