// Terminating signals. They end the program at once, unless it is writing files: then it first removes its
// temporary files.
#pragma once

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <string_view>

#include <unistd.h>

namespace nonet::cli::interrupts {

/// The catchable signals that terminate by default and do not indicate a fault in the program.
inline constexpr std::array terminating_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGUSR1,
                                                SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPROF};

inline std::atomic<bool> is_deferring = false;
inline std::atomic<int> pending_signal = 0;

/// Terminates by the signal itself, so that a calling shell also leaves its loop. Async-signal-safe.
inline void terminate_by_signal(int signal) {
    constexpr std::string_view terminal_message = "\r\x1b[Knonet: interrupted\n";
    const std::string_view message =
        terminal_message.substr(isatty(STDERR_FILENO) != 0 ? 0 : terminal_message.find('n'));
    [[maybe_unused]] const auto byte_count = write(STDERR_FILENO, message.data(), message.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

inline void handle_signal(int signal) {
    const int saved_errno = errno;
    pending_signal = signal;
    if (!is_deferring) terminate_by_signal(signal);
    errno = saved_errno;
}

/// Leaves a signal that is ignored, as under nohup, or handled, as by a profiler.
inline void install_handler(int signal) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action = {};  // Without SA_RESTART, so that a blocked write returns.
    action.sa_handler = handle_signal;
    sigaction(signal, &action, nullptr);
}

#ifdef __linux__
/// UCX, which an MPI library may load, takes SIGHUP for debugging before `main`. The inherited action is
/// therefore read before any library is initialised.
inline struct sigaction inherited_hangup_action = {};
[[gnu::used, gnu::section(".preinit_array")]] static constinit void (*read_hangup_action)() = [] {
    sigaction(SIGHUP, nullptr, &inherited_hangup_action);
};
#endif

inline void install_handlers() {
#ifdef __linux__
    sigaction(SIGHUP, &inherited_hangup_action, nullptr);
#endif
    for (const int signal : terminating_signals) install_handler(signal);
#ifdef __linux__
    for (const int signal : {SIGPOLL, SIGPWR, SIGSTKFLT}) install_handler(signal);
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) install_handler(signal);
#endif
    // A closed pipe and a file size limit become failed writes, which are rolled back and reported.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

/// Defers termination until its destruction.
struct DeferralGuard {
    DeferralGuard() { is_deferring = true; }
    DeferralGuard(const DeferralGuard&) = delete;
    DeferralGuard& operator=(const DeferralGuard&) = delete;
    ~DeferralGuard() {
        is_deferring = false;
        if (pending_signal != 0) terminate_by_signal(pending_signal);
    }
};

}  // namespace nonet::cli::interrupts
