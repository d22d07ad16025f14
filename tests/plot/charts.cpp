#include <limits>
#include <sstream>

#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/boxes.hpp>
#include <nonet/plot/charts/chart.hpp>
#include <nonet/plot/charts/heat_map.hpp>
#include <nonet/plot/reports/report.hpp>

#include "plot/parsed_markup.hpp"

namespace nonet::test {
namespace {

std::string format_ticks(const plot::Axis& axis, const std::vector<double>& values) {
    const plot::detail::Scale scale(axis, values, 5);
    std::string labels;
    for (const double tick : scale.ticks()) labels += plot::detail::Scale::format_tick(tick) + ' ';
    return labels;
}

/// The height of the middle of a vertical axis's label.
double get_tick_y(const ParsedMarkup& markup, const std::string& label) {
    return markup.get_by_text(label).get_number("y") - 0.35 * 11;
}

}  // namespace

TEST_CASE("axes get round ticks that cover the data") {
    const double nan = std::nan("");
    CHECK(format_ticks({}, {0.03, 0.97}) == "0 0.2 0.4 0.6 0.8 1 ");
    CHECK(format_ticks({}, {-12, nan, 31, std::numeric_limits<double>::infinity()}) ==
          "−20 −10 0 10 20 30 40 ");
    CHECK(format_ticks({}, {1e6, 1e6 + 1}) == "1000000 1000000.2 1000000.4 1000000.6 1000000.8 1000001 ");
    CHECK(format_ticks({.integer_ticks = true}, {0, 2}) == "0 1 2 ");
    CHECK(format_ticks({.low = -0.25, .high = 1}, {7}) == "0 0.5 1 ");
    CHECK(format_ticks({}, {10}) == "9 9.5 10 10.5 11 ");
    CHECK(format_ticks({.low = 0, .integer_ticks = true}, {0, 0}) == "0 1 ");
    CHECK(format_ticks({}, {}) == "0 0.2 0.4 0.6 0.8 1 ");
    CHECK(format_ticks({.log = true}, {0, 0.001, 0.5}) == "0.001 0.01 0.1 ");
    CHECK(format_ticks({.log = true}, {1, 20}) == "1 2 5 10 20 ");
    CHECK(format_ticks({.log = true}, {1e-20, 1}) == "1e-20 1e-16 1e-12 1e-08 0.0001 1 ");
    CHECK(format_ticks({.low = 10, .high = 10}, {3}) == "9 9.5 10 10.5 11 ");
    CHECK(format_ticks({.low = 0, .high = 0}, {}) == "0 0.2 0.4 0.6 0.8 1 ");
    CHECK_THROWS_WITH(format_ticks({"q", 2, 1}, {}), "options axis 'q' must have low <= high, got 2 and 1");
    CHECK_THROWS_WITH(format_ticks({.low = 0, .log = true}, {}), contains_text("cannot end at 0"));
}

TEST_CASE("a long name loses its middle, never part of a character") {
    CHECK(plot::detail::shorten_text("short", 100) == "short");
    CHECK(plot::detail::shorten_text("subject_with_a_long_name_0042", 100) == "subject…_0042");
    CHECK(plot::detail::shorten_text("ééééééééééééééé", 50) == "éé…éé");
    CHECK(plot::detail::shorten_text("wide", 1) == "…");
}

TEST_CASE("the sequential colours darken monotonically") {
    for (int step = 0; step < 20; ++step)
        for (int channel = 0; channel < 3; ++channel)
            CHECK(plot::sequential_colour((step + 1) / 20.0).channel(channel) <=
                  plot::sequential_colour(step / 20.0).channel(channel));
    CHECK(plot::interpolate_colours({0x000000}, {0xff0080}, 0.5).hex() == "#800040");
}

TEST_CASE("a chart puts points where its axes say, and leaves gaps for missing ones") {
    const ParsedMarkup markup(plot::chart({{.name = "first",
                                            .x = {1, 10, 50, 100},
                                            .y = {-4, 6, std::nan(""), 2},
                                            .errors = {0, 2, 0, 0},
                                            .labels = {"a", "b", "c", "d"}}},
                                          {.title = "Title",
                                           .x = {.label = "across", .log = true},
                                           .y = {.label = "up"},
                                           .y_guides = {{4, "chance"}}}));
    CHECK_THAT(markup.get_by_text("b: 10, 6").get_number("cx"),
               WithinAbs(markup.get_by_text("10").get_number("x"), 0.11));
    CHECK_THAT(markup.get_by_text("b: 10, 6").get_number("cy"), WithinAbs(get_tick_y(markup, "6"), 0.11));
    CHECK_THAT(markup.get_by_text("a: 1, −4").get_number("cy"), WithinAbs(get_tick_y(markup, "−4"), 0.11));
    for (const char* text_content : {"Title", "across", "up", "first", "chance", "a", "b", "d", "8"})
        CHECK(markup.has_text(text_content));
    CHECK(!markup.has_text("c"));
    CHECK(markup.count_collisions() == 0);
    CHECK_THROWS_WITH(plot::chart({{.name = "s", .x = {1}}}), contains_text("series 's'"));
    CHECK_THROWS_WITH(plot::chart({}, {.width = 10}), contains_text("width"));
}

TEST_CASE("tiles fill a chart's axes and take their colours from one scale") {
    const ParsedMarkup markup(
        plot::chart({}, {.tiles = {{0, 1, 0, 1, 0}, {1, 4, 0, 1, 2}}, .colour = {.label = "odds"}}));
    const std::vector<Element> tiles = markup.find_all("rect");
    CHECK_THAT(tiles[2].get_number("width"), WithinAbs(3 * tiles[1].get_number("width"), 0.4));
    CHECK(tiles[1].attributes.at("fill") == plot::sequential_colour(0).hex());
    CHECK(tiles[2].attributes.at("fill") == plot::sequential_colour(1).hex());
    CHECK(markup.has_text("odds"));
}

TEST_CASE("bars grow from zero in proportion to their values") {
    const ParsedMarkup markup(
        plot::bars({{"up", 3, 0.5}, {"down", -1, 0, 1}, {std::string(200, 'x'), std::nan("")}},
                   {.groups = {"gain", "loss"}}));
    const Element up = markup.get_by_text("up: 3");
    const Element down = markup.get_by_text("down: −1");
    CHECK_THAT(up.get_number("width"), WithinAbs(3 * down.get_number("width"), 0.4));
    CHECK_THAT(up.get_number("x"), WithinAbs(markup.get_by_text("0").get_number("x"), 0.11));
    CHECK_THAT(down.get_number("x") + down.get_number("width"), WithinAbs(up.get_number("x"), 0.11));
    CHECK(markup.get_by_text(std::string(200, 'x')).text.size() < 40);
    CHECK(markup.count_collisions() == 0);
}

TEST_CASE("a box spans the quartiles, and a large sample shows only its outliers") {
    std::vector<double> many(200, 4);
    many.back() = 9;
    const ParsedMarkup markup(
        plot::boxes({{"young", {{0, 2, 4, 6, 8, std::nan("")}, {}}}, {"old", {many, {}}}},
                    {.categories = {"sparse", "dense"}}));
    const Element box = markup.get_by_text("median 4, quartiles 2 and 6, n = 5");
    CHECK_THAT(box.get_number("y"), WithinAbs(get_tick_y(markup, "6"), 0.11));
    CHECK_THAT(box.get_number("y") + box.get_number("height"), WithinAbs(get_tick_y(markup, "2"), 0.11));
    CHECK(markup.find_all("circle").size() == 5 + 1);
    const std::vector<Element> paths = markup.find_all("path");
    CHECK(std::count_if(paths.begin(), paths.end(),
                        [](const Element& path) { return path.attributes.at("fill") != "none"; }) == 1 + 1);
    CHECK(markup.count_collisions() == 0);
    CHECK_THROWS_WITH(plot::boxes({{"g", {{1}, {2}}}}), contains_text("group 'g'"));
}

TEST_CASE("a heat map has two hues only for values on both sides of zero") {
    const auto fill = [](const Dense<float>& values, const std::string& tooltip) {
        return ParsedMarkup(plot::heat_map(values, {.rows = {"r"}, .columns = {"a", "b"}}))
            .get_by_text(tooltip)
            .attributes.at("fill");
    };
    CHECK(fill(Dense<float>{{0, 1}}, "r, b: 1") == plot::sequential_colour(1).hex());
    CHECK(fill(Dense<float>{{-1, 0.5F}}, "r, a: −1") == plot::diverging_colour(0).hex());
    CHECK(fill(Dense<float>{{-1, 0.5F}}, "r, b: 0.5") == plot::diverging_colour(0.75).hex());
    CHECK(fill(Dense<float>{{std::nanf(""), 1}}, "r, a: –") == plot::missing_colour.hex());
    CHECK_THROWS_WITH(plot::heat_map(Dense<float>{{1, 2}}, {.rows = {"a", "b"}}),
                      contains_text("name each of 1 x 2 values, got 2 x 0"));
    CHECK_THROWS_WITH(plot::heat_map(Dense<float>{{0, 1}}, {.categories = {{"only"}}}),
                      contains_text("indices into the 1 categories, got 1"));
}

TEST_CASE("a large heat map labels every k-th row and merges its cells") {
    std::vector<std::string> names(300);
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = "tissue " + std::to_string(k);
    const plot::Figure figure =
        plot::heat_map(Dense<float>(Dense<float>::Identity(300, 300)), {.rows = names, .columns = names});
    CHECK(figure.body.size() < 60'000);
    CHECK(ParsedMarkup(figure).has_text("tissue 0"));
    CHECK(ParsedMarkup(figure).count_collisions() == 0);
}

TEST_CASE("panels lie in rows") {
    const plot::Figure joined = plot::panels({{200, 100, "a"}, {300, 150, "b"}, {250, 50, "c"}}, 2);
    CHECK(joined.width == 500);
    CHECK(joined.height == 200);
    CHECK(ParsedMarkup(joined).find_all("g")[2].attributes.at("transform") == "translate(0 150)");
}

TEST_CASE("names stay text in every kind of figure and in the page") {
    const std::string& name = unsafe_name;
    plot::Report report(name, name);
    report.section(name, name);
    report.paragraph(name);
    report.warnings({name});
    report.facts({{name, name}});
    report.table({{name}, {name, name}});
    report.footer(name);
    report.figures({plot::chart({{.name = name, .x = {1}, .y = {1}, .labels = {name}}},
                                {.title = name, .x = {name}, .y = {name}, .x_guides = {{1, name}}}),
                    plot::bars({{name, 1, 0, 0, name}}, {.groups = {name}}),
                    plot::boxes({{name, {{1}}}}, {.categories = {name}, .x_label = name}),
                    plot::heat_map(Dense<float>{{0, 0}},
                                   {.rows = {name}, .columns = {name, name}, .categories = {{name}}})});
    std::ostringstream html;
    html << report;
    const ParsedMarkup page(html.str());
    CHECK(page.find_all("i").empty());
    CHECK(html.str().find('\x01') == std::string::npos);
    for (const char* tag : {"title", "h1", "h2", "p", "li", "b", "th", "td", "text"})
        CHECK(page.find_all(tag).at(0).text == unsafe_name_escaped);
    CHECK(page.find_all("svg")[0].attributes.at("aria-label") == unsafe_name_escaped);
    for (const char* loader : {"<script", "<link", "src=", "href=", "url(", "@import"})
        CHECK(html.str().find(loader) == std::string::npos);
}

}  // namespace nonet::test
