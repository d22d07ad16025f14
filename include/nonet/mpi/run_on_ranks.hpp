// One job on all ranks of a channel.
#pragma once

#include <exception>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/mpi/channel.hpp>
#include <nonet/mpi/schedule.hpp>
#include <nonet/mpi/worker_pool.hpp>

namespace nonet::mpi::detail {

/// Throws if a rank failed outside a task, or reports another `task_count`.
inline void check_round(const Round& round, Index task_count) {
    for (const Outcome& outcome : round.outcomes)
        if (outcome.task == Outcome::no_task) throw_captured(outcome);
    for (Index rank = 0; const RankStatus& status : round.statuses)
        nonet::detail::check_argument(
            status.task_count == task_count, "",
            "rank {} {}; every rank must run the same program on the same input", rank++,
            status.task_count == RankStatus::no_job ? "stopped early" : "is running another job");
}

/// Runs a job on all ranks. They all return, or all throw.
inline void run_on_ranks(Channel& channel, const Job& job) {
    using nonet::detail::check_argument;
    check_argument(
        !channel.is_closed(), "",
        "the cluster can run no more jobs, because a rank has destroyed its Cluster, returned from "
        "Cluster::run or called MPI_Finalize");
    check_argument(job.visit_storage != nullptr, "job.visit_storage", "must not be null");
    Schedule schedule(job);
    WorkerPool pool(job, channel.rank());
    std::exception_ptr own_exception;
    std::vector<Outcome> outgoing;
    for (;;) {
        // The last round only confirms that every rank has combined every value.
        const RankStatus status = pool.collect_outcomes(outgoing);
        Round round = channel.exchange_outcomes(status, std::exchange(outgoing, {}));
        if (own_exception) std::rethrow_exception(own_exception);
        check_round(round, job.tasks);
        if (schedule.is_finished()) return;
        try {
            schedule.add_outcomes(std::move(round.outcomes));
            pool.enqueue_tasks(schedule.assign_tasks(std::move(round.statuses), channel.rank()));
            if (const Outcome* failure = schedule.combine_values())
                outgoing.push_back({Outcome::no_task, failure->kind, failure->payload});
        } catch (...) {
            own_exception = std::current_exception();
            outgoing.push_back(capture_exception(Outcome::no_task, channel.rank()));
        }
    }
}

}  // namespace nonet::mpi::detail
