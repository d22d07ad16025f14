#include <nonet/graph/layout/layout.hpp>
#include <nonet/plot/charts/network.hpp>

#include "plot/parsed_markup.hpp"

namespace nonet::test {
namespace {

std::vector<plot::Node> make_plot_nodes(Index count) {
    std::vector<plot::Node> nodes(count);
    for (Index k = 0; k < count; ++k) nodes[k].name = "gene_" + std::to_string(k);
    return nodes;
}

std::vector<plot::Line> make_grid_lines(Index side) {
    std::vector<plot::Line> lines;
    for (Index node = 0; node < side * side; ++node) {
        if (node % side > 0) lines.push_back({node - 1, node});
        if (node >= side) lines.push_back({node - side, node});
    }
    return lines;
}

double get_drawn_distance(const plot::Position& a, const plot::Position& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1]);
}

}  // namespace

TEST_CASE("the layout unfolds a grid, by all pairs, by forces and by pivots") {
    const Index side = GENERATE(5, 12, 25);
    const std::vector<plot::Position> positions =
        plot::layout(make_plot_nodes(side * side), make_grid_lines(side));
    // In a grid without folds every cell turns the same way.
    Index clockwise = 0;
    for (Index node = 0; node + side < side * side; ++node) {
        if (node % side == side - 1) continue;
        const plot::Position &corner = positions[node], &right = positions[node + 1],
                             &down = positions[node + side];
        if ((right[0] - corner[0]) * (down[1] - corner[1]) > (right[1] - corner[1]) * (down[0] - corner[0]))
            ++clockwise;
    }
    CHECK(clockwise % ((side - 1) * (side - 1)) == 0);
    CHECK_THAT(get_drawn_distance(positions.front(), positions.back()),
               WithinRel(get_drawn_distance(positions[side - 1], positions[side * (side - 1)]), 0.2));
}

TEST_CASE("the layout follows its seed and keeps components apart") {
    const std::vector<plot::Line> triangles = {{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}, {6, 6}};
    const std::vector<plot::Position> positions = plot::layout(make_plot_nodes(9), triangles);
    CHECK(positions == plot::layout(make_plot_nodes(9), triangles));
    CHECK(positions != plot::layout(make_plot_nodes(9), triangles, {.seed = 2}));
    for (Index a = 0; a < 9; ++a)
        for (Index b = 0; b < a; ++b) CHECK(get_drawn_distance(positions[a], positions[b]) > 0.7);
    CHECK_THROWS_WITH(plot::layout(make_plot_nodes(2), {{0, 2}}), contains_text("(0, 2)"));
}

TEST_CASE("compute_layout gives a triangle its edge lengths") {
    const std::vector<Edge<float>> edges = {{0, 1, 0.75F}, {1, 2, 1}, {0, 2, 1.25F}};
    const Dense<float> positions = compute_layout(3, edges);
    for (const auto& [source, target, length] : edges)
        CHECK_THAT((positions.row(source) - positions.row(target)).norm(), WithinRel(length, 0.02F));
    CHECK_THROWS_WITH(compute_layout<float>(2, {{0, 1, 0}}), contains_text("positive length"));
}

TEST_CASE("a network's labels never collide, and every node is drawn inside it") {
    const Index count = GENERATE(0, 1, 5, 50, 1000);
    RandomStream random;
    std::vector<plot::Line> lines;
    for (Index node = 1; node < count; ++node)
        lines.push_back({node, node % 2 == 0 ? 0 : random.below(node)});
    const plot::Figure figure = plot::network(make_plot_nodes(count), lines);
    const ParsedMarkup markup(figure);
    CHECK(markup.count_collisions() == 0);
    CHECK(std::ssize(markup.find_all("text")) >= std::min<Index>(count, 20));
    Index inside = 0;
    for (const Element& node : markup.find_all("circle"))
        if (node.get_number("cx") > 0 && node.get_number("cx") < figure.width && node.get_number("cy") > 0 &&
            node.get_number("cy") < figure.height)
            ++inside;
    CHECK(inside == count);
}

TEST_CASE("a network keeps given positions, explains its marks and escapes its names") {
    std::vector<plot::Node> nodes = {{unsafe_name, 1}, {"low", 0, 0, "note"}};
    const ParsedMarkup markup(plot::network(nodes, {{0, 1, 1, 1, "0.5"}},
                                            {.groups = std::vector<std::string>(40, "group"),
                                             .sizes = {{1, "large"}},
                                             .kinds = {"", "negative"},
                                             .positions = {{0, 1}, {1, 0}}}));
    const Element high = markup.get_by_text(unsafe_name_escaped);
    const Element low = markup.get_by_text("low: note");
    CHECK(high.get_number("r") > low.get_number("r"));
    CHECK_THAT(low.get_number("cx") - high.get_number("cx"),
               WithinAbs(low.get_number("cy") - high.get_number("cy"), 0.2));
    CHECK(low.get_number("cy") > high.get_number("cy"));
    CHECK(markup.get_by_text(unsafe_name_escaped + " – low: 0.5").attributes.contains("stroke-dasharray"));
    for (const char* text_content : {"large", "negative", "and 5 more"}) CHECK(markup.has_text(text_content));
    CHECK_THROWS_WITH(plot::network(nodes, {}, {.positions = {{0, 1}}}), contains_text("positions"));
    CHECK_THROWS_WITH(plot::network(nodes, {{0, 2}}, {.positions = {{0, 1}, {1, 0}}}),
                      contains_text("(0, 2)"));
}

}  // namespace nonet::test
