#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <vector>

#include <nonet/generative/simulate.hpp>
#include <nonet/graph/metrics/degree.hpp>

#include "support/test.hpp"

namespace nonet::test::growth {
namespace {

using namespace generative;

/// A rule's value, computed from the adjacency matrix.
double compute_rule_value(Rule rule, const Dense<double>& network, Index i, Index j) {
    const auto get_degree = [&](Index node) { return network.col(node).sum(); };
    const auto get_clustering = [&](Index node) {
        const double k = get_degree(node);
        return k < 2 ? 0 : network.col(node).dot(network.lazyProduct(network.col(node))) / (k * (k - 1));
    };
    const double common = network.col(i).dot(network.col(j));
    if (rule == Rule::spatial) return 1;
    if (rule == Rule::neighbours) return common;
    if (rule == Rule::matching) return common == 0 ? 0 : 2 * common / (get_degree(i) + get_degree(j));
    const std::string_view name = rule_names[static_cast<int>(rule)];
    const double a = name.starts_with("degree") ? get_degree(i) : get_clustering(i);
    const double b = name.starts_with("degree") ? get_degree(j) : get_clustering(j);
    if (name.ends_with("average")) return (a + b) / 2;
    if (name.ends_with("difference")) return std::abs(a - b);
    if (name.ends_with("maximum")) return std::max(a, b);
    return name.ends_with("minimum") ? std::min(a, b) : a * b;
}

/// The model by its formula.
struct ReferenceModel {
    Space space;
    Rule rule;
    ModelOptions laws;
    Parameters parameters;

    /// The probability of each pair (i < j) being the next edge.
    [[nodiscard]] Dense<double> compute_probabilities(const Dense<double>& network) const {
        Eigen::ArrayXXd logs = Eigen::ArrayXXd::Constant(network.rows(), network.rows(),
                                                         -std::numeric_limits<double>::infinity());
        for (Index j = 0; j < network.rows(); ++j) {
            for (Index i = 0; i < j; ++i) {
                if (network(i, j) != 0) continue;
                const double k = compute_rule_value(rule, network, i, j);
                const double d = space.distance(i, j);
                logs(i, j) = parameters.gamma * (laws.rule_law == Law::power ? std::log(k + 1e-5) : k) -
                             parameters.eta * (laws.distance_law == Law::power ? std::log(d) : d);
            }
        }
        const double largest = logs.maxCoeff();
        for (double& entry : logs.reshaped()) entry = std::exp(entry - largest);
        return logs / logs.sum();
    }

    /// Adds the probability of every network that so many more edges can lead to, by its set of new pairs.
    void enumerate_outcomes(Dense<double>& network, Index edges, double probability, Index pairs,
                            std::map<Index, double>& outcomes) const {
        if (edges == 0) {
            outcomes[pairs] += probability;
            return;
        }
        const Dense<double> probabilities = compute_probabilities(network);
        for (Index j = 0; j < network.rows(); ++j) {
            for (Index i = 0; i < j; ++i) {
                if (network(i, j) != 0) continue;
                network(i, j) = network(j, i) = 1;
                enumerate_outcomes(network, edges - 1, probability * probabilities(i, j),
                                   pairs | Index{1} << (6 * i + j), outcomes);
                network(i, j) = network(j, i) = 0;
            }
        }
    }
};

/// Pearson's chi-square as a standard normal score (Wilson and Hilferty), with rare outcomes pooled.
double compute_chi_square_score(const std::map<Index, double>& exact, std::map<Index, double> counts,
                                double draws) {
    double chi_square = 0;
    double degrees_of_freedom = 0;
    double rare_expected = draws;
    double rare_observed = draws;
    for (const auto& [outcome, probability] : exact) {
        if (probability * draws < 5) continue;
        chi_square += std::pow(counts[outcome] - probability * draws, 2) / (probability * draws);
        rare_expected -= probability * draws;
        rare_observed -= counts[outcome];
        ++degrees_of_freedom;
    }
    chi_square += std::pow(rare_observed - rare_expected, 2) / std::max(rare_expected, 1.0);
    return (std::cbrt(chi_square / degrees_of_freedom) - 1 + 2 / (9 * degrees_of_freedom)) /
           std::sqrt(2 / (9 * degrees_of_freedom));
}

struct CustomNeighboursRule {
    Reach reach = Reach::shared_neighbours;
    Index operator()(const GrowingNetwork& network, Index a, Index b) const {
        return network.common_neighbours(a, b);
    }
};

struct CustomConstantRule {
    static constexpr Reach reach = Reach::none;
    double value = 0;
    double operator()(const GrowingNetwork&, Index, Index) const { return value; }
};

static_assert(GrowthRule<CustomNeighboursRule> && !GrowthRule<int> && !GrowthModel<CustomNeighboursRule>);

}  // namespace

TEST_CASE("every rule grows tiny networks with the probabilities of its formula") {
    const Space space = Space::from_coordinates(hemisphere(6));
    Dense<double> seed =
        adjacency_matrix<double>(6, {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}, {1, 4}, {4, 5}});
    RandomStream random;
    constexpr Index draws = 3000;
    for (int index = 0; index < 13; ++index) {
        const auto rule = static_cast<Rule>(index);
        for (const ReferenceModel& reference :
             {ReferenceModel{space, rule, {Law::power, Law::power, seed}, {1.5, 1.2}},
              ReferenceModel{space, rule, {Law::exponential, Law::power, seed}, {1, -0.6}},
              ReferenceModel{
                  space, rule, {Law::power, Law::exponential, seed}, {-1, index % 2 == 0 ? 1.0 : -1.0}}}) {
            INFO(rule_names[index] << ", gamma " << reference.parameters.gamma);
            std::map<Index, double> exact;
            reference.enumerate_outcomes(seed, 3, 1, 0, exact);
            const Model model(rule, reference.laws);
            const auto batch = generative::detail::make_built_in_rule(rule);
            // Only larger networks draw from bounds, so the sampler is also given wide bounds here.
            for (const bool uses_bounds : {false, true}) {
                std::map<Index, double> counts;
                for (Index draw = 0; draw < draws; ++draw) {
                    const auto edges =
                        uses_bounds ? generative::detail::EdgeSampler<float>(
                                          space, batch, reference.laws.distance_law, reference.laws.rule_law,
                                          reference.parameters, reference.laws.seed_network, 0.8)
                                          .draw_edges(10, random)
                                    : model.grow(space, reference.parameters, 10, random);
                    Index pairs = 0;
                    for (Index edge = 7; edge < 10; ++edge)
                        pairs |= Index{1} << (6 * edges[edge].source + edges[edge].target);
                    ++counts[pairs];
                }
                CAPTURE(uses_bounds);
                CHECK(compute_chi_square_score(exact, counts, draws) < 4.5);
            }
        }
    }
}

