// What every test includes. It hides the differences between Catch2 2 and 3.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <type_traits>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <concepts>
#include <stdexcept>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>

namespace nonet::test {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// Matches text that holds the given part.
inline auto contains_text(const std::string& part) {
#if CATCH_VERSION_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(part);
#else
    return Catch::Matchers::Contains(part);
#endif
}

/// The `Error` that a call must throw.
template <std::invocable Call>
Error catch_error(Call call) {
    try {
        call();
    } catch (const Error& error) {
        return error;
    }
    throw std::logic_error("expected a nonet::Error");
}

/// Checks that run(execution) reports a fraction that rises from 0 to 1 and never decreases.
template <std::invocable<const Execution&> Run>
void check_progress(Run run) {
    std::vector<double> fractions;
    run(Execution{.progress = [&](const Progress& progress) { fractions.push_back(progress.fraction); }});
    REQUIRE(fractions.size() > 2);
    CHECK(fractions.front() == 0);
    CHECK(fractions.back() == 1);
    CHECK(std::ranges::is_sorted(fractions));
}

/// The rounding error allowed to a long computation in each scalar type.
template <Real Scalar>
inline constexpr double tolerance = std::is_same_v<Scalar, float> ? 1e-5 : 1e-10;

/// The largest absolute difference between two matrices; NaN if either holds one.
template <Matrix A, Matrix B>
double max_difference(const A& a, const B& b) {
    const Dense<double>& left = a.template cast<double>();
    const Dense<double>& right = b.template cast<double>();
    REQUIRE(left.rows() == right.rows());
    REQUIRE(left.cols() == right.cols());
    return left.size() == 0 ? 0 : (left - right).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// A matrix of standard normal draws.
template <Real Scalar = double>
Dense<Scalar> draw_normal_matrix(Index rows, Index columns, RandomStream& random) {
    Dense<Scalar> matrix(rows, columns);
    for (Scalar& entry : matrix.reshaped()) entry = static_cast<Scalar>(random.normal());
    return matrix;
}

/// A file or directory of public data under NONET_DATA_DIR. Without it the test is reported as skipped.
inline std::optional<std::filesystem::path> find_public_data(const std::string& name) {
    const char* root = std::getenv("NONET_DATA_DIR");
    if (root != nullptr && std::filesystem::exists(std::filesystem::path(root) / name))
        return std::filesystem::path(root) / name;
    std::cout << "SKIPPED: needs " << name << " under NONET_DATA_DIR\n";
    return std::nullopt;
}

}  // namespace nonet::test
