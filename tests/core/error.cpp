#include <limits>

#include <nonet/core/check_finite.hpp>
#include <nonet/core/error.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("an Error carries its argument, location and cause") {
    Dense<double> matrix = Dense<double>::Zero(2, 3);
    matrix(0, 2) = std::numeric_limits<double>::infinity();
    const Error error = catch_error([&] { detail::check_finite(matrix, "features"); });
    CHECK(error.argument == "features");
    CHECK(error.location == "entry (0, 2)");
    CHECK(error.cause == "must be finite, got inf");
    CHECK(std::string(error.what()) == "entry (0, 2): features must be finite, got inf");
    CHECK_THROWS_WITH(detail::check_argument(false, "options.fdr", "must be in (0, 1), got {}", 1.5),
                      "options.fdr must be in (0, 1), got 1.5");
    CHECK(Error("text with {} braces").cause == "text with {} braces");
}

}  // namespace nonet::test