TEST_CASE("growth from bounds follows the formula, and reaches the complete graph at any parameters") {
    // The logarithms of the chosen edges' probabilities have a mean and a variance that the formula gives.
    const Space space = Space::from_coordinates(hemisphere(32));
    RandomStream random;
    for (int index = 2; index < 13; ++index) {
        const auto rule = static_cast<Rule>(index);
        for (const Parameters point : {Parameters{1, 1.5}, {1, -1}, {-50, index % 2 == 0 ? 50.0 : -50.0}}) {
            INFO(rule_names[index] << ", gamma " << point.gamma);
            const ReferenceModel reference{space, rule, {}, point};
            const auto edges = Model(rule).grow(space, point, 496, random);
            CHECK(UnweightedGraph(32, edges).edges() == 496);
            Dense<double> network = Dense<double>::Zero(32, 32);
            double excess = 0;
            double variance = 1;
            for (Index step = 0; step < 496; ++step) {
                const auto [a, b, weight] = edges[step];
                if (step % 8 == 0) {
                    const Eigen::ArrayXXd probabilities = reference.compute_probabilities(network);
                    const Eigen::ArrayXXd logs = probabilities.max(1e-300).log();
                    const double mean = (probabilities * logs).sum();
                    excess += logs(a, b) - mean;
                    variance += (probabilities * (logs - mean).square()).sum();
                }
                network(a, b) = network(b, a) = weight;
            }
            CHECK(std::abs(excess) < 4.5 * std::sqrt(variance));
        }
    }
}

TEST_CASE("every rule follows its formula edge by edge up to the complete graph, at any parameters") {
    // Each edge is the one in whose interval of the formula's cumulative probabilities the stream's next
    // number falls.
    const Space space = Space::from_coordinates(hemisphere(18));
    const std::vector<Parameters> points{{2, 0.4}, {3, -2}, {50, 50}, {-50, -50}, {-50, 50}, {50, -50}};
    for (int index = 0; index < 13; ++index) {
        for (Index point = 0; point < 4; ++point) {
            const Law law = point == 3 ? Law::exponential : Law::power;
            const ReferenceModel reference{space,
                                           static_cast<Rule>(index),
                                           {law, law},
                                           points[point < 2 ? point : 2 + (index + point) % 4]};
            INFO(rule_names[index] << " at point " << point);
            RandomStream random(index);
            RandomStream replay = random;
            Dense<double> network = Dense<double>::Zero(18, 18);
            double max_error = 0;
            for (const auto& edge :
                 Model(reference.rule, reference.laws).grow(space, reference.parameters, 153, random)) {
                const Dense<double> probabilities = reference.compute_probabilities(network);
                const double before = probabilities.reshaped().head(18 * edge.target + edge.source).sum();
                const double number = replay.uniform();
                max_error = std::max(
                    {max_error, before - number, number - before - probabilities(edge.source, edge.target)});
                network(edge.source, edge.target) = network(edge.target, edge.source) = 1;
            }
            CHECK(max_error < 1e-4);
            CHECK(network.sum() == 2 * 153);
        }
    }
}

