// What ranks send one another: the values of tasks, and exceptions.
#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <cstring>
#include <exception>
#include <format>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/visit_storage.hpp>
#include <nonet/mpi/serialise.hpp>

namespace nonet::mpi::detail {

/// A value, or the type of an exception.
enum class OutcomeKind : Index { value, error, cancelled, other_exception };

/// The value of a task, or an exception.
struct Outcome {
    static constexpr Index no_task = -1;  ///< For an exception outside any task.

    Index task = no_task;
    OutcomeKind kind = OutcomeKind::value;
    SharedBytes payload = {};  ///< The serialised value, or the exception's `ErrorFields`.
};

inline constexpr StorageTraversal visit_error_fields = nonet::detail::visit_erased_storage<ErrorFields>;

/// The exception that is being handled. Its location starts with the rank, unless it is a task's `Error`,
/// which describes the input and would occur on any rank.
inline Outcome capture_exception(Index task, int rank) {
    OutcomeKind kind = OutcomeKind::other_exception;
    ErrorFields fields;
    try {
        throw;
    } catch (const Cancelled&) {
        kind = OutcomeKind::cancelled;
    } catch (const Error& error) {
        kind = OutcomeKind::error;
        fields = static_cast<const ErrorFields&>(error);
    } catch (const std::bad_alloc&) {
        fields.cause = "out of memory";
    } catch (const std::exception& error) {
        fields.cause = error.what();
    } catch (...) {
        fields.cause = "unknown exception";
    }
    if (kind != OutcomeKind::error || task == Outcome::no_task)
        fields.location =
            std::format("rank {}{}{}", rank, fields.location.empty() ? "" : ": ", fields.location);
    return {task, kind, serialise_value(std::move(fields), visit_error_fields)};
}

/// The inverse of `capture_exception`.
[[noreturn]] inline void throw_captured(const Outcome& outcome) {
    if (outcome.kind == OutcomeKind::cancelled) throw Cancelled();
    auto fields = std::any_cast<ErrorFields>(deserialise_value(outcome.payload.bytes, visit_error_fields));
    if (outcome.kind == OutcomeKind::error) throw Error(std::move(fields));
    throw std::runtime_error(Error(std::move(fields)).what());
}

/// Precedes each outcome's payload in a message.
struct OutcomeHeader {
    Index task;
    OutcomeKind kind;
    std::size_t payload_size;
};

inline Index count_packed_bytes(const std::vector<Outcome>& outcomes) {
    std::size_t size = 0;
    for (const Outcome& outcome : outcomes) size += sizeof(OutcomeHeader) + outcome.payload.bytes.size();
    return static_cast<Index>(size);
}

inline void pack_outcomes(const std::vector<Outcome>& outcomes, std::byte* destination) {
    for (const auto& [task, kind, payload] : outcomes) {
        const OutcomeHeader header{task, kind, payload.bytes.size()};
        std::memcpy(destination, &header, sizeof header);
        destination = std::ranges::copy(payload.bytes, destination + sizeof header).out;
    }
}

/// Appends a message's outcomes, whose payloads share its buffer.
inline void unpack_outcomes(const SharedBytes& message, std::vector<Outcome>& outcomes) {
    for (std::span<const std::byte> rest = message.bytes; !rest.empty();) {
        OutcomeHeader header{};
        std::memcpy(&header, rest.data(), sizeof header);
        outcomes.push_back(
            {header.task, header.kind, {message.owner, rest.subspan(sizeof header, header.payload_size)}});
        rest = rest.subspan(sizeof header + header.payload_size);
    }
}

}  // namespace nonet::mpi::detail
