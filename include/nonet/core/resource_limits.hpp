// The cores and the memory that a job may use.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <string_view>
#include <thread>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <nonet/core/cgroup.hpp>
#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>

namespace nonet::detail {

/// `execution.threads` or, if that is 0, the cores that the affinity mask and the cgroups allow.
inline int get_thread_count(const Execution& execution) {
    check_argument(execution.threads >= 0, "execution.threads", "must not be negative, got {}",
                   execution.threads);
    if (execution.threads > 0) return execution.threads;
    double cores = std::thread::hardware_concurrency();
#ifdef __linux__
    if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) cores = CPU_COUNT(&mask);
#endif
    static const double cgroup_cores = std::ceil(read_cgroup_cpu_limit());  // Slower than a small job.
    return std::max(1, static_cast<int>(std::min(cores, cgroup_cores)));
}

/// Bytes that this process can have: the minimum of physical memory, RLIMIT_AS and the cgroups' limits.
inline double get_memory_limit() {
    double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    return std::min(bytes, read_cgroup_memory_limit());
}

/// "12 MiB" or "1.5 GiB", rounded up.
inline std::string format_bytes(double bytes) {
    if (bytes < 0x1p30) return std::format("{:g} MiB", std::ceil(bytes / 0x1p20));
    return std::format("{:g} GiB", std::ceil(bytes / 0x1p30 * 10) / 10);
}

/// True if a job of this many bytes fits. The system is not queried below 16 MiB.
inline bool fits_in_memory(const Execution& execution, double bytes) {
    if (execution.memory_limit > 0) return bytes <= execution.memory_limit;
    return bytes < 0x1p24 || bytes <= get_memory_limit();
}

/// Throws if a job cannot fit. Call it before allocating.
inline void check_memory(const Execution& execution, double bytes, std::string_view job) {
    if (fits_in_memory(execution, bytes)) return;
    throw_error({}, "{} needs about {} of memory, but only {} is available", job, format_bytes(bytes),
                format_bytes(execution.memory_limit > 0 ? execution.memory_limit : get_memory_limit()));
}

}  // namespace nonet::detail
