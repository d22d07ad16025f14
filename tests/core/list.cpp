#include <list>
#include <ranges>
#include <vector>

#include <nonet/core/list.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("index_list references stored elements and evaluates a lazy view once") {
    const std::list<Dense<double>> stored = {Dense<double>::Zero(1, 1), Dense<double>::Ones(2, 2)};
    auto filtered =
        stored | std::views::filter([](const Dense<double>& matrix) { return matrix.rows() == 2; });
    STATIC_REQUIRE(MatrixList<decltype(filtered)>);
    CHECK(&detail::index_list(filtered)[0] == &stored.back());

    int call_count = 0;
    const auto doubled = detail::index_list(stored | std::views::transform([&](const Dense<double>& matrix) {
                                                ++call_count;
                                                return Dense<double>(2 * matrix);
                                            }));
    REQUIRE(doubled.size() == 2);
    CHECK(doubled[1].sum() == 8);
    CHECK(&detail::index_list(doubled)[1] == &doubled[1]);
    CHECK(call_count == 2);
    STATIC_REQUIRE_FALSE(MatrixList<std::vector<double>>);
    STATIC_REQUIRE_FALSE(MatrixList<Dense<double>>);
}

}  // namespace nonet::test
