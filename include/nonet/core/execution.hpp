#pragma once

#include <any>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>

#include <nonet/core/index.hpp>
#include <nonet/core/progress.hpp>

namespace nonet {

/// Reads or overwrites one contiguous part of a task's value.
using StorageVisitor = std::function<void(std::span<std::byte>)>;

/// Independent tasks, numbered from 0, and the reduction of their values.
struct Job {
    Index tasks = 0;                                    ///< The number of tasks.
    int threads = 1;                                    ///< How many may run at once in one process.
    std::function<std::any(Index)> run = {};            ///< Callable on any thread, in any order.
    std::function<void(Index, std::any)> combine = {};  ///< To be called on the caller's thread, in order.
    /// For executors that span processes: visits the memory of a value, each size before its elements. An
    /// empty value is constructed first, so a visitor that writes what another has read reproduces it.
    void (*visit_storage)(std::any& value, const StorageVisitor& visit) = nullptr;
};

/// Runs each task of a job once, combines every value, and propagates any exception.
using Executor = std::function<void(const Job&)>;

/// Where and how a job runs. No field changes the result.
struct Execution {
    int threads = 0;  ///< 0 uses every core that this process may run on.
    /// Called on the caller's thread. Returning false ends the job with `Cancelled`.
    ProgressCallback progress = {};
    Executor executor = {};   ///< Replaces the built-in threads.
    double memory_limit = 0;  ///< Bytes that a job may plan to use; 0 is what the system allows.

    /// One thread, for work inside a task.
    static Execution serial() { return {.threads = 1}; }
};

/// The execution for one step of a longer job: the step's progress from 0 to 1 is reported as the job's
/// from `begin` to `end`.
inline Execution slice_progress(Execution execution, double begin, double end) {
    if (execution.progress)
        execution.progress = [report = execution.progress, begin, end](Progress progress) {
            progress.fraction = std::lerp(begin, end, progress.fraction);
            return report(progress);
        };
    return execution;
}

/// The execution for step `index` of `count` steps of equal cost.
inline Execution slice_progress_evenly(const Execution& execution, Index index, Index count) {
    return slice_progress(execution, static_cast<double>(index) / static_cast<double>(count),
                          static_cast<double>(index + 1) / static_cast<double>(count));
}

namespace detail {

/// A copy of a method's options for its result, which may outlive what the callbacks refer to.
template <class Options>
    requires requires(Options options) { options.execution = Execution{}; }
Options strip_execution(Options options) {
    options.execution = Execution{};
    return options;
}

}  // namespace detail
}  // namespace nonet
