#pragma once

#include <any>
#include <concepts>
#include <functional>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/core/thread_executor.hpp>
#include <nonet/core/visit_storage.hpp>

namespace nonet {

/// The type that a task returns.
template <class Function>
using TaskValue = std::invoke_result_t<const Function&, Index>;

/// Maps an index to a value, and writes nothing shared.
template <class Function>
concept TaskFunction = std::invocable<const Function&, Index> && std::semiregular<TaskValue<Function>>;

namespace detail {

/// The part of `parallel_for` that does not depend on the task's type, and so is compiled once.
[[gnu::noinline]] inline void run_job(const Execution& execution, std::string_view stage, Job job) {
    const auto report_progress = [&execution, stage, total = job.tasks](Index done) {
        const double fraction = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 1;
        if (!execution.progress({stage, done, total, fraction})) throw Cancelled();
    };
    job.threads = get_thread_count(execution);
    job.combine = [&, combine = std::move(job.combine)](Index index, std::any value) {
        combine(index, std::move(value));
        report_progress(index + 1);
    };
    report_progress(0);
    if (execution.executor)
        execution.executor(job);
    else
        run_on_threads(job);
}

}  // namespace detail

/// The one parallel primitive: runs tasks anywhere and combines their values in index order.
///
/// The result is the same on any number of threads or ranks, as long as the partition into tasks does
/// not depend on that number. Only a few values per thread are held at a time.
///
/// @param execution   Threads, progress and executor.
/// @param stage       The name under which progress is reported.
/// @param task_count  Each task should take 0.1 ms or more.
/// @param task        index -> value. To cross processes, the value must consist of trivially copyable
///                    types, vectors, strings, dense matrices, optionals, pairs and aggregates.
/// @param combine     (index, value). It runs on the caller's thread while later tasks are running, so it
///                    must not write what they read.
/// @throws Cancelled  If the progress callback returns false. Other exceptions propagate.
template <TaskFunction Task, std::invocable<Index, TaskValue<Task>> Combine>
void parallel_for(const Execution& execution, std::string_view stage, Index task_count, const Task& task,
                  Combine combine) {
    using Value = TaskValue<Task>;
    detail::run_job(
        execution, stage,
        {.tasks = task_count,
         .run = [&](Index index) { return std::any(std::in_place_type<Value>, task(index)); },
         .combine = [&](Index index,
                        std::any value) { combine(index, std::any_cast<Value&&>(std::move(value))); },
         .visit_storage = detail::visit_erased_storage<Value>});
}

/// `parallel_for` that returns the tasks' values, in index order.
template <TaskFunction Task>
std::vector<TaskValue<Task>> parallel_map(const Execution& execution, std::string_view stage,
                                          Index task_count, const Task& task) {
    std::vector<TaskValue<Task>> values;
    values.reserve(task_count);
    parallel_for(execution, stage, task_count, task,
                 [&](Index, TaskValue<Task> value) { values.push_back(std::move(value)); });
    return values;
}

/// `parallel_for` for tasks that return vectors, which it concatenates in index order.
template <TaskFunction Task>
    requires std::ranges::sized_range<TaskValue<Task>>
TaskValue<Task> parallel_flat_map(const Execution& execution, std::string_view stage, Index task_count,
                                  const Task& task) {
    TaskValue<Task> values;
    parallel_for(execution, stage, task_count, task, [&](Index, const TaskValue<Task>& chunk) {
        values.insert(values.end(), chunk.begin(), chunk.end());
    });
    return values;
}

}  // namespace nonet
