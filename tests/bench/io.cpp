// Times the readers of networks and expression tables for io.py.
#include <nonet/io/read/expression.hpp>
#include <nonet/io/read/networks.hpp>

#include "harness.hpp"

namespace nonet::bench::files {

/// Reads the networks in FILE, and reports the size of the result in bytes.
void time_networks(const Arguments& arguments) {
    const auto networks =
        measure([&] { return io::read_networks({std::filesystem::path(arguments.at(0))}); });
    std::size_t bytes = 0;
    for (const auto& matrix : networks.sparse) bytes += matrix.nonZeros() * (sizeof(double) + sizeof(int));
    for (const auto& matrix : networks.dense) bytes += matrix.size() * sizeof(double);
    report("result", static_cast<double>(bytes));
}

/// The same for an expression table.
void time_expression(const Arguments& arguments) {
    const auto table = measure([&] { return io::read_expression(arguments.at(0)); });
    report("result", static_cast<double>(table.values.size() * sizeof(double)));
}

}  // namespace nonet::bench::files

int main(int count, char** arguments) {
    using namespace nonet::bench;
    return run(count, arguments,
               {{"networks", files::time_networks}, {"expression", files::time_expression}});
}
