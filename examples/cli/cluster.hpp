// The program's only contact with MPI.
#pragma once

#include <functional>

#include <nonet/core/execution.hpp>

namespace nonet::cli {

/// This process's role in a job.
struct Process {
    Executor executor = {};  ///< Distributes the tasks among the ranks; empty without a launcher.
    bool is_root = true;     ///< Only the root prints and writes.
    /// Runs the program so that an exception on any rank is thrown on all.
    std::function<void(const std::function<void()>&)> run_collectively = [](const auto& program) {
        program();
    };
};

/// Joins the other ranks if an MPI launcher started this process. Otherwise MPI is never initialised.
/// @throws Error  If a launcher started several ranks of a program that was built without MPI.
Process join_cluster();

}  // namespace nonet::cli
