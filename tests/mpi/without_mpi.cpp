// Run by mpirun, and linked with the program's cluster.cpp as it is compiled without MPI.
#include <cstdio>
#include <exception>
#include <print>

#include "../../examples/cli/cluster.hpp"

int main() {
    try {
        nonet::cli::join_cluster();
        return std::puts("started") == EOF ? 1 : 0;
    } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        return 2;
    }
}
