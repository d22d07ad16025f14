#include <cmath>

#include <nonet/core/resource_limits.hpp>

#include "support/temporary_directory.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("a job that cannot fit says how much it needs") {
    CHECK_THROWS_WITH(detail::check_memory({.memory_limit = 0x1p20}, 0x1p31, "the job"),
                      "the job needs about 2 GiB of memory, but only 1 MiB is available");
    CHECK_THROWS_AS(detail::check_memory({}, 1e18, "the job"), Error);
    CHECK_NOTHROW(detail::check_memory({}, 1e8, "the job"));
}

TEST_CASE("the limits of nested cgroups are the minimum over the ancestors") {
    const TemporaryDirectory root;
    CHECK(std::isinf(detail::read_cgroup_memory_limit(root.path())));
    CHECK(std::isinf(detail::read_cgroup_cpu_limit(root.path())));

    SECTION("version 2") {
        root.write("proc/self/cgroup", "0::/slurm/job_7/step_0/task_0\n");
        root.write("sys/fs/cgroup/slurm/memory.max", "8000\n");
        root.write("sys/fs/cgroup/slurm/job_7/memory.max", "3000\n");
        root.write("sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000\n");
        root.write("sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max\n");
        root.write("sys/fs/cgroup/slurm/job_7/step_0/task_0/cpu.max", "max 100000\n");
        root.write("sys/fs/cgroup/slurm/job_8/memory.max", "10\n");
    }
    SECTION("version 1") {
        root.write("proc/self/cgroup",
                   "5:cpuset:/other\n4:memory:/slurm/job_7/step_0\n"
                   "2:cpu,cpuacct:/slurm/job_7\n0::/\n");
        root.write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "3000\n");
        root.write("sys/fs/cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712\n");
        for (const auto& [group, quota] :
             {std::pair{"slurm", "250000"}, {"slurm/job_7", "-1"}, {"other", "1"}}) {
            root.write(std::format("sys/fs/cgroup/cpu/{}/cpu.cfs_quota_us", group), quota);
            root.write(std::format("sys/fs/cgroup/cpu/{}/cpu.cfs_period_us", group), "100000\n");
        }
    }
    SECTION("a container, whose own cgroup is mounted as the root") {
        root.write("proc/self/cgroup", "0::/\n");
        root.write("sys/fs/cgroup/memory.max", "3000\n");
        root.write("sys/fs/cgroup/cpu.max", "125000 50000\n");
    }
    CHECK(detail::read_cgroup_memory_limit(root.path()) == 3000);
    CHECK(detail::read_cgroup_cpu_limit(root.path()) == 2.5);
}

}  // namespace nonet::test
