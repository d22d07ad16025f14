#include "cluster.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#ifdef NONET_HAS_MPI

#include <memory>

#include <nonet/mpi.hpp>

nonet::cli::Process nonet::cli::join_cluster() {
    // Set by Open MPI's mpirun, by MPICH's and Slurm's PMI, and by PMIx.
    constexpr std::array rank_variables{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};
    if (std::ranges::none_of(rank_variables, [](const char* name) { return std::getenv(name) != nullptr; }))
        return {};
    const auto cluster = std::make_shared<mpi::Cluster>();
    return {.executor = cluster->executor(),
            .is_root = cluster->rank() == 0,
            .run_collectively = [cluster](const std::function<void()>& program) { cluster->run(program); }};
}

#else

#include <format>
#include <utility>

#include <nonet/core/error.hpp>

nonet::cli::Process nonet::cli::join_cluster() {
    // Each variable with its value in a job of one rank. PMIx alone publishes no size. SLURM_NTASKS is also
    // set in a batch script, which is a single process, and SLURM_STEP_NUM_TASKS without an MPI launcher.
    constexpr std::array variables{std::pair("OMPI_COMM_WORLD_SIZE", 1), std::pair("PMI_SIZE", 1),
                                   std::pair("PMIX_RANK", 0)};
    for (const auto& [name, single_rank_value] : variables) {
        const char* value = std::getenv(name);
        if (value != nullptr && std::strtol(value, nullptr, 10) > single_rank_value)
            throw Error(
                std::format("this program was built without MPI, but a launcher started several ranks "
                            "({}={}); start one process, or build with MPI",
                            name, value));
    }
    return {};
}

#endif
