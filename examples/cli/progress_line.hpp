// Progress and remaining time, on one line of a terminal.
#pragma once

#include <chrono>
#include <cmath>
#include <format>
#include <ostream>
#include <string>

#include <nonet/core/escape_text.hpp>
#include <nonet/core/progress.hpp>

namespace nonet::cli {

/// A duration in its one or two largest units.
inline std::string format_duration(double seconds) {
    const long total = std::lround(std::ceil(seconds));
    if (total < 60) return std::format("{} s", total);
    if (total < 3600) return std::format("{} min {} s", total / 60, total % 60);
    return std::format("{} h {} min", total / 3600, total % 3600 / 60);
}

/// Shows the current stage and the whole job's progress, at most every 200 ms. A shorter job shows nothing.
class ProgressLine {
public:
    using Clock = std::chrono::steady_clock;

    explicit ProgressLine(std::ostream& terminal, Clock::time_point now = Clock::now())
        : terminal_(terminal), start_time_(now), print_time_(now) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (is_visible_) terminal_ << erase_line << std::flush;
    }

    /// The remaining time is extrapolated from the time since the fraction was last 0, which excludes
    /// reading.
    void update(const Progress& progress, Clock::time_point now = Clock::now()) {
        if (progress.fraction == 0 && progress.done == 0) start_time_ = now;
        if (now - print_time_ < std::chrono::milliseconds(200) || progress.total == 0) return;
        print_time_ = now;
        is_visible_ = true;
        std::string line = std::format("{}{}: {}%", erase_line, escape_controls(progress.stage),
                                       static_cast<int>(100 * progress.fraction));
        if (progress.fraction > 0 && progress.fraction < 1) {
            const double elapsed = std::chrono::duration<double>(now - start_time_).count();
            line += std::format(", {} left",
                                format_duration(elapsed * (1 - progress.fraction) / progress.fraction));
        }
        terminal_ << line << std::flush;
    }

private:
    static constexpr const char* erase_line = "\r\x1b[K";

    std::ostream& terminal_;
    Clock::time_point start_time_;
    Clock::time_point print_time_;
    bool is_visible_ = false;
};

}  // namespace nonet::cli
