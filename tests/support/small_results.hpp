// Small results for the tests of tables and reports. The parameter is one of the names in the result.
#pragma once

#include <cmath>
#include <string>

#include <nonet/generative/result.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/gospel/study.hpp>
#include <nonet/labnet/result.hpp>

namespace nonet::test {

inline gospel::Result<double> make_small_gospel_result(const std::string& last_name) {
    return {.nodes = 50,
            .names = {"pons", "midbrain", "cortex", last_name},
            .edges = {{0, 1, 0.8}, {0, 2, -0.25}},
            .regressions = {{0, {{1, 0.8, 0.1, 0}, {2, -0.25, std::nan(""), 1}}, 0.75}, {1, {}, 0}},
            .communities = {0, 0, 0, 1},
            .alignments = Dense<double>{{1, 0.9, 0.2, 0}, {0.9, 1, 0.3, 0}, {0.2, 0.3, 1, 0}, {0, 0, 0, 1}},
            .warnings = {"a warning"}};
}

inline gospel::StudyResult make_small_study(const std::string& last_name) {
    return {.tissues = {{.name = "weak", .mean_score = 0.1, .kept = false},
                        {.name = "pons", .mean_score = 1.5},
                        {.name = "midbrain", .mean_score = 0.5},
                        {.name = "cortex", .mean_score = 0.75},
                        {.name = last_name, .mean_score = 2}}};
}

/// Five genes: the first is linked to the next three.
inline labnet::Result<double> make_small_labnet_result() {
    return {.genes = 5,
            .samples = 20,
            .names = {"hub", "a", "b", "c", "flat"},
            .edges = {{0, 1, 0.9, 1, 0.001}, {0, 2, 0.5, -1, 0.01}, {3, 0, 0.3, 1, 0.05}},
            .discoveries = {{0.01, 2}, {0.1, 3}},
            .left_out = {4}};
}

/// Three subjects. Metric (i, j) is 100 i + j.
inline generative::Result make_small_validation(const std::string& second_group) {
    generative::Result result{{.verdict = generative::Verdict::no_gain,
                               .phenotype = {0.65, {}, 0.02, {0.4, 0.6}},
                               .genotype = {0.7, {}, 0.01, {0.5}},
                               .chance = 0.5,
                               .t = 0.8,
                               .controls = generative::Controls{0.6, 0.62, 0.66},
                               .chosen = {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0},
                               .groups = {"young", second_group}}};
    result.densities = {0.1, 0.2};
    result.subjects = {{"s1", 0, 2, 0.25, 0.1}, {"s2", 0, 3, 0.5, 0.1}, {"s3", 1, 4, 0.75, 0.2}};
    result.metrics.resize(3, 12);
    for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 12; ++j) result.metrics(i, j) = 100 * i + j;
    result.map = {0.1, {{{}, 20, {0.5, 0.25}, {0.9, 0.8}}}};
    return result;
}

}  // namespace nonet::test
