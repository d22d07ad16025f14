#include <nonet/labnet/infer.hpp>

#include "harness.hpp"

namespace {

using namespace nonet;

/// paper X PERMUTATIONS [LAMBDA]
void time_paper(const bench::Arguments& arguments) {
    const Dense<double> x = bench::load(arguments.at(0));
    labnet::PublishedOptions published;
    if (arguments.size() > 2) published.lambda = std::stod(arguments[2]);
    const labnet::Options options{
        .permutations = std::stol(arguments.at(1)), .published = published, .execution = Execution::serial()};
    bench::report("lambda", bench::measure([&] { return labnet::infer(x, options); }).lambda);
}

/// infer X THREADS PERMUTATIONS [REGULATORS]; 0 permutations is the default number.
template <Real Scalar>
void time_infer(const bench::Arguments& arguments) {
    const Dense<Scalar> x = bench::load<Scalar>(arguments.at(0));
    labnet::Options options{.execution = {.threads = std::stoi(arguments.at(1))}};
    if (arguments.at(2) != "0") options.permutations = std::stol(arguments[2]);
    const Dense<double> regulators = arguments.size() > 3 ? bench::load(arguments[3]) : Dense<double>();
    for (const double gene : regulators.reshaped()) options.regulators.push_back(static_cast<Index>(gene));
    const auto result = bench::measure([&] { return labnet::infer(x, options); });
    bench::report("edges", static_cast<double>(result.edges.size()));
    bench::report("permutations", static_cast<double>(result.permutations));
}

/// sparse CELLS GENES: counts of which about 8% are not zero, with one link for every ten genes.
void time_sparse(const bench::Arguments& arguments) {
    const Index cell_count = std::stol(arguments.at(0));
    const Index gene_count = std::stol(arguments.at(1));
    RandomStream random;
    Sparse<float> counts(cell_count, gene_count);
    counts.reserve(cell_count * gene_count / 11);
    std::vector<bool> is_active(cell_count);
    for (Index gene = 0; gene < gene_count; ++gene) {
        // Genes 10 i and 10 i + 1 are expressed three times as often in the same half of the cells.
        if (gene % 10 != 1)
            std::generate(is_active.begin(), is_active.end(), [&] { return random.uniform() < 0.5; });
        const double rate = random.uniform(0.01, 0.07);
        counts.startVec(gene);
        for (Index cell = 0; cell < cell_count; ++cell)
            if (random.uniform() < (is_active[cell] ? 3 * rate : rate))
                counts.insertBack(cell, gene) = random.uniform() < 0.9 ? 1 : 2;
    }
    counts.finalize();
    const labnet::Options options{.execution = Execution::serial()};
    const auto result = bench::measure([&] { return labnet::infer(counts, options); });
    bench::report("edges", static_cast<double>(result.edges.size()));
    bench::report("true_edges", static_cast<double>(std::ranges::count_if(result.edges, [](const auto& link) {
                      return link.source / 10 == link.target / 10 && link.source % 10 + link.target % 10 == 1;
                  })));
}

}  // namespace

int main(int argc, char** argv) {
    return nonet::bench::run(argc, argv,
                             {{"paper", time_paper},
                              {"infer", time_infer<double>},
                              {"infer_float", time_infer<float>},
                              {"sparse", time_sparse}});
}
