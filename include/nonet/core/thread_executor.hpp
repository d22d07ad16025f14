#pragma once

#include <algorithm>
#include <any>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <nonet/core/execution.hpp>

namespace nonet {
namespace detail {

/// Threads that run a job's tasks a bounded distance ahead of the caller, which takes the values in order.
class OrderedWorkers {
public:
    explicit OrderedWorkers(const Job& job) : job_(job), slots_(slots_per_thread * job.threads) {}
    OrderedWorkers(const OrderedWorkers&) = delete;
    OrderedWorkers& operator=(const OrderedWorkers&) = delete;

    ~OrderedWorkers() {
        {
            const std::scoped_lock lock(mutex_);
            stopped_ = true;
        }
        slot_free_.notify_all();
    }

    /// Not part of the constructor, so that the destructor runs if a thread cannot be created.
    void start_threads() {
        while (std::ssize(threads_) < std::min<Index>(job_.threads, job_.tasks))
            threads_.emplace_back([this] { run_tasks(); });
    }

    /// The next value by index. If its task threw, that exception is rethrown.
    std::any take_next() {
        std::unique_lock lock(mutex_);
        std::optional<Outcome>& slot = slots_[taken_count_ % std::ssize(slots_)];
        while (!slot) value_ready_.wait(lock);
        Outcome outcome = std::move(*slot);
        slot.reset();
        if (outcome.exception) std::rethrow_exception(outcome.exception);
        ++taken_count_;
        slot_free_.notify_one();
        return std::move(outcome.value);
    }

private:
    static constexpr Index slots_per_thread = 8;

    struct Outcome {
        std::any value;
        std::exception_ptr exception;
    };

    void run_tasks() {
        std::unique_lock lock(mutex_);
        for (;;) {
            while (!stopped_ && started_count_ >= taken_count_ + std::ssize(slots_)) slot_free_.wait(lock);
            if (stopped_ || started_count_ == job_.tasks) return;
            const Index task = started_count_++;
            lock.unlock();
            Outcome outcome;
            try {
                outcome.value = job_.run(task);
            } catch (...) {
                outcome.exception = std::current_exception();
            }
            lock.lock();
            if (outcome.exception) stopped_ = true;
            slots_[task % std::ssize(slots_)] = std::move(outcome);
            if (task == taken_count_) value_ready_.notify_one();
        }
    }

    const Job& job_;
    std::vector<std::optional<Outcome>> slots_;  // A ring buffer, by task index.
    std::mutex mutex_;
    std::condition_variable value_ready_;
    std::condition_variable slot_free_;
    Index started_count_ = 0;
    Index taken_count_ = 0;
    bool stopped_ = false;
    std::vector<std::jthread> threads_;  // Last, so that they are joined before the rest is destroyed.
};

}  // namespace detail

/// The default executor: runs a job on threads of this process.
inline void run_on_threads(const Job& job) {
    if (job.threads <= 1 || job.tasks <= 1) {
        for (Index task = 0; task < job.tasks; ++task) job.combine(task, job.run(task));
        return;
    }
    detail::OrderedWorkers workers(job);
    workers.start_threads();
    for (Index task = 0; task < job.tasks; ++task) job.combine(task, workers.take_next());
}

}  // namespace nonet
