// One rank's worker threads.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <nonet/mpi/channel.hpp>

namespace nonet::mpi::detail {

/// Runs and serialises the tasks that are assigned to a rank, while its main thread communicates.
class WorkerPool {
public:
    WorkerPool(const Job& job, int rank) : job_(job), rank_(rank) {}
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;

    ~WorkerPool() {
        {
            const std::scoped_lock lock(mutex_);
            is_stopped_ = true;
        }
        task_queued_.notify_all();
    }

    void enqueue_tasks(const std::vector<Index>& tasks) {
        const std::scoped_lock lock(mutex_);
        queue_.append_range(tasks);
        pending_count_ += std::ssize(tasks);
        low_watermark_ = pending_count_ / 2;
        while (std::ssize(threads_) < std::min<Index>(job_.threads, pending_count_))
            threads_.emplace_back([this] { run_tasks(); });
        if (!tasks.empty()) task_queued_.notify_all();
    }

    /// Waits until half of the pending tasks are finished, or for a timeout, and appends the finished ones.
    RankStatus collect_outcomes(std::vector<Outcome>& outcomes) {
        std::unique_lock lock(mutex_);
        // Each round takes time from the workers, but a rank with an empty queue is idle until the next.
        const Clock::duration queued_time =
            busy_time_ * std::ssize(queue_) / (finished_count_ * job_.threads + 1);
        watermark_reached_.wait_for(lock,
                                    std::clamp<Clock::duration>(queued_time / 3, min_timeout, max_timeout),
                                    [&] { return pending_count_ <= low_watermark_; });
        outcomes.append_range(std::exchange(finished_, {}));
        // Short tasks are prefetched, so that no thread waits for a round; long ones are not, for balance.
        const Index prefetch_count =
            prefetch_time * finished_count_ / (busy_time_ + std::chrono::microseconds(1));
        return {.task_count = job_.tasks,
                .thread_count = job_.threads,
                .pending_count = pending_count_,
                .requested_count = job_.threads * (1 + prefetch_count)};
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds min_timeout{3};
    static constexpr std::chrono::milliseconds max_timeout{20};
    static constexpr std::chrono::milliseconds prefetch_time{80};

    void run_tasks() {
        std::unique_lock lock(mutex_);
        for (;;) {
            task_queued_.wait(lock, [&] { return is_stopped_ || !queue_.empty(); });
            if (is_stopped_) return;
            Outcome outcome{.task = queue_.front()};
            queue_.pop_front();
            lock.unlock();
            const Clock::time_point start = Clock::now();
            try {
                outcome.payload = serialise_value(job_.run(outcome.task), job_.visit_storage);
            } catch (...) {
                outcome = capture_exception(outcome.task, rank_);
            }
            lock.lock();
            busy_time_ += Clock::now() - start;
            ++finished_count_;
            finished_.push_back(std::move(outcome));
            if (--pending_count_ == low_watermark_) watermark_reached_.notify_one();
        }
    }

    const Job& job_;
    int rank_;
    std::deque<Index> queue_;
    std::vector<Outcome> finished_;
    std::mutex mutex_;
    std::condition_variable task_queued_;
    std::condition_variable watermark_reached_;
    Clock::duration busy_time_{};
    Index finished_count_ = 0;
    Index pending_count_ = 0;
    Index low_watermark_ = 0;
    bool is_stopped_ = false;
    std::vector<std::jthread> threads_;  // Last, so that they are joined before the rest is destroyed.
};

}  // namespace nonet::mpi::detail
