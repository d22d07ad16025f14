// All communication between ranks.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include <nonet/core/index.hpp>
#include <nonet/mpi/outcome.hpp>
#include <nonet/mpi/runtime.hpp>

namespace nonet::mpi::detail {

/// What a rank sends to the others in each round.
struct RankStatus {
    static constexpr Index no_job = -1;  ///< The `task_count` of a rank that is closing the channel.

    Index task_count = no_job;  ///< In the job that it is running.
    Index thread_count = 0;
    Index pending_count = 0;    ///< Tasks that are assigned to it and not finished.
    Index requested_count = 0;  ///< The `pending_count` that would keep its threads busy.
    Index byte_count = 0;       ///< Of its packed outcomes.
};

/// Everything that was sent in a round, in the order of the ranks.
struct Round {
    std::vector<RankStatus> statuses = {};
    std::vector<Outcome> outcomes = {};
};

/// Rounds of all-gather. A rank that closes the channel takes part in the same kind of round as one in a job,
/// so the two cannot deadlock.
class Channel {
public:
    explicit Channel(MPI_Comm communicator) {
        initialise_runtime();
        MPI_Comm_dup(communicator, &communicator_);
        MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm_rank(communicator_, &rank_);
        MPI_Comm_size(communicator_, &size_);
        MPI_Type_contiguous(block_size, MPI_BYTE, &block_type_);
        MPI_Type_commit(&block_type_);
        // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, which closes a channel that is still
        // open.
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_attribute_deleted, &attribute_key_, nullptr);
        MPI_Comm_set_attr(MPI_COMM_SELF, attribute_key_, this);
    }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() { close(); }

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }
    /// True once any rank has closed the channel. No round may follow.
    [[nodiscard]] bool is_closed() const { return is_closed_; }

    /// Notifies the other ranks and frees the MPI objects. Does nothing a second time, or after MPI_Finalize.
    void close() {
        if (communicator_ == MPI_COMM_NULL) return;
        MPI_Comm_delete_attr(MPI_COMM_SELF, attribute_key_);
        MPI_Comm_free_keyval(&attribute_key_);
    }

    /// Runs one round. A rank that cannot complete it has no way to notify the others, so it aborts the job.
    Round exchange_outcomes(RankStatus status, const std::vector<Outcome>& outcomes) noexcept {
        try {
            return gather_round(status, outcomes);
        } catch (...) {
            std::fprintf(stderr, "rank %d: out of memory while exchanging results\n", rank_);
            MPI_Abort(communicator_, 1);
            return {};
        }
    }

private:
    /// The unit of a message, in bytes, because MPI's counts are `int`.
    static constexpr int block_size = 256;

    static int on_attribute_deleted(MPI_Comm, int, void* attribute, void*) {
        Channel& channel = *static_cast<Channel*>(attribute);
        if (!channel.is_closed_) channel.exchange_outcomes({}, {});
        MPI_Type_free(&channel.block_type_);
        MPI_Comm_free(&channel.communicator_);
        return MPI_SUCCESS;
    }

    Round gather_round(RankStatus status, const std::vector<Outcome>& outcomes) {
        status.byte_count = count_packed_bytes(outcomes);
        Round round{std::vector<RankStatus>(size_)};
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallgather(&status, sizeof status, MPI_BYTE, round.statuses.data(), sizeof status, MPI_BYTE,
                       communicator_, &request);
        poll_request(request);

        std::vector<int> block_counts;
        std::vector<int> offsets{0};
        for (const RankStatus& other : round.statuses) {
            is_closed_ = is_closed_ || other.task_count == RankStatus::no_job;
            block_counts.push_back(static_cast<int>(nonet::detail::ceil_div(other.byte_count, block_size)));
            offsets.push_back(offsets.back() + block_counts.back());
        }
        if (offsets.back() == 0) return round;
        const std::shared_ptr<std::byte[]> buffer =
            std::make_unique_for_overwrite<std::byte[]>(Index{offsets.back()} * block_size);
        const auto get_segment = [&](int rank) {
            return std::span(buffer.get() + Index{offsets[rank]} * block_size,
                             round.statuses[rank].byte_count);
        };
        pack_outcomes(outcomes, get_segment(rank_).data());
        // Blocking: all ranks have arrived, and a large message makes progress only while they poll.
        MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, buffer.get(), block_counts.data(), offsets.data(),
                       block_type_, communicator_);
        for (int rank = 0; rank < size_; ++rank) unpack_outcomes({buffer, get_segment(rank)}, round.outcomes);
        return round;
    }

    /// Waits with a backoff. `MPI_Wait` would spin on a core that a worker needs.
    static void poll_request(MPI_Request& request) {
        using namespace std::chrono;
        const auto start = steady_clock::now();
        for (int is_complete = 0;;) {
            for (int attempt = 0; attempt < 16 && is_complete == 0; ++attempt)
                MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
            if (is_complete != 0) return;
            std::this_thread::sleep_for(std::clamp<nanoseconds>((steady_clock::now() - start) / 4,
                                                                microseconds(20), milliseconds(1)));
        }
    }

    MPI_Comm communicator_ = MPI_COMM_NULL;
    MPI_Datatype block_type_ = MPI_DATATYPE_NULL;
    int attribute_key_ = MPI_KEYVAL_INVALID;
    int rank_ = 0;
    int size_ = 1;
    bool is_closed_ = false;
};

}  // namespace nonet::mpi::detail
