#include <cmath>
#include <ranges>
#include <string>
#include <vector>

#include <nonet/plot/reports/generative_report.hpp>

#include "support/test.hpp"

namespace nonet::test {
namespace {

/// Two subjects with constant metrics and equal fits, and a map of 2 x 2 cells.
generative::Result make_constant_validation(const generative::Box& box, double metric) {
    generative::Result result;
    result.groups = {"a", "b"};
    result.densities = {0.1};
    result.chosen = {1, 0, 0, 0, 0, 0};
    result.phenotype.permuted = result.genotype.permuted = {0, 0};
    result.box = box;
    result.subjects = {{"s0", 0, box.eta.low, box.gamma.low}, {"s1", 1, box.eta.low, box.gamma.low}};
    result.metrics = Dense<double>::Constant(2, 6, metric);
    for (const double x : {0.0, 0.5})
        for (const double y : {0.0, 0.5})
            result.map.cells.push_back({{{box.eta.interpolate(x), box.eta.interpolate(x + 0.5)},
                                         {box.gamma.interpolate(y), box.gamma.interpolate(y + 0.5)}},
                                        1,
                                        {x + y, 0},
                                        {x + y, 0}});
    return result;
}

}  // namespace

TEST_CASE("the validation report is drawn for degenerate ranges and constant metrics") {
    const std::vector<generative::Range> ranges = {
        {0, 6}, {0, 0}, {-3, -3}, {1, std::nextafter(1.0, 2.0)}, {0, 1e-300}, {1e12, 1e12}};
    for (const generative::Range& eta : ranges) {
        for (const generative::Range& gamma : ranges) {
            CAPTURE(eta.low, eta.high, gamma.low, gamma.high);
            const std::string html =
                plot::generative_report(make_constant_validation({eta, gamma}, eta.low)).html();
            CHECK_THAT(html, contains_text("The parameter map") && !contains_text("\"nan") &&
                                 !contains_text("\"-nan"));
        }
    }
}

TEST_CASE("along a fixed parameter the map's tiles span the axis and show the mean of their cells") {
    const auto tiles = plot::detail::make_map_tiles(make_constant_validation({{0, 6}, {0, 0}}, 1), 0,
                                                    &generative::MapCell::coverage);
    REQUIRE(tiles.size() == 4);
    for (const plot::Tile& tile : tiles) {
        CHECK(tile.y_low == -0.5);
        CHECK(tile.y_high == 0.5);
        CHECK(tile.value == (tile.x_low == 0 ? 0.25 : 0.75));
    }
}

TEST_CASE("the validation report lists a ranking of rules, given as any range") {
    const auto result = make_constant_validation({}, 1);
    const std::vector<generative::RankedRule> ranking = {{"spatial", 0.125}};
    const auto copies = ranking | std::views::transform([](generative::RankedRule rule) { return rule; });
    CHECK_THAT(plot::generative_report(result, copies).html(), contains_text("0.125"));
    CHECK_THAT(
        plot::generative_report(result, ranking | std::views::filter([](const auto&) { return false; }))
            .html(),
        !contains_text("Rules by fit"));
}

}  // namespace nonet::test
