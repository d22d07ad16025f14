#include <cmath>

#include <nonet/kernel/centre.hpp>
#include <nonet/kernel/cka.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEMPLATE_TEST_CASE("centring and alignment follow their definitions", "", float, double, long double) {
    RandomStream random;
    const Index nodes = 9;
    const auto n = static_cast<double>(nodes);
    const auto draw_symmetric = [&] {
        const Eigen::MatrixXd half = draw_normal_matrix(nodes, nodes, random).array() + 1;
        return Eigen::MatrixXd(half + half.transpose());
    };
    Eigen::MatrixXd k = draw_symmetric();
    Eigen::MatrixXd m = k + draw_symmetric();
    const Dense<TestType> first = k.cast<TestType>();
    const Sparse<TestType> second = m.cast<TestType>().sparseView();

    const Eigen::MatrixXd h = Eigen::MatrixXd::Identity(nodes, nodes).array() - 1 / n;
    const Eigen::MatrixXd hkh = h * k * h;
    const Eigen::MatrixXd hmh = h * m * h;
    CHECK(max_difference(centre(first), hkh) < tolerance<TestType>);
    CHECK_THAT(static_cast<double>(cka(first, second)),
               WithinAbs(hkh.cwiseProduct(hmh).sum() / hkh.norm() / hmh.norm(), tolerance<TestType>));

    // The unbiased HSIC of Song et al. (2012), times n (n - 3).
    k.diagonal().setZero();
    m.diagonal().setZero();
    const auto hsic = [&](const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
        const Eigen::MatrixXd product = a * b;
        return product.trace() + a.sum() * b.sum() / ((n - 1) * (n - 2)) - 2 * product.sum() / (n - 2);
    };
    const Dense<TestType> centred = centre(first, Centring::unbiased);
    CHECK_THAT(static_cast<double>(centred.cwiseProduct(centre(second, Centring::unbiased)).sum()),
               WithinRel(hsic(k, m), tolerance<TestType>));
    CHECK(max_difference(centred.rowwise().sum(), Eigen::VectorXd::Zero(nodes)) < tolerance<TestType>);
    CHECK_THAT(static_cast<double>(cka(first, second, Centring::unbiased)),
               WithinAbs(hsic(k, m) / std::sqrt(hsic(k, k) * hsic(m, m)), tolerance<TestType>));
}

TEST_CASE("cka rejects kernels that have no alignment") {
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(4, 4);
    Eigen::MatrixXd other = Eigen::MatrixXd::Ones(4, 4);
    CHECK_THROWS_WITH(cka(identity, other), contains_text("second must not be zero once centred"));
    CHECK_THROWS_WITH(cka(identity, Eigen::MatrixXd::Identity(5, 5).eval()),
                      "second must have 4 nodes, as first does, got 5");
    CHECK_THROWS_WITH(centre(Eigen::MatrixXd::Identity(3, 3).eval(), Centring::unbiased),
                      contains_text("at least 4"));
    other(1, 2) = 3;
    CHECK_THROWS_WITH(cka(other, identity),
                      "entry (1, 2): first must be symmetric, got 3 here and 1 at entry (2, 1)");
    other(1, 2) = std::nan("");
    CHECK_THROWS_WITH(cka(other, identity), contains_text("entry (1, 2): first must be finite"));
    other(1, 2) = 1;
    other(0, 0) = HUGE_VAL;
    CHECK_THROWS_WITH(cka(identity, other, Centring::unbiased),
                      contains_text("entry (0, 0): second must be finite"));
}

TEST_CASE("an asymmetric entry is found at every position") {
    constexpr Index size = 70;
    Eigen::MatrixXd kernel = Eigen::MatrixXd::Identity(size, size);
    for (Index index = 0; index < kernel.size(); index += 13) {
        if (index % size == index / size) continue;
        kernel(index) = 1;
        CHECK_THROWS_WITH(centre(kernel), contains_text("must be symmetric"));
        kernel(index) = 0;
    }
}

}  // namespace nonet::test
