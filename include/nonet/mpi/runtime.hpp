// Initialisation and finalisation of MPI, which a process can do only once.
#pragma once

#include <cstdlib>

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1  // Only the C interface is used.
#endif
#include <mpi.h>

#include <nonet/core/error.hpp>

namespace nonet::mpi::detail {

/// The value of one of MPI's queries, such as `MPI_Finalized`.
inline int query_runtime(int (*query)(int*)) {
    int value = 0;
    query(&value);
    return value;
}

inline void finalise_runtime() {
    if (query_runtime(MPI_Finalized) == 0 && query_runtime(MPI_Is_thread_main) != 0) MPI_Finalize();
}

/// Initialises MPI until the process exits, unless it is initialised already.
/// @throws Error  If MPI is finalised, or if its thread level does not allow this thread to call it while
///                worker threads run.
inline void initialise_runtime() {
    using nonet::detail::check_argument;
    check_argument(query_runtime(MPI_Finalized) == 0, "",
                   "a Cluster cannot be constructed after MPI_Finalize");
    if (query_runtime(MPI_Initialized) == 0) {
        int granted_level = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted_level);
        std::atexit(finalise_runtime);
    }
    const int level = query_runtime(MPI_Query_thread);
    check_argument(level >= MPI_THREAD_FUNNELED, "",
                   "the MPI thread level must be at least MPI_THREAD_FUNNELED, got MPI_THREAD_SINGLE");
    check_argument(
        level > MPI_THREAD_FUNNELED || query_runtime(MPI_Is_thread_main) != 0, "",
        "with MPI_THREAD_FUNNELED, a Cluster must be constructed on the thread that initialised MPI");
}

}  // namespace nonet::mpi::detail