TEST_CASE("growth does not depend on the unit, and a sparser network is a prefix") {
    const auto grow_edges = [](const Space& space, Index edges) {
        RandomStream random;
        return Model().grow(space, {2.5, 0.3}, edges, random);
    };
    const Dense<double> points = hemisphere(70);
    const Space space = Space::from_coordinates(points);
    const auto edges = grow_edges(space, 300);
    CHECK(grow_edges(Space::from_coordinates(Dense<double>(1000 * points)), 300) == edges);
    Dense<double> distances(70, 70);
    for (Index a = 0; a < 70; ++a)
        for (Index b = 0; b < 70; ++b)
            distances(a, b) = a == b ? std::nan("") : (points.row(a) - points.row(b)).norm();
    CHECK(grow_edges(Space::from_distances(distances), 300) == edges);
    CHECK(grow_edges(space, 100) == std::vector(edges.begin(), edges.begin() + 100));
    CHECK(edge_lengths({70, std::vector<Edge<double>>{{5, 2}}}, space)[0] == space.distance(2, 5));
}

TEST_CASE("a user-defined rule grows like the built-in one, and its reach is checked") {
    const Space space = Space::from_coordinates(hemisphere(20));
    const auto grow_edges = [&](const Model& model) {
        RandomStream random;
        return model.grow(space, {2, 0.5}, 40, random);
    };
    for (const Reach reach :
         {Reach::shared_neighbours, Reach::two_steps, Reach::ends, Reach::triangles, Reach::everywhere})
        CHECK(grow_edges(Model("own", CustomNeighboursRule{reach})) == grow_edges(Rule::neighbours));
    CHECK(grow_edges(Model("own", CustomConstantRule{3})) == grow_edges(Rule::spatial));
    CHECK_THROWS_WITH(grow_edges(Model("own", CustomNeighboursRule{Reach::none})),
                      contains_text("outside the rule's reach"));
    CHECK_THROWS_WITH(grow_edges(Model("own", CustomConstantRule{-1})),
                      contains_text("non-negative values, got -1"));
    CHECK_THROWS_WITH(grow_edges(Model("own", CustomConstantRule{std::nan("")})),
                      contains_text("must return finite"));
}

TEST_CASE("a user-defined model must return the requested number of edges") {
    const Model star("star", [](const Space& space, const Parameters&, Index edges, RandomStream&) {
        std::vector<Edge<double>> grown;
        while (std::ssize(grown) < edges) grown.push_back({0, 1 + std::ssize(grown) % (space.nodes() - 1)});
        return grown;
    });
    const Space space = Space::from_coordinates(hemisphere(5));
    RandomStream random;
    CHECK(max_degree({5, star.grow(space, {}, 4, random)}) == 4);
    CHECK_THROWS_WITH(star.grow(space, {}, 6, random), contains_text("of which 4 are distinct"));
}

TEST_CASE("growth rejects invalid arguments") {
    RandomStream random;
    const Space space = Space::from_coordinates(hemisphere(4));
    const Model seeded(Rule::matching, {.seed_network = Dense<double>::Ones(4, 4)});
    CHECK(seeded.grow(space, {}, 6, random).size() == 6);
    CHECK_THROWS_WITH(seeded.grow(space, {}, 5, random),
                      contains_text("at most the 5 edges of a grown network, got 6"));
    CHECK_THROWS_WITH(seeded.grow(Space::from_coordinates(hemisphere(5)), {}, 7, random),
                      contains_text("must have 5 nodes, one for each position, got 4"));
    CHECK_THROWS_WITH(Model().grow(space, {}, 7, random),
                      contains_text("edge_count must be in [0, 6], got 7"));
    CHECK_THROWS_WITH(Model().grow(space, {std::nan(""), 0}, 3, random), contains_text("must be finite"));
    CHECK_THROWS_WITH(Model().grow(space, {1e308, 1e308}, 3, random), contains_text("too large"));

    const Space coincident =
        Space::from_coordinates(Dense<double>{{0, 1}, {1, 1}, {0, 1}}, {"Fz", "Cz", "Pz"});
    CHECK_THROWS_WITH(Model().grow(coincident, {}, 1, random),
                      contains_text("nodes 'Fz' and 'Pz' are at the same position"));
    CHECK(Model(Rule::spatial, {Law::exponential}).grow(coincident, {50, 0}, 1, random)[0] ==
          Edge<double>{0, 2});
    CHECK_THROWS_WITH(Space::from_coordinates(Dense<double>{{1, 1}, {1, 1}}), contains_text("one point"));
    CHECK_THROWS_WITH(Space::from_coordinates(hemisphere(1)), contains_text("from 2 to"));
    CHECK_THROWS_WITH(
        Space::from_distances(Dense<double>{{0, -1}, {-1, 0}}),
        contains_text("nodes 0 and 1: distances must give a finite, non-negative distance, got -1"));
    CHECK_THROWS_WITH(Space::from_distances(Dense<double>{{0, 1}, {2, 0}}), contains_text("symmetric"));
}

TEST_CASE("rules are found by their own names and by the toolbox's") {
    CHECK(parse_rule("degree-product") == Rule::degree_product);
    CHECK(parse_rule("clu-avg") == Rule::clustering_average);
    CHECK(make_built_in_models().back().name() == "clustering_product");
    CHECK_THROWS_WITH(parse_rule("nearest"), contains_text("one of spatial, neighbours"));
}

}  // namespace nonet::test::growth
