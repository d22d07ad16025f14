// A found network, or scores of pairs, against a true network.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/matrix.hpp>

namespace nonet {

/// Which pairs of nodes are compared. Self-loops never are.
struct ComparisonOptions {
    /// Entry (i, j) is the link i -> j. Otherwise a pair is linked if either of its entries is.
    bool directed = false;
    /// If given, only the pairs that start at (undirected: contain) one of these nodes are compared.
    std::vector<Index> sources = {};
};

/// Pairs of nodes, counted by whether they are linked in a found and in a true network.
/// A ratio whose denominator is 0 is 0.
struct Confusion {
    Index true_positives = 0;   ///< In both.
    Index false_positives = 0;  ///< Only in the found network.
    Index false_negatives = 0;  ///< Only in the true network.
    Index true_negatives = 0;   ///< In neither.

    /// The fraction of found links that are true.
    [[nodiscard]] double precision() const { return compute_fraction(true_positives, false_positives); }

    /// The fraction of true links that were found.
    [[nodiscard]] double recall() const { return compute_fraction(true_positives, false_negatives); }

    /// The fraction of unlinked pairs that were found as links.
    [[nodiscard]] double false_positive_rate() const {
        return compute_fraction(false_positives, true_negatives);
    }

    /// The harmonic mean of precision and recall.
    [[nodiscard]] double f_score() const {
        return compute_fraction(2 * true_positives, false_positives + false_negatives);
    }

    /// The fraction of pairs on which the networks agree.
    [[nodiscard]] double consistency() const {
        return compute_fraction(true_positives + true_negatives, false_positives + false_negatives);
    }

    /// Matthews correlation: that of the two networks' 0/1 entries.
    [[nodiscard]] double mcc() const {
        const auto tp = static_cast<double>(true_positives);
        const auto fp = static_cast<double>(false_positives);
        const auto fn = static_cast<double>(false_negatives);
        const auto tn = static_cast<double>(true_negatives);
        const double margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn);
        return margins > 0 ? (tp * tn - fp * fn) / std::sqrt(margins) : 0;
    }

    /// Equal in every count.
    friend bool operator==(const Confusion&, const Confusion&) = default;

private:
    static double compute_fraction(Index count, Index complement) {
        return count > 0 ? static_cast<double>(count) / static_cast<double>(count + complement) : 0;
    }
};

/// Precision and recall of the pairs whose score is at least a threshold.
struct PrecisionRecall {
    double threshold = 0;  ///< The score.
    double recall = 0;     ///< The fraction of true links kept.
    double precision = 0;  ///< The fraction of kept pairs that are true links.
};

/// How well scores rank the true links above the other pairs.
struct RankingResult {
    double aupr = 0;    ///< Area under the precision-recall curve, as average precision.
    double auroc = 0;   ///< P(a true link scores above an unlinked pair), with ties counted as 1/2.
    double chance = 0;  ///< The fraction of pairs that are true links: the AUPR of random scores.
    std::vector<PrecisionRecall> curve = {};  ///< A point per distinct score of a true link, highest first.
};

namespace detail {

using NodePair = std::pair<std::int32_t, std::int32_t>;

/// The set of pairs that `ComparisonOptions` selects.
class ComparedPairs {
public:
    ComparedPairs(Index node_count, const ComparisonOptions& options)
        : node_count_(node_count),
          directed_(options.directed),
          is_source_(node_count, options.sources.empty() ? 1 : 0) {
        for (const Index source : options.sources) {
            check_argument(source >= 0 && source < node_count, "options.sources",
                           "must be in [0, {}), got {}", node_count, source);
            is_source_[source] = 1;
        }
    }

    [[nodiscard]] bool contains(Index from, Index to) const {
        return from != to && (is_source_[from] || (!directed_ && is_source_[to]));
    }

    [[nodiscard]] Index size() const {
        const Index source_count = std::ranges::count(is_source_, 1);
        return source_count * (node_count_ - 1) - (directed_ ? 0 : pair_count(source_count));
    }

    template <Matrix M>
    void check_shape(const M& matrix, std::string_view argument) const {
        check_argument(matrix.rows() == node_count_ && matrix.cols() == node_count_, argument,
                       "must be {0} x {0}, got {1} x {2}", node_count_, matrix.rows(), matrix.cols());
    }

    /// A network's links in this set, sorted and distinct. Undirected links have first < second.
    template <Matrix M>
    [[nodiscard]] std::vector<NodePair> list_links(const M& network, std::string_view argument) const {
        check_shape(network, argument);
        std::vector<NodePair> pairs;
        for_each_nonzero(network, [&](Index from, Index to, ScalarOf<M> weight) {
            if (!contains(from, to)) return;
            if (std::isnan(weight)) throw_error_at(format_entry(from, to), argument, "must not be NaN");
            if (!directed_ && from > to) std::swap(from, to);
            pairs.emplace_back(static_cast<std::int32_t>(from), static_cast<std::int32_t>(to));
        });
        std::ranges::sort(pairs);
        pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
        return pairs;
    }

private:
    Index node_count_;
    bool directed_;
    std::vector<char> is_source_;
};

/// A histogram of all scores, whose thresholds are the distinct scores of the true links. Only those need to
/// be stored and sorted.
template <Real Score>
class ScoreHistogram {
public:
    explicit ScoreHistogram(std::vector<Score> true_scores) : true_count_(std::ssize(true_scores)) {
        std::ranges::sort(true_scores, std::greater());
        for (const Score score : true_scores) {
            if (thresholds_.empty() || thresholds_.back() != score) {
                thresholds_.push_back(score);
                bins_.emplace_back();
            }
            ++bins_.back().true_count;
        }
    }

