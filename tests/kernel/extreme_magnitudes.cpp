#include <cmath>
#include <limits>
#include <vector>

#include <nonet/kernel/align_kernels.hpp>
#include <nonet/kernel/centre.hpp>
#include <nonet/kernel/cka.hpp>

#include "support/test.hpp"

namespace nonet::test {

/// A symmetric matrix with entries in [0.5, 1].
template <Real Scalar>
Dense<Scalar> draw_bounded_kernel(RandomStream& random) {
    Dense<Scalar> kernel(20, 20);
    for (Index j = 0; j < kernel.cols(); ++j)
        for (Index i = 0; i <= j; ++i)
            kernel(i, j) = kernel(j, i) = static_cast<Scalar>(random.uniform(0.5, 1));
    return kernel;
}

/// Factors whose squares overflow or underflow, up to the limits of the type, and 1.
template <Real Scalar>
std::vector<Scalar> list_extreme_factors() {
    using Limits = std::numeric_limits<Scalar>;
    const Scalar large =
        std::pow(Scalar{10}, std::floor(Scalar{Limits::max_exponent10} * 200 / 308));  // 1e200 in double
    return {Limits::min() / 4, 1 / large, 1, large, Limits::max()};
}

TEMPLATE_TEST_CASE("alignments do not depend on the magnitude of either kernel", "", float, double,
                   long double) {
    RandomStream random;
    const Dense<TestType> first = draw_bounded_kernel<TestType>(random);
    const Dense<TestType> second = (first + draw_bounded_kernel<TestType>(random)) / 2;
    const Centring centring = GENERATE(Centring::plain, Centring::unbiased);
    const auto expected = cka(first, second, centring);
    for (const TestType first_factor : list_extreme_factors<TestType>()) {
        for (const TestType second_factor : list_extreme_factors<TestType>()) {
            CAPTURE(centring, first_factor, second_factor);
            const std::vector<Dense<TestType>> kernels = {first_factor * first, second_factor * second};
            CHECK(std::abs(cka(kernels[0], kernels[1], centring) - expected) < tolerance<TestType>);
            const auto alignments = align_kernels(kernels, {.kernels = {.centring = centring}});
            CHECK(alignments.zero_kernels.empty());
            CHECK(std::abs(alignments.scales[0].matrix(0, 1) - expected) < tolerance<TestType>);
        }
    }
}

TEMPLATE_TEST_CASE("centring is homogeneous up to the limits of the type", "", float, double, long double) {
    RandomStream random;
    const Dense<TestType> kernel = draw_bounded_kernel<TestType>(random);
    const Centring centring = GENERATE(Centring::plain, Centring::unbiased);
    for (const TestType factor : list_extreme_factors<TestType>()) {
        CAPTURE(centring, factor);
        const Dense<TestType> centred = centre(Dense<TestType>(factor * kernel), centring) / factor;
        CHECK(max_difference(centred, centre(kernel, centring)) < tolerance<TestType>);
    }

    Dense<TestType> overflowing = Dense<TestType>::Constant(20, 20, -std::numeric_limits<TestType>::max());
    overflowing(0, 1) = overflowing(1, 0) = std::numeric_limits<TestType>::max();
    CHECK_THROWS_WITH(centre(overflowing, centring), contains_text("kernel must not overflow"));
}

TEST_CASE("U-centring ignores a diagonal that is far larger than the other entries") {
    RandomStream random;
    const Dense<double> kernel = draw_bounded_kernel<double>(random);
    std::vector<Dense<double>> kernels = {kernel, 1e-200 * kernel};
    kernels[1].diagonal().setConstant(1e200);
    CHECK_THAT(cka(kernels[0], kernels[1], Centring::unbiased), WithinAbs(1, 1e-10));
    CHECK_THAT(align_kernels(kernels).scales[0].matrix(0, 1), WithinAbs(1, 1e-10));
    CHECK(max_difference(1e200 * centre(kernels[1], Centring::unbiased), centre(kernel, Centring::unbiased)) <
          1e-10);
}

}  // namespace nonet::test
