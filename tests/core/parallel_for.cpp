#include <algorithm>
#include <any>
#include <atomic>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <nonet/core/parallel_for.hpp>
#include <nonet/core/resource_limits.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("parallel_for combines in index order on the caller's thread") {
    const int threads = GENERATE(0, 1, 2, 7);
    const std::thread::id caller = std::this_thread::get_id();
    Index next = 0;
    parallel_for(
        {.threads = threads}, "test", 200, [](Index task) { return std::vector<Index>(task % 5, task); },
        [&](Index task, const std::vector<Index>& values) {
            REQUIRE(task == next++);
            REQUIRE(std::this_thread::get_id() == caller);
            REQUIRE(values == std::vector<Index>(task % 5, task));
        });
    CHECK(next == 200);
}

TEST_CASE("parallel_for propagates the exception of the first failing task") {
    const auto task = [](Index index) {
        detail::check_argument(index < 30, "task", "{} failed", index);
        return std::vector<int>{};
    };
    CHECK_THROWS_WITH(parallel_flat_map({.threads = GENERATE(1, 4)}, "test", 100, task), "task 30 failed");
}

TEST_CASE("a progress callback can cancel or throw, and the remaining tasks do not run") {
    std::atomic<int> started = 0;
    const auto task = [&](Index) { return std::vector<int>{++started}; };
    Execution execution{.threads = GENERATE(1, 3)};
    execution.progress = [](const Progress& progress) { return progress.done < 10; };
    CHECK_THROWS_AS(parallel_flat_map(execution, "test", 10000, task), Cancelled);
    CHECK(started < 100);

    execution.progress = [](const Progress& progress) {
        if (progress.done == 5) throw std::logic_error("from the callback");
    };
    CHECK_THROWS_AS(parallel_flat_map(execution, "test", 10000, task), std::logic_error);
}

TEST_CASE("a caller's executor replaces the threads") {
    std::vector<Index> order;
    const auto run_in_reverse = [&](const Job& job) {
        std::vector<std::any> results(job.tasks);
        for (Index task = job.tasks - 1; task >= 0; --task) results[order.emplace_back(task)] = job.run(task);
        for (Index task = 0; task < job.tasks; ++task) job.combine(task, results[task]);
    };
    const auto square = [](Index task) { return std::vector{task * task}; };
    CHECK(parallel_flat_map({.executor = run_in_reverse}, "test", 3, square) == std::vector<Index>{0, 1, 4});
    CHECK(order == std::vector<Index>{2, 1, 0});
    CHECK_THROWS_WITH(parallel_flat_map({.threads = -1}, "test", 3, square), contains_text("threads"));
}

TEST_CASE("sliced progress is the fraction of the whole job") {
    std::vector<double> fractions;
    const Execution execution{
        .progress = [&](const Progress& progress) { fractions.push_back(progress.fraction); }};
    const auto identity = [](Index task) { return task; };
    parallel_map(slice_progress(execution, 0, 0.5), "first", 2, identity);
    for (const Index step : {0, 1})
        parallel_map(slice_progress_evenly(slice_progress(execution, 0.5, 1), step, 2), "second", 1,
                     identity);
    CHECK(fractions == std::vector{0.0, 0.25, 0.5, 0.5, 0.75, 0.75, 1.0});
    CHECK_FALSE(ProgressCallback(std::function<void(const Progress&)>()));
    CHECK_FALSE(ProgressCallback(std::function<bool(const Progress&)>()));
}

TEST_CASE("an executor can copy a task's value through bytes") {
    struct Value {
        Index task = 0;
        Dense<float> matrix;
        std::vector<std::vector<int>> lists;
        std::optional<std::string> text;
        std::pair<double, Vector<double>> pair;
    };
    const auto copy_through_bytes = [](const Job& job) {
        for (Index task = 0; task < job.tasks; ++task) {
            std::vector<std::byte> bytes;
            std::any sent = job.run(task);
            job.visit_storage(sent, [&](std::span<std::byte> part) { bytes.append_range(part); });
            std::any received;
            auto next = bytes.begin();
            job.visit_storage(received, [&](std::span<std::byte> part) {
                next = std::ranges::copy_n(next, std::ssize(part), part.begin()).in;
            });
            REQUIRE(next == bytes.end());
            job.combine(task, std::move(received));
        }
    };
    const auto make_value = [](Index task) {
        return Value{task,
                     Dense<float>::Identity(task, 3),
                     {{}, {1, 2}},
                     task > 0 ? std::optional<std::string>("text") : std::nullopt,
                     {0.5, Vector<double>::Ones(task)}};
    };
    for (const Value& value : parallel_map({.executor = copy_through_bytes}, "test", 3, make_value)) {
        const Value expected = make_value(value.task);
        CHECK(max_difference(value.matrix, expected.matrix) == 0);
        CHECK(value.lists == expected.lists);
        CHECK(value.text == expected.text);
        CHECK(value.pair == expected.pair);
    }
    const auto make_map = [](Index task) { return std::map<Index, Index>{{task, 1}}; };
    CHECK(parallel_map({.threads = 2}, "test", 2, make_map)[1] == make_map(1));
    CHECK_THROWS_AS(parallel_map({.executor = copy_through_bytes}, "test", 2, make_map),
                    std::invalid_argument);
}

}  // namespace nonet::test
