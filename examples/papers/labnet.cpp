// Figures 1 to 6 and Table 3 of Gadaleta and Van Steen (2014): LABNet against a known network, and its speed.
//
//     paper_labnet [--quick | --full] [--expression FILE --truth FILE] [--out DIR]
#include <algorithm>
#include <array>
#include <chrono>
#include <format>
#include <functional>
#include <print>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <nonet/io/read/expression.hpp>
#include <nonet/io/read/known_edges.hpp>
#include <nonet/labnet/evaluate.hpp>
#include <nonet/labnet/infer.hpp>
#include <nonet/labnet/simulate_regulation.hpp>
#include <nonet/plot/charts/chart.hpp>

#include "paper.hpp"

namespace nonet::papers::gadaleta {

using Data = labnet::Simulation<double>;

constexpr std::array measure_names = {"edges",           "true positives",      "false positives",
                                      "false negatives", "false positive rate", "MCC",
                                      "degree r",        "betweenness r"};
enum Measure { edges, true_positives, false_positives, false_negatives, false_positive_rate, mcc };
using Measures = Eigen::Array<double, measure_names.size(), 1>;

/// The means over runs, each with its own seed.
Measures compute_mean_measures(const std::vector<Data>& runs, labnet::Options options) {
    Measures sum = Measures::Zero();
    for (const Data& data : runs) {
        const labnet::Evaluation scores =
            labnet::evaluate(labnet::infer(data.expression, options), data.truth);
        const Confusion& pairs = scores.undirected;
        const Eigen::Array<Index, 4, 1> counts(pairs.true_positives + pairs.false_positives,
                                               pairs.true_positives, pairs.false_positives,
                                               pairs.false_negatives);
        sum.head<4>() += counts.cast<double>();
        sum.tail<4>() += Eigen::Array4d(pairs.false_positive_rate(), pairs.mcc(), scores.degree_correlation,
                                        scores.betweenness_correlation);
        ++options.seed;
    }
    return sum / static_cast<double>(runs.size());
}

void print_row(const std::string& name, const Measures& means) {
    std::println("{:18} {:7.1f} {:7.1f} {:7.1f} {:7.1f} {:7.4f} {:7.2f} {:9.2f} {:14.2f}", name, means[0],
                 means[1], means[2], means[3], means[4], means[5], means[6], means[7]);
}

void print_text_row(const auto&... cells) {
    std::println("{:18} {:>7} {:>7} {:>7} {:>7} {:>7} {:>7} {:>9} {:>14}", cells...);
}

/// Figures 1 to 4: the scores against the number of permutations.
std::vector<plot::Figure> sweep_permutations(const std::vector<Data>& runs,
                                             const std::vector<double>& permutations) {
    print_text_row("", "edges", "true", "false", "missed", "FP rate", "MCC", "degree r", "betweenness r");
    std::vector<Measures> published;
    for (const double count : permutations) {
        labnet::Options options = labnet::Options::paper();
        options.permutations = static_cast<Index>(count);
        published.push_back(compute_mean_measures(runs, options));
        print_row(std::format("paper(), B = {:g}", count), published.back());
    }
    const Measures by_default = compute_mean_measures(runs, {});
    print_row("default", by_default);
    print_text_row("published, with B", "rise", "rise", "level", "fall", "level", "-", "0.83", "0.86");

    const auto draw_figure = [&](const char* title, const char* unit, const std::vector<Measure>& shown) {
        std::vector<plot::Series> series;
        for (const Measure measure : shown) {
            const Index group = std::ssize(series) / 2;
            plot::Series curve{.name = measure_names[measure], .x = permutations, .group = group};
            for (const Measures& means : published) curve.y.push_back(means[measure]);
            series.push_back(curve);
            series.push_back({.name = "the same by default",
                              .x = {0, permutations.back()},
                              .y = {by_default[measure], by_default[measure]},
                              .marks = plot::Marks::line,
                              .dashed = true,
                              .group = group});
        }
        return plot::chart(
            series,
            {.title = title, .x = {.label = "Permutations in paper()"}, .y = {.label = unit, .low = 0}});
    };
    return {draw_figure("Fig. 1: edges and false positives", "Pairs", {edges, false_positives}),
            draw_figure("Fig. 2: false positive rate", "Fraction of unlinked pairs", {false_positive_rate}),
            draw_figure("Fig. 3: edges and false negatives", "Pairs", {edges, false_negatives}),
            plot::panels({draw_figure("Fig. 4: true positives", "Pairs", {true_positives}),
                          draw_figure("Fig. 4: Matthews correlation", "MCC", {mcc})},
                         2)};
}

/// Figures 5 and 6: each gene's centrality in the found networks against that in the true one.
void add_centralities(const Data& data, std::vector<plot::Figure>& figures) {
    const UnweightedGraph truth(
        Sparse<double>(data.truth.cwiseAbs() + Sparse<double>(data.truth.cwiseAbs().transpose())));
    const UnweightedGraph published(labnet::infer(data.expression, labnet::Options::paper()).adjacency());
    const UnweightedGraph by_default(labnet::infer(data.expression).adjacency());
    const auto add_figure = [&](const char* title,
                                const std::function<Vector<double>(const UnweightedGraph&)>& centrality) {
        const Vector<double> x = centrality(truth);
        std::vector<plot::Figure> panels;
        for (const auto& [name, graph] : {std::pair{"paper()", &published}, {"default", &by_default}}) {
            const Vector<double> y = centrality(*graph);
            const double r = std::round(100 * correlation(x, y)) / 100;
            panels.push_back(plot::chart(
                {{.x = {x.begin(), x.end()}, .y = {y.begin(), y.end()}, .marks = plot::Marks::points}},
                {.title = title,
                 .x = {.label = "True network"},
                 .y = {.label = std::format("Found by {}, r = {:g}", name, r)}}));
        }
        figures.push_back(plot::panels(panels, 2));
    };
    add_figure("Fig. 5: degree (published r = 0.83)",
               [](const UnweightedGraph& graph) { return degree(graph); });
    add_figure("Fig. 6: betweenness (published r = 0.86)",
               [](const UnweightedGraph& graph) { return betweenness(graph); });
}

/// Table 3, on the simulator with as many samples as genes.
void print_timings(Index row_count) {
    constexpr Index published[3][6] = {
        {50, 500, 269, 175, 153, 135}, {50, 1000, 547, 347, 282, 276}, {200, 500, 2846, 2073, 1997, 1942}};
    std::println(
        "\nTable 3: seconds on 1 to 4 processors (published: R on a 1.3 GHz Core i5; here: {} cores)\n"
        "{:>5} {:>12} {:>24} {:>32}",
        std::thread::hardware_concurrency(), "genes", "permutations", "published", "paper()");
    for (const auto& row : std::span(published).first(row_count)) {
        const Data data = labnet::simulate_regulation({.genes = row[0], .samples = row[0]});
        std::print("{:5} {:12}  {:5} {:5} {:5} {:5} ", row[0], row[1], row[2], row[3], row[4], row[5]);
        labnet::Options options = labnet::Options::paper();
        options.permutations = row[1];
        for (int threads = 1; threads <= 4; ++threads) {
            options.execution.threads = threads;
            const auto start = std::chrono::steady_clock::now();
            labnet::infer(data.expression, options);
            std::print(" {:7.3f}",
                       std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
        std::print("\n");
    }
}

std::vector<plot::Figure> reproduce(const Flags& flags) {
    const bool quick = flags.quick;
    const std::string& expression = flags.values.at("--expression");
    const std::string& truth = flags.values.at("--truth");
    if (expression.empty() != truth.empty()) throw Error("give both --expression and --truth, or neither");
    std::vector<Data> runs(flags.select_by_effort(1, 5, 20));
    if (!expression.empty()) {
        const auto table = io::read_expression(expression);
        const auto known = io::read_known_edges(truth, table.genes);
        runs.assign(runs.size(), {table.values, labnet::arrow_matrix(table.values.cols(), known.edges)});
    } else {
        const Index genes = flags.select_by_effort(25, 50, 200);
        for (std::size_t run = 0; run < runs.size(); ++run)
            runs[run] = labnet::simulate_regulation({.genes = genes, .samples = genes, .seed = run + 1});
    }
    std::println("Figures 1 to 6: {} genes, {} samples, means of {} runs", runs[0].expression.cols(),
                 runs[0].expression.rows(), runs.size());
    std::vector<plot::Figure> figures = sweep_permutations(
        runs, quick ? std::vector<double>{0, 100} : std::vector<double>{0, 10, 50, 100, 200, 300, 400, 500});
    add_centralities(runs[0], figures);
    print_timings(quick ? 1 : 3);
    return figures;
}

}  // namespace nonet::papers::gadaleta

int main(int argc, char** argv) {
    return nonet::papers::run_program({argv, argv + argc}, {"--expression", "--truth"},
                                      nonet::papers::gadaleta::reproduce);
}
