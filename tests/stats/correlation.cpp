#include <cmath>

#include <nonet/stats/correlation.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("Pearson's correlation, and zero for a constant") {
    const Vector<double> x{{1, 2, 3, 4}};
    CHECK_THAT(correlation(x, Vector<double>{{1e9 + 1, 1e9 + 3, 1e9 + 2, 1e9 + 4}}), WithinAbs(0.8, 1e-12));
    CHECK(correlation(x, Vector<double>{{0.1, 0.1, 0.1, 0.1}}) == 0);
    CHECK_THROWS_WITH(correlation(x, Vector<double>{{1, 2}}), contains_text("equal length"));
}

TEST_CASE("Pearson's correlation takes any scalar and matrix type") {
    const Dense<float> x{{0, 1, 2, 3}};
    const Vector<long double> y{{0, 2e4000L, 1e4000L, 3e4000L}};
    CHECK_THAT(correlation(x.transpose(), y), WithinAbs(0.8, 1e-15));
    CHECK_THAT(correlation(Sparse<float>(x.transpose().sparseView()), y), WithinAbs(0.8, 1e-15));
}

TEST_CASE("Pearson's correlation is the same at any finite scale") {
    const Vector<double> x{{-3, -1, 1, 3}};
    const Vector<double> y{{-3, 1, -1, 3}};
    for (const double x_scale : {0x1p-1074, 1e-170, 1.0, 1e160, 5e307})
        for (const double y_scale : {1e-300, 1e160})
            CHECK_THAT(correlation(Vector<double>(x_scale * x), Vector<double>(y_scale * y)),
                       WithinAbs(0.8, 1e-15));
    CHECK(correlation(x, Vector<double>{{0, 0, 0, 0}}) == 0);
    CHECK(std::isnan(correlation(x, Vector<double>{{0, 1, HUGE_VAL, 0}})));
}

}  // namespace nonet::test