    /// To be called once for each pair, true links included.
    void add_score(Score score) {
        ++pair_count_;
        const Index bin = std::ranges::lower_bound(thresholds_, score, std::greater()) - thresholds_.begin();
        if (bin == std::ssize(bins_)) return;
        ++(thresholds_[bin] == score ? bins_[bin].tied_count : bins_[bin].above_count);
    }

    [[nodiscard]] RankingResult compute_ranking() const {
        const auto positives = static_cast<double>(true_count_);
        const auto negatives = static_cast<double>(pair_count_ - true_count_);
        RankingResult ranking{.auroc = 1, .chance = positives / static_cast<double>(pair_count_)};
        double selected = 0;
        double selected_true = 0;
        for (std::size_t index = 0; index < bins_.size(); ++index) {
            const Bin& bin = bins_[index];
            selected += bin.above_count + bin.tied_count;
            selected_true += bin.true_count;
            const double negatives_above = selected - selected_true - (bin.tied_count - bin.true_count) / 2;
            ranking.aupr += bin.true_count / positives * selected_true / selected;
            if (negatives > 0) ranking.auroc -= bin.true_count / positives * negatives_above / negatives;
            ranking.curve.push_back({static_cast<double>(thresholds_[index]), selected_true / positives,
                                     selected_true / selected});
        }
        return ranking;
    }

private:
    struct Bin {
        double true_count = 0;   ///< True links at the threshold.
        double tied_count = 0;   ///< Pairs at the threshold.
        double above_count = 0;  ///< Pairs strictly between this threshold and the previous one.
    };

    std::vector<Score> thresholds_;  ///< Decreasing.
    std::vector<Bin> bins_;
    Index true_count_;
    Index pair_count_ = 0;
};

}  // namespace detail

/// Counts the pairs on which two networks agree and differ.
///
/// @param found, truth  n x n; any non-zero entry is a link.
/// @param options       Which pairs are compared.
/// @throws Error        If the shapes differ or an entry is NaN.
template <Matrix Found, Matrix Truth>
Confusion confusion(const Found& found, const Truth& truth, const ComparisonOptions& options = {}) {
    const detail::ComparedPairs pairs(truth.rows(), options);
    const auto true_links = pairs.list_links(truth, "truth");
    const auto found_links = pairs.list_links(found, "found");
    std::vector<detail::NodePair> shared_links;
    std::ranges::set_intersection(found_links, true_links, std::back_inserter(shared_links));
    const Index shared_count = std::ssize(shared_links);
    return {.true_positives = shared_count,
            .false_positives = std::ssize(found_links) - shared_count,
            .false_negatives = std::ssize(true_links) - shared_count,
            .true_negatives = pairs.size() - std::ssize(found_links) - std::ssize(true_links) + shared_count};
}

/// AUPR, AUROC and the precision-recall curve of scores against a true network.
///
/// @param scores   n x n, higher for more probable links. An undirected pair has the larger of its two.
/// @param truth    n x n; any non-zero entry is a link.
/// @param options  Which pairs are compared.
/// @throws Error   If the shapes differ, an entry is NaN or `truth` has no link.
template <DenseMatrix Scores, Matrix Truth>
RankingResult score_ranking(const Scores& scores, const Truth& truth, const ComparisonOptions& options = {}) {
    using Score = Wide<ScalarOf<Scores>>;
    const detail::ComparedPairs pairs(truth.rows(), options);
    pairs.check_shape(scores, "scores");
    const DenseView<ScalarOf<Scores>> view(scores);
    const auto get_entry = [&](Index row, Index column) -> Score {
        if (std::isnan(view(row, column)))
            detail::throw_error_at(detail::format_entry(row, column), "scores", "must not be NaN");
        return view(row, column);
    };
    const auto get_score = [&](Index from, Index to) {
        return options.directed ? get_entry(from, to) : std::max(get_entry(from, to), get_entry(to, from));
    };

    std::vector<Score> true_scores;
    for (const auto& [from, to] : pairs.list_links(truth, "truth"))
        true_scores.push_back(get_score(from, to));
    detail::check_argument(!true_scores.empty(), "truth",
                           "must have a link among the compared pairs, but has no link");
    detail::ScoreHistogram<Score> histogram(std::move(true_scores));
    for (Index to = 0; to < view.cols(); ++to)
        for (Index from = 0; from < (options.directed ? view.rows() : to); ++from)
            if (pairs.contains(from, to)) histogram.add_score(get_score(from, to));
    return histogram.compute_ranking();
}

}  // namespace nonet
