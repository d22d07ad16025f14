// Limits that Linux control groups, as Slurm and containers use them, set on this process.
#pragma once

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

namespace nonet::detail {

/// The directories of this process's cgroup and of all its ancestors, any of which may set a limit: in the
/// unified hierarchy (version 2), and in the controller's own (version 1).
///
/// @param root  The prefix of /proc and /sys.
inline std::vector<std::string> list_cgroup_directories(const std::string& controller,
                                                        const std::string& root) {
    std::vector<std::string> directories;
    std::ifstream memberships(root + "/proc/self/cgroup");
    // Each line is "id:controller,controller:path", without controllers in version 2.
    for (std::string id, controllers, path; std::getline(memberships, id, ':') &&
                                            std::getline(memberships, controllers, ':') &&
                                            std::getline(memberships, path);) {
        if (!controllers.empty() && !("," + controllers + ",").contains("," + controller + ",")) continue;
        const std::string mount = root + "/sys/fs/cgroup" + (controllers.empty() ? "" : "/" + controller);
        for (; path.starts_with('/'); path.erase(path.rfind('/'))) directories.push_back(mount + path);
        directories.push_back(mount);
    }
    return directories;
}

/// Bytes; infinite if there is no limit.
inline double read_cgroup_memory_limit(const std::string& root = {}) {
    double min_bytes = std::numeric_limits<double>::infinity();
    for (const std::string& directory : list_cgroup_directories("memory", root))
        for (const char* file : {"/memory.max", "/memory.limit_in_bytes"})
            if (double bytes = 0; std::ifstream(directory + file) >> bytes)
                min_bytes = std::min(min_bytes, bytes);
    return min_bytes;
}

/// CPU time per unit of time, in cores; infinite if there is no limit.
inline double read_cgroup_cpu_limit(const std::string& root = {}) {
    double min_cores = std::numeric_limits<double>::infinity();
    for (const std::string& directory : list_cgroup_directories("cpu", root)) {
        double quota = 0;
        double period = 0;
        const bool has_quota = std::ifstream(directory + "/cpu.max") >> quota >> period ||
                               (std::ifstream(directory + "/cpu.cfs_quota_us") >> quota &&
                                std::ifstream(directory + "/cpu.cfs_period_us") >> period);
        if (has_quota && quota > 0) min_cores = std::min(min_cores, quota / period);
    }
    return min_cores;
}

}  // namespace nonet::detail
