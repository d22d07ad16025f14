#pragma once

#include <algorithm>
#include <filesystem>
#include <limits>
#include <memory>
#include <ostream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/to_dense.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/io/write/tsv.hpp>

namespace nonet::io {

/// The options of `write_ranking`.
struct RankingOptions {
    std::vector<Index> sources = {};  ///< The nodes that links may start from; by default all.
    /// The maximum number of lines. Memory grows with it, not with n^2.
    Index max_lines = std::numeric_limits<Index>::max();
};

namespace detail {

/// The `options.max_lines` entries of highest score, by descending score, then by target and source.
template <Real Scalar>
std::vector<Edge<Scalar>> select_top_scores(const DenseView<Scalar>& scores, const RankingOptions& options) {
    using nonet::detail::check_argument;
    const Index n = scores.rows();
    check_argument(options.max_lines > 0, "options.max_lines", "must be positive, got {}", options.max_lines);
    std::vector<char> is_source(n, options.sources.empty() ? 1 : 0);
    for (const Index source : options.sources) {
        check_argument(source >= 0 && source < n, "options.sources", "must hold indices in [0, {}), got {}",
                       n, source);
        is_source[source] = 1;
    }
    const auto precedes = [](const Edge<Scalar>& a, const Edge<Scalar>& b) {
        return std::tie(b.weight, a.target, a.source) < std::tie(a.weight, b.target, b.source);
    };
    std::vector<Edge<Scalar>> top;
    Scalar threshold = -std::numeric_limits<Scalar>::infinity();  // The highest score discarded so far.
    const auto truncate = [&] {
        std::ranges::nth_element(top, top.begin() + options.max_lines, precedes);
        threshold = top[options.max_lines].weight;
        top.resize(options.max_lines);
    };
    for (Index target = 0; target < n; ++target) {
        for (Index source = 0; source < n; ++source)
            if (scores(source, target) > threshold && source != target && is_source[source] != 0)
                top.push_back({source, target, scores(source, target)});
        if (std::ssize(top) / 2 > options.max_lines) truncate();
    }
    if (std::ssize(top) > options.max_lines) truncate();
    std::ranges::sort(top, precedes);
    return top;
}

}  // namespace detail

/// Writes lines of source, target and score, by descending score: the format of the DREAM challenges.
///
/// @param stream   The destination.
/// @param scores   n x n; entry (k, j) scores k -> j, and the diagonal is ignored.
/// @param names    n names.
/// @param options  See `RankingOptions`.
/// @throws Error   If the sizes differ or an option is out of range.
template <Matrix Scores>
void write_ranking(std::ostream& stream, const Scores& scores, const std::vector<std::string>& names,
                   const RankingOptions& options = {}) {
    using Scalar = ScalarOf<Scores>;
    nonet::detail::check_argument(scores.rows() == std::ssize(names) && scores.cols() == std::ssize(names),
                                  "scores", "must be {0} x {0}, got {1} x {2}", names.size(), scores.rows(),
                                  scores.cols());
    const std::vector<Cell> cells(names.begin(), names.end());
    for (const auto& [source, target, score] :
         detail::select_top_scores<Scalar>(nonet::detail::to_dense<Scalar>(scores), options))
        write_tsv_row(stream, {cells[source], cells[target], score});
}

/// A file for `write_files` with the output of `write_ranking`. It owns its arguments.
template <Real Scalar>
File make_ranking_file(std::filesystem::path path, Dense<Scalar> scores, std::vector<std::string> names,
                       RankingOptions options = {}) {
    return {std::move(path), [scores = std::make_shared<const Dense<Scalar>>(std::move(scores)),
                              names = std::move(names), options = std::move(options)](std::ostream& stream) {
                write_ranking(stream, *scores, names, options);
            }};
}

}  // namespace nonet::io
