// CART classification trees.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/stats/classify/group_labels.hpp>
#include <nonet/stats/classify/labelled_table.hpp>
#include <nonet/stats/classify/tree_splitter.hpp>

namespace nonet {

/// How a decision tree is grown.
struct TreeOptions {
    Index max_depth = 0;    ///< The maximum number of splits from the root to a leaf; 0 for no limit.
    bool balanced = false;  ///< Weight each sample by 1 / the size of its group in the training set.
};

/// A node of a decision tree.
template <Real Scalar>
struct TreeNode {
    Index feature = -1;    ///< The feature that it splits on; -1 at a leaf.
    Scalar threshold = 0;  ///< Values up to this go left.
    Index left = 0;        ///< The index of its left child. The right child's is `left + 1`.
    Index group = 0;       ///< The group of greatest weight among its samples.
};

namespace detail {

/// Grows trees on a splitter's training set, reusing its buffers.
template <Real Scalar>
class TreeGrower {
public:
    TreeGrower(const Dense<Scalar>& table, Index max_depth)
        : table_(table), max_depth_(max_depth), is_left_(table.rows()), partitioned_(table.rows()) {
        check_argument(max_depth >= 0, "options.max_depth", "must not be negative, got {}", max_depth);
    }

    /// The tree on the given features, valid until the next call. With `only_sample`, only that sample's
    /// path is grown.
    const std::vector<TreeNode<Scalar>>& grow_tree(TreeSplitter<Scalar>& splitter,
                                                   std::span<const Index> features,
                                                   std::optional<Index> only_sample = {}) {
        const Index training_size = std::ssize(splitter.get_training_set(0));
        lists_.clear();
        for (const Index feature : features) lists_.append_range(splitter.get_training_set(feature));
        nodes_.assign(1, {});
        for (stack_.assign(1, {.sample_count = training_size}); !stack_.empty();) {
            const auto [node, offset, sample_count, depth] = stack_.back();
            stack_.pop_back();
            const auto get_list = [&](Index slot) {
                return std::span(lists_).subspan(slot * training_size + offset, sample_count);
            };
            splitter.sum_group_weights(get_list(0), totals_);
            nodes_[node].group = totals_.majority;
            if (max_depth_ > 0 && depth == max_depth_) continue;

            Split<Scalar> best;
            Index best_slot = 0;
            for (Index slot = 0; slot < std::ssize(features); ++slot) {
                const Split<Scalar> split = splitter.find_best_split(get_list(slot), totals_, best.gain);
                if (!split.exists()) continue;
                best = split;
                best_slot = slot;
            }
            if (!best.exists()) continue;

            mark_left_samples<Scalar>(get_list(best_slot), best.left_count, is_left_);
            for (Index slot = 0; slot < std::ssize(features); ++slot) {
                if (slot == best_slot) continue;
                partition_samples<Scalar>(get_list(slot), is_left_, best.left_count, partitioned_.data());
                std::copy_n(partitioned_.begin(), sample_count, get_list(slot).begin());
            }
            const Index left = std::ssize(nodes_);
            nodes_[node] = {features[best_slot], best.threshold, left, totals_.majority};
            nodes_.resize(left + 2);
            const bool is_left_only =
                only_sample && table_(*only_sample, features[best_slot]) <= best.threshold;
            if (!is_left_only)
                stack_.push_back(
                    {left + 1, offset + best.left_count, sample_count - best.left_count, depth + 1});
            if (!only_sample || is_left_only) stack_.push_back({left, offset, best.left_count, depth + 1});
        }
        return nodes_;
    }

private:
    /// A node to be split. Its samples lie at `offset` in each feature's list.
    struct PendingNode {
        Index node = 0;
        Index offset = 0;
        Index sample_count = 0;
        Index depth = 0;
    };

    const Dense<Scalar>& table_;
    Index max_depth_;
    GroupTotals totals_;
    std::vector<std::uint8_t> is_left_;
    std::vector<SortedSample<Scalar>> partitioned_;
    std::vector<SortedSample<Scalar>> lists_;  ///< One sorted list for each feature, concatenated.
    std::vector<PendingNode> stack_;
    std::vector<TreeNode<Scalar>> nodes_;
};

/// The group of the leaf that a row of the table reaches.
template <Real Threshold, Real Scalar>
Index predict_group(const std::vector<TreeNode<Threshold>>& nodes, const Dense<Scalar>& table, Index row) {
    const TreeNode<Threshold>* node = nodes.data();
    while (node->feature >= 0)
        node = &nodes[node->left + static_cast<Index>(table(row, node->feature) > node->threshold)];
    return node->group;
}

}  // namespace detail

/// A CART classification tree for any number of groups.
///
/// A node is split where the Gini impurity decreases most, at the midpoint of two adjacent values, and only
/// if it decreases. Ties go to the first feature, the lowest threshold and the first group.
class DecisionTree {
public:
    /// A node, whose threshold holds a value of any scalar type exactly.
    using Node = TreeNode<long double>;

    /// Grows the tree.
    ///
    /// @param features  Samples x features, finite.
    /// @param groups    Each sample's group, from 0.
    /// @param options   Depth and weights.
    /// @throws Error    If an argument breaks these conditions.
    template <Matrix Features, GroupLabels Groups>
    DecisionTree(const Features& features, Groups&& groups, const TreeOptions& options = {})
        : feature_count_(features.cols()) {
        using Scalar = Wide<ScalarOf<Features>>;
        fit<Scalar>(features.template cast<Scalar>(), detail::copy_list<Index>(groups), options);
    }

    /// The group of each row of a finite samples x features matrix.
    template <Matrix Features>
    [[nodiscard]] std::vector<Index> predict(const Features& test) const {
        using Scalar = Wide<ScalarOf<Features>>;
        const Dense<Scalar>& table = test.template cast<Scalar>();
        detail::check_test_set(table, feature_count_);
        std::vector<Index> groups(table.rows());
        for (Index row = 0; row < table.rows(); ++row)
            groups[row] = detail::predict_group(nodes_, table, row);
        return groups;
    }

    /// The nodes, the root first.
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

private:
    template <Real Scalar>
    void fit(const Dense<Scalar>& table, std::span<const Index> groups, const TreeOptions& options) {
        detail::check_training_set(table, groups);
        detail::TreeSplitter<Scalar> splitter(table, groups, options.balanced);
        splitter.hold_out_fold(groups, -1);  // No label is -1, so every sample trains.
        detail::TreeGrower<Scalar> grower(table, options.max_depth);
        for (const TreeNode<Scalar>& node :
             grower.grow_tree(splitter, detail::make_index_sequence(feature_count_)))
            nodes_.push_back({node.feature, node.threshold, node.left, node.group});
    }

    Index feature_count_;
    std::vector<Node> nodes_;
};

/// `DecisionTree` as a `Classifier`.
struct TreeClassifier {
    TreeOptions options = {};  ///< Depth and weights.

    /// The group of each row of `test`.
    template <Matrix Train, GroupLabels Groups, Matrix Test>
    std::vector<Index> operator()(const Train& train, Groups&& groups, const Test& test) const {
        return DecisionTree(train, groups, options).predict(test);
    }
};

}  // namespace nonet
