// GOSPEL and its kernels. Networks are given as rows of (network, node, node, weight), or as dense matrices.
#include <string>
#include <vector>

#include <nonet/gospel/infer.hpp>
#include <nonet/kernel/centre.hpp>
#include <nonet/kernel/cka.hpp>
#include <nonet/kernel/diffusion_kernel.hpp>

#include "bench/harness.hpp"

namespace nonet::bench {

template <Real Scalar>
std::vector<Sparse<Scalar>> load_layers(const std::string& path) {
    const Dense<double> rows = load(path);
    std::vector<std::vector<Edge<Scalar>>> layers(static_cast<Index>(rows.col(0).maxCoeff()) + 1);
    for (const auto& row : rows.rowwise())
        layers[static_cast<Index>(row[0])].push_back(
            {static_cast<Index>(row[1]), static_cast<Index>(row[2]), static_cast<Scalar>(row[3])});
    const auto node_count = static_cast<Index>(rows.middleCols(1, 2).maxCoeff()) + 1;
    std::vector<Sparse<Scalar>> networks;
    networks.reserve(layers.size());
    for (const auto& edges : layers) networks.push_back(adjacency_matrix(node_count, edges));
    return networks;
}

/// Arguments: threads, columns, and then the files.
template <MatrixList Networks>
void time_gospel(const Networks& networks, const Arguments& arguments) {
    const gospel::Options options{.kernels = {.columns = std::stol(arguments[1])},
                                  .execution = {.threads = std::stoi(arguments[0])}};
    const auto result = measure([&] { return gospel::infer(networks, options); });
    double link_checksum = 0;
    for (const auto& edge : result.edges)
        link_checksum += std::sqrt(static_cast<double>(edge.source * 1000 + edge.target));
    report("links", static_cast<double>(result.edges.size()));
    report("link_checksum", std::round(link_checksum * 1e6));
    report("alignment_sum", result.alignments.template cast<double>().sum());
    report("columns", static_cast<double>(result.sampled_columns));
    report("sampling_error", result.sampling_error);
}

template <Real Scalar>
void add_gospel_cases(Cases& cases, const std::string& precision) {
    cases["sparse_" + precision] = [](const Arguments& arguments) {
        time_gospel(load_layers<Scalar>(arguments[2]), arguments);
    };
    cases["dense_" + precision] = [](const Arguments& arguments) {
        std::vector<Dense<Scalar>> networks;
        for (std::size_t k = 2; k < arguments.size(); ++k) networks.push_back(load<Scalar>(arguments[k]));
        time_gospel(networks, arguments);
    };
}

}  // namespace nonet::bench

int main(int argc, char** argv) {
    using namespace nonet;
    bench::Cases cases;
    bench::add_gospel_cases<double>(cases, "double");
    bench::add_gospel_cases<float>(cases, "float");
    cases["align_networks"] = [](const bench::Arguments& arguments) {
        const auto networks = bench::load_layers<double>(arguments[0]);
        bench::measure([&] { return align_networks(networks, {.execution = Execution::serial()}); });
    };
    cases["regress"] = [](const bench::Arguments& arguments) {
        const auto networks = bench::load_layers<double>(arguments[0]);
        bench::measure([&] { return gospel::regress(networks, 0, {.execution = Execution::serial()}); });
    };
    cases["kernel"] = [](const bench::Arguments& arguments) {
        const Dense<double> adjacency = bench::load(arguments[0]);
        const double gamma = std::stod(arguments[1]);
        bench::report("trace", bench::measure([&] {
                                   return diffusion_kernel(adjacency, gamma,
                                                           {.execution = Execution::serial()});
                               }).trace());
    };
    cases["diffuse"] = [](const bench::Arguments& arguments) {
        const Sparse<double> adjacency = bench::load_layers<double>(arguments[0])[0];
        const Dense<double> vectors = bench::load(arguments[2]);
        const double gamma = std::stod(arguments[1]);
        bench::measure(
            [&] { return diffuse(adjacency, gamma, vectors, {.execution = Execution::serial()}); });
    };
    cases["cka"] = [](const bench::Arguments& arguments) {
        const Dense<double> first = bench::load(arguments[0]);
        const Dense<double> second = bench::load(arguments[1]);
        bench::measure([&] { return cka(first, second); });
    };
    cases["centre"] = [](const bench::Arguments& arguments) {
        const Dense<double> kernel = bench::load(arguments[0]);
        bench::measure([&] { return centre(kernel); });
    };
    cases["align_kernels"] = [](const bench::Arguments& arguments) {
        std::vector<Dense<double>> kernels;
        for (const std::string& path : arguments) kernels.push_back(bench::load(path));
        bench::measure([&] { return align_kernels(kernels, {.execution = Execution::serial()}); });
    };
    return bench::run(argc, argv, cases);
}
