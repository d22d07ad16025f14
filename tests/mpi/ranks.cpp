// Run by mpirun, with the name of a scenario. MPI can be initialised only once, so each needs a process.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <optional>
#include <print>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/random.hpp>
#include <nonet/mpi.hpp>

#include "check.hpp"

namespace nonet::test {
namespace {

using std::chrono::milliseconds;

/// Between 0 and 3000 normal variates.
std::vector<double> draw_values(Index task) {
    RandomStream random = RandomStream().fork(task);
    std::vector<double> values(task % 7 == 0 ? 0 : random.below(3000));
    for (double& value : values) value = random.normal();
    return values;
}

std::vector<double> run_draws(const Execution& execution, Index task_count) {
    return parallel_flat_map(execution, "", task_count, draw_values);
}

void check_job_runs(mpi::Cluster& cluster) {
    check_true(
        run_draws({.threads = 2, .executor = cluster.executor()}, 9) == run_draws(Execution::serial(), 9),
        "a job gives the serial result");
}

bool is_last_rank(const mpi::Cluster& cluster) {
    return cluster.rank() == cluster.size() - 1;
}

void test_same_bits(mpi::Cluster& cluster) {
    for (const Index task_count : {0, 1, 2, 3, 500}) {
        const std::vector<double> expected = run_draws(Execution::serial(), task_count);
        for (const int threads : {1, 3, 1 + cluster.rank()})
            check_true(
                run_draws({.threads = threads, .executor = cluster.executor()}, task_count) == expected,
                "the same bits as on one thread");
    }
    const auto run_nested = [](const Execution& execution) {
        return parallel_flat_map(execution, "", 6, [&](Index task) { return run_draws(execution, task); });
    };
    check_true(run_nested({.threads = 2, .executor = cluster.executor()}) == run_nested(Execution::serial()),
               "a job inside a task");
}

void test_structured_values(mpi::Cluster& cluster) {
    struct Value {
        std::string name;
        Dense<float> matrix;
        std::optional<std::vector<double>> values;

        bool operator==(const Value&) const = default;
    };
    const auto make_value = [](Index task) {
        return Value{std::string(task, 'x'), Dense<float>::Constant(task, 3, static_cast<float>(task)),
                     task % 2 == 0 ? std::optional(draw_values(task)) : std::nullopt};
    };
    check_true(parallel_map({.executor = cluster.executor()}, "", 20, make_value) ==
                   parallel_map(Execution::serial(), "", 20, make_value),
               "a struct of strings, matrices and optionals crosses ranks");
}

/// Every rank gets tasks, and a slow one gets no further ones.
void test_load_balance(mpi::Cluster& cluster) {
    const auto get_rank = [&](Index) {
        std::this_thread::sleep_for(milliseconds(cluster.rank() == 1 ? 500 : 1));
        return cluster.rank();
    };
    const auto ranks =
        parallel_map({.threads = 1, .executor = cluster.executor()}, "", Index{4} * cluster.size(), get_rank);
    check_true(std::ssize(std::set(ranks.begin(), ranks.end())) == cluster.size(), "every rank runs tasks");
    check_true(std::ranges::count(ranks, 1) < 4, "a slow rank runs fewer tasks than the mean");
}

/// While task 0 is delayed, tasks with large values run only a bounded distance ahead.
void test_bounded_memory(mpi::Cluster& cluster) {
    Index combined_count = 0;
    std::atomic<Index> last_task = 0;
    const auto make_large_value = [&](Index task) {
        if (task == 0) std::this_thread::sleep_for(milliseconds(300));
        last_task = task;
        return std::vector<char>(task == 0 ? 1 : 4 << 20, 'x');
    };
    check_throws<Cancelled>("cancelled", [&] {
        parallel_for({.threads = 1, .executor = cluster.executor()}, "", 1000, make_large_value,
                     [&](Index, const std::vector<char>&) {
                         ++combined_count;
                         throw Cancelled();
                     });
    });
    check_true(combined_count == 1 && last_task <= 40, "tasks run a bounded distance ahead");
}

void test_failure_in_job(mpi::Cluster& cluster) {
    const bool is_last = is_last_rank(cluster);
    const Execution execution{.threads = 2, .executor = cluster.executor()};
    const Error error = check_throws<Error>("task 40", [&] {
        parallel_map(execution, "", 200, [](Index task) {
            if (task >= 40) detail::throw_error_at("entry (0, 2)", "options.fdr", "fails in task {}", task);
            return draw_values(task);
        });
    });
    check_true(error.argument == "options.fdr" && error.location == "entry (0, 2)" &&
                   error.cause == "fails in task 40",
               "an Error keeps its fields");
    check_throws<std::runtime_error>("one rank", [&] {
        parallel_map(execution, "", 200, [&](Index task) {
            return is_last ? throw std::runtime_error("one rank") : draw_values(task);
        });
    });
    for (const Index done_count : {1, 200}) {
        Execution cancelling = execution;
        cancelling.progress = [&](const Progress& progress) {
            return !is_last || progress.done < done_count;
        };
        check_throws<Cancelled>("cancelled", [&] { run_draws(cancelling, 200); });
    }
    if (cluster.size() > 1)
        check_throws<Error>("another job", [&] { run_draws(execution, is_last ? 5 : 6); });
    check_job_runs(cluster);
}

/// The last rank throws or stops outside a job, while the others are in one or have finished.
void test_failure_outside_job(mpi::Cluster& world) {
    const bool is_last = is_last_rank(world);
    for (const bool others_run_job : {true, false}) {
        mpi::Cluster cluster;
        const Error error = check_throws<Error>("must exist", [&] {
            cluster.run([&] {
                if (is_last) detail::throw_error_at("a.tsv", "path", "must exist");
                if (others_run_job) run_draws({.executor = cluster.executor()}, 50);
            });
        });
        check_true(
            error.argument == "path" && error.cause == "must exist" &&
                error.location == (is_last ? "a.tsv" : std::format("rank {}: a.tsv", world.size() - 1)),
            "an Error keeps its fields, and names a remote rank");
    }
    {
        mpi::Cluster cluster;
        const Execution cancelling{.progress = [&](const Progress&) { return !is_last; },
                                   .executor = cluster.executor()};
        check_throws<Cancelled>("cancelled", [&] { cluster.run([&] { run_draws(cancelling, 50); }); });
    }
    mpi::Cluster cluster;
    if (is_last) return;
    check_throws<Error>("stopped early", [&] { check_job_runs(cluster); });
    check_throws<Error>("no more jobs", [&] { check_job_runs(cluster); });
}

void test_executor() {
    mpi::Cluster cluster;
    cluster.run([&] {
        for (const auto test : {test_same_bits, test_structured_values, test_load_balance,
                                test_bounded_memory, test_failure_in_job, test_failure_outside_job})
            test(cluster);
    });
}

void test_successive_clusters() {
    Executor stale_executor;
    for (int repeat = 0; repeat < 2; ++repeat) {
        mpi::Cluster cluster;
        check_job_runs(cluster);
        stale_executor = cluster.executor();
    }
    check_throws<Error>("no more jobs", [&] { run_draws({.executor = stale_executor}, 9); });
    std::jthread([] {
        if (mpi::detail::query_runtime(MPI_Query_thread) == MPI_THREAD_FUNNELED)
            check_throws<Error>("the thread that initialised MPI", [] { const mpi::Cluster cluster; });
    }).join();
}

/// The last rank finalises MPI while its cluster exists, and while the others start a job.
void test_finalised_runtime() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
    mpi::Cluster cluster;
    check_job_runs(cluster);
    if (!is_last_rank(cluster)) check_throws<Error>("stopped early", [&] { check_job_runs(cluster); });
    MPI_Finalize();
    check_throws<Error>("MPI_Finalize", [&] { cluster.run([&] { check_job_runs(cluster); }); });
    check_throws<Error>("after MPI_Finalize", [] { const mpi::Cluster second; });
}

/// A cluster that is destroyed after the exit handler has finalised MPI.
void test_static_cluster() {
    static std::optional<mpi::Cluster> cluster;
    check_job_runs(cluster.emplace());
}

void test_thread_level() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SINGLE, &level);
    // An implementation may grant more than was requested.
    if (level == MPI_THREAD_SINGLE)
        check_throws<Error>("at least MPI_THREAD_FUNNELED", [] { const mpi::Cluster cluster; });
    MPI_Finalize();
}

}  // namespace
}  // namespace nonet::test

int main(int argc, char** argv) {
    using namespace nonet::test;
    try {
        const std::map<std::string, void (*)()> scenarios{{"executor", test_executor},
                                                          {"successive_clusters", test_successive_clusters},
                                                          {"finalised_runtime", test_finalised_runtime},
                                                          {"static_cluster", test_static_cluster},
                                                          {"thread_level", test_thread_level}};
        scenarios.at(argc > 1 ? argv[1] : "executor")();
        return 0;
    } catch (const std::exception& error) {
        std::println(stderr, "{}", error.what());
        return 1;
    }
}
