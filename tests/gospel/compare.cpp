#include <ranges>
#include <string>
#include <vector>

#include <nonet/gospel/compare.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("compare counts the pairs of networks that are shared and were not left out") {
    gospel::Result<float> result{.names = {"a", "empty", "b", "c", "d"},
                                 .edges = {{0, 2, 0.5F}, {2, 3, -0.5F}, {3, 4, 0.25F}},
                                 .regressions = {{0}, {2}, {3}, {4}},
                                 .left_out = {1}};
    const std::vector<gospel::Reference> references = {
        {"known", {"c", "b", "empty", "a"}, adjacency_matrix<double>(4, {{0, 1}, {0, 3}, {2, 3}})},
        gospel::to_reference(result, "itself")};
    const std::vector<gospel::Comparison> comparisons = gospel::compare(result, references);
    REQUIRE(comparisons.size() == 2);
    CHECK(comparisons[0].reference == "known");
    CHECK(comparisons[0].links.names == std::vector<std::string>{"a", "b", "c"});
    CHECK(comparisons[0].links.counts == Confusion{1, 1, 1, 0});
    CHECK(comparisons[1].links.counts == Confusion{3, 0, 0, 3});

    const auto copy_reference = [](const gospel::Reference& reference) { return reference; };
    const auto is_known = [](const gospel::Reference& reference) { return reference.name == "known"; };
    CHECK(gospel::compare(result, references | std::views::transform(copy_reference)).at(1).links.counts ==
          comparisons[1].links.counts);
    CHECK(gospel::compare(result, references | std::views::filter(is_known)).size() == 1);

    result.regressions.resize(1);
    CHECK(gospel::compare(result, {}).empty());
    CHECK(catch_error([&] { gospel::compare(result, references); }).argument == "result");
}

}  // namespace nonet::test
