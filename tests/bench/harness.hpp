// The C++ side of a benchmark: `bench_AREA CASE ARGUMENT...` prints lines of "name value".
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <exception>
#include <fstream>
#include <functional>
#include <limits>
#include <map>
#include <print>
#include <string>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet::bench {

using Arguments = std::vector<std::string>;
using Cases = std::map<std::string, std::function<void(const Arguments&)>>;

/// Prints a measurement for harness.py.
inline void report(const std::string& name, double value) {
    std::println("{} {}", name, value);
}

/// Reports the best wall and processor time of calls repeated for up to a second. Returns the last result.
template <std::invocable Work>
auto measure(Work work) {
    using Clock = std::chrono::steady_clock;
    double wall = std::numeric_limits<double>::infinity();
    double processor = wall;
    double total_wall = 0;
    for (int call_count = 1;; ++call_count) {
        const std::clock_t processor_start = std::clock();
        const Clock::time_point start = Clock::now();
        auto result = work();
        asm volatile("" : : "g"(&result) : "memory");  // Keeps the optimiser from dropping the work.
        const double elapsed = std::chrono::duration<double>(Clock::now() - start).count();
        wall = std::min(wall, elapsed);
        processor = std::min(processor, static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC);
        total_wall += elapsed;
        if (total_wall < (call_count < 20 ? 1 : 0.3)) continue;
        report("wall", wall);
        report("processor", processor);
        return result;
    }
}

/// A matrix written by `Bench.save`: rows, columns and then the entries by column, all as doubles.
template <Real Scalar = double>
Dense<Scalar> load(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const auto read = [&](Index count) {
        Vector<double> values(count);
        file.read(reinterpret_cast<char*>(values.data()), count * Index{sizeof(double)});
        detail::check_argument(file.good(), path, "cannot be read");
        return values;
    };
    const Vector<double> shape = read(2);
    Dense<Scalar> matrix(static_cast<Index>(shape[0]), static_cast<Index>(shape[1]));
    for (Index column = 0; column < matrix.cols(); ++column)
        matrix.col(column) = read(matrix.rows()).template cast<Scalar>();
    return matrix;
}

/// Runs the case that the command line names.
inline int run(int argc, char** argv, const Cases& cases) {
    try {
        detail::check_argument(argc > 1 && cases.contains(argv[1]), "the first argument", "must name a case");
        cases.at(argv[1])(Arguments(argv + 2, argv + argc));
        return 0;
    } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        return 2;
    }
}

}  // namespace nonet::bench
