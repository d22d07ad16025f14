#pragma once

#include <concepts>
#include <memory>
#include <thread>

#include <nonet/core/execution.hpp>
#include <nonet/core/thread_executor.hpp>
#include <nonet/mpi/run_on_ranks.hpp>

namespace nonet::mpi {

/// MPI ranks that all run the same program and divide the tasks of its jobs.
///
/// Every rank gets every result, with the same bits as on one thread. Construct it on the main thread of
/// every rank. Unless the program has initialised MPI, the first one does, and MPI is finalised at exit.
class Cluster {
public:
    /// Joins the ranks of a communicator.
    /// @throws Error  After `MPI_Finalize`, or if the thread level is below `MPI_THREAD_FUNNELED`.
    explicit Cluster(MPI_Comm ranks = MPI_COMM_WORLD) : channel_(std::make_shared<detail::Channel>(ranks)) {}
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    /// Notifies any rank that is still in a job. `MPI_Finalize` does the same, if it is called first.
    ~Cluster() { channel_->close(); }

    /// This process's rank, from 0.
    [[nodiscard]] int rank() const { return channel_->rank(); }

    /// The number of processes.
    [[nodiscard]] int size() const { return channel_->size(); }

    /// For `Execution::executor`.
    ///
    /// If a task or a progress callback throws or cancels on one rank, the job throws on all. A job for
    /// several ranks also throws after the cluster's destruction or `MPI_Finalize`.
    [[nodiscard]] Executor executor() {
        return [channel = channel_, main_thread = main_thread_](const Job& job) {
            // A job inside a task runs on that task's rank alone.
            if (channel->size() == 1 || job.tasks <= 1 || std::this_thread::get_id() != main_thread)
                run_on_threads(job);
            else
                detail::run_on_ranks(*channel, job);
        };
    }

    /// Runs this rank's whole program, after which the cluster accepts no more jobs.
    ///
    /// If the program throws on any rank, in a job or outside one, this throws on every rank, so that rank 0
    /// can print the message. An `Error` keeps its fields.
    template <std::invocable Program>
    void run(Program program) {
        try {
            program();
        } catch (...) {
            if (!channel_->is_closed())
                channel_->exchange_outcomes({},
                                            {detail::capture_exception(detail::Outcome::no_task, rank())});
            throw;
        }
        if (!channel_->is_closed())
            detail::check_round(channel_->exchange_outcomes({}, {}), detail::RankStatus::no_job);
    }

private:
    std::shared_ptr<detail::Channel> channel_;
    std::thread::id main_thread_ = std::this_thread::get_id();
};

}  // namespace nonet::mpi
