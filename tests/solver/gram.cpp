#include <cmath>
#include <cstdint>

#include <nonet/solver/check_gram.hpp>
#include <nonet/solver/gram.hpp>
#include <nonet/solver/soft_threshold.hpp>

#include "support/test.hpp"

namespace nonet::test {

static_assert(soft_threshold(3.0, 1.0) == 2 && soft_threshold(-3.0F, 1.0F) == -2);
static_assert(soft_threshold(1.0, 1.0) == 0 && soft_threshold(-0.5, 1.0) == 0);

TEST_CASE("gram gives the cross products of dense, sparse and float data") {
    RandomStream random(1);
    const Eigen::MatrixXf x = draw_normal_matrix<float>(1100, 7, random).cwiseMax(0);
    const Eigen::VectorXf y = draw_normal_matrix<float>(1100, 1, random);
    const Eigen::MatrixXd x_double = x.cast<double>();
    const Sparse<float> sparse = x.sparseView();
    const Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t> row_major = sparse;
    for (const Gram<double>& products :
         {gram(x, y), gram(x_double, y), gram(sparse, y), gram(row_major, y)}) {
        CHECK(max_difference(products.xx, x_double.transpose().lazyProduct(x_double)) < 1e-10);
        CHECK(max_difference(products.xy, x_double.transpose().lazyProduct(y.cast<double>())) < 1e-10);
        CHECK_THAT(products.yy, WithinRel(y.cast<double>().squaredNorm(), 1e-12));
        CHECK(products.xx == products.xx.transpose());
    }
}

TEST_CASE("gram rejects invalid data and gives its location") {
    Eigen::MatrixXd x = Eigen::MatrixXd::Ones(3, 2);
    const Eigen::VectorXd y = Eigen::VectorXd::Ones(3);
    CHECK_THROWS_WITH(gram(x, Eigen::VectorXd(y.head(2))), contains_text("y must be a column of 3"));
    x(2, 1) = std::nan("");
    CHECK_THROWS_WITH(gram(x, y), contains_text("entry (2, 1): x must be finite"));
}

TEST_CASE("check_gram rejects what cannot be a Gram matrix") {
    const auto check_products = [](const Eigen::MatrixXd& xx,
                                   const Eigen::VectorXd& xy = Eigen::VectorXd::Ones(2)) {
        detail::check_gram<double>(xx, xy);
    };
    CHECK_NOTHROW(check_products(Eigen::MatrixXd::Ones(2, 2)));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd::Ones(2, 3)), contains_text("square"));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd::Ones(3, 3)), contains_text("column of 3"));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd{{1, 0}, {0, -1}}),
                      contains_text("entry (1, 1): gram must have a non-negative diagonal"));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd{{1, 0.5}, {0, 1}}), contains_text("symmetric"));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd{{1, 2}, {2, 1}}), contains_text("semi-definite"));
    CHECK_THROWS_WITH(check_products(Eigen::MatrixXd{{1, 0}, {0, HUGE_VAL}}),
                      contains_text("entry (1, 1): gram must be finite, got inf"));
}

}  // namespace nonet::test
