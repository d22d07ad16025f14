// The assignment of tasks to ranks, and the order in which their values are combined.
#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <nonet/mpi/channel.hpp>

namespace nonet::mpi::detail {

/// Replicated state: every rank receives the same rounds and so computes the same schedule.
class Schedule {
public:
    explicit Schedule(const Job& job) : job_(job) {}

    [[nodiscard]] bool is_finished() const { return combined_count_ == job_.tasks; }

    void add_outcomes(std::vector<Outcome> outcomes) {
        for (Outcome& outcome : outcomes) {
            max_payload_size_ = std::max(max_payload_size_, std::ssize(outcome.payload.bytes));
            has_failed_ = has_failed_ || outcome.kind != OutcomeKind::value;
            const Index task = outcome.task;
            reorder_buffer_.emplace(task, std::move(outcome));
        }
    }

    /// Assigns further tasks round-robin, to idle threads first, and returns those of `own_rank`.
    std::vector<Index> assign_tasks(std::vector<RankStatus> statuses, int own_rank) {
        Index thread_count = 0;
        for (const RankStatus& status : statuses) thread_count += status.thread_count;
        // A value waits for all earlier ones, so the window of tasks that may run ahead bounds the memory.
        Index first_unfinished = combined_count_;
        while (reorder_buffer_.contains(first_unfinished)) ++first_unfinished;
        const Index window =
            std::clamp(reorder_buffer_bytes / max_payload_size_, 4 * thread_count, 1024 * thread_count);
        const Index end = has_failed_ ? assigned_count_ : std::min(job_.tasks, first_unfinished + window);
        // Queues shorten towards the end, so that the ranks finish together.
        const Index queue_depth = std::min(job_.tasks - assigned_count_, window) / (2 * thread_count);

        std::vector<Index> own_tasks;
        const auto fill_ranks = [&](auto get_capacity) {
            for (Index previous_count = -1; previous_count < assigned_count_;) {
                previous_count = assigned_count_;
                for (int rank = 0; rank < std::ssize(statuses) && assigned_count_ < end; ++rank) {
                    if (statuses[rank].pending_count >= get_capacity(statuses[rank])) continue;
                    ++statuses[rank].pending_count;
                    if (rank == own_rank) own_tasks.push_back(assigned_count_);
                    ++assigned_count_;
                }
            }
        };
        fill_ranks([](const RankStatus& status) { return status.thread_count; });
        fill_ranks([&](const RankStatus& status) {
            return std::min(status.requested_count, status.thread_count * (1 + queue_depth));
        });
        return own_tasks;
    }

    /// Combines the values that are next by index. Returns the next task's exception, or null if it has none.
    const Outcome* combine_values() {
        for (auto next = reorder_buffer_.begin();
             next != reorder_buffer_.end() && next->first == combined_count_;
             next = reorder_buffer_.erase(next)) {
            const Outcome& outcome = next->second;
            if (outcome.kind != OutcomeKind::value) return &outcome;
            job_.combine(combined_count_, deserialise_value(outcome.payload.bytes, job_.visit_storage));
            ++combined_count_;
        }
        return nullptr;
    }

private:
    static constexpr Index reorder_buffer_bytes = 64 << 20;

    const Job& job_;
    std::map<Index, Outcome> reorder_buffer_;
    Index assigned_count_ = 0;
    Index combined_count_ = 0;
    Index max_payload_size_ = 1;
    bool has_failed_ = false;
};

}  // namespace nonet::mpi::detail
