#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/kernel/alignment/align.hpp>
#include <nonet/kernel/alignment/check_options.hpp>
#include <nonet/kernel/alignment/kernel_views.hpp>
#include <nonet/kernel/alignment/network_columns.hpp>
#include <nonet/kernel/alignment/plan.hpp>
#include <nonet/kernel/alignment/precomputed_columns.hpp>
#include <nonet/kernel/alignment/row_cosines.hpp>
#include <nonet/kernel/alignments.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// The execution for round `round`, from 0, of a job whose number of rounds is unknown until the last.
inline Execution slice_round_progress(const Execution& execution, int round, bool is_last) {
    constexpr double remaining_fraction = 0.25;
    return slice_progress(execution, 1 - std::pow(remaining_fraction, round),
                          is_last ? 1 : 1 - std::pow(remaining_fraction, round + 1));
}

/// Reports the end of such a job.
inline void finish_round_progress(const Execution& execution) {
    if (!execution.progress({.stage = "aligning kernels", .done = 1, .total = 1, .fraction = 1}))
        throw Cancelled();
}

/// Checked networks, and precomputed kernels after them, whose alignments can be computed at any sketch size.
template <Real Scalar>
class KernelSketcher {
public:
    /// The matrices that `networks` and `precomputed` view must outlive this. It reports no progress but 0.
    KernelSketcher(std::vector<Network<Scalar>> networks, KernelViews<Scalar> precomputed,
                   const AlignmentOptions& options)
        : networks_(std::move(networks)), precomputed_(std::move(precomputed)), options_(options) {
        check_argument(!networks_.empty(), "networks", "must have at least one element, got none");
        names_ = resolve_network_names(options, std::ssize(networks_) + precomputed_.size());
        check_kernel_options(options.kernels);
        for (const Network<Scalar>& network : networks_)
            check_argument(network.node_count() == node_count(), network.argument(),
                           "must have {} nodes, as {} does, got {}", node_count(), networks_[0].argument(),
                           network.node_count());
        check_kernel_size(node_count(), Centring::unbiased, "networks");
        summaries_ =
            parallel_map(slice_progress(options.execution, 0, 0), "checking networks", std::ssize(networks_),
                         [&](Index k) { return networks_[k].compute_summary(); });
    }

    [[nodiscard]] Index node_count() const { return networks_[0].node_count(); }

    /// The size of the first sketch: the requested one, or n if a sketch would save little.
    [[nodiscard]] Index select_first_size() const {
        constexpr Index default_size = 256;
        constexpr double min_sketch_seconds = 0.5;
        const Index n = node_count();
        const Index requested_size = get_requested_column_count(options_.kernels, n);
        if (options_.kernels.columns > 0) return requested_size;
        // The other centrings, and precomputed kernels, are exact if that is affordable.
        const bool prefers_exact =
            options_.kernels.centring != Centring::degree_corrected || precomputed_.size() > 0;
        if (make_plan(n).cost <= (prefers_exact ? max_seconds : min_sketch_seconds)) return n;
        Index size = round_up_to_exact(default_size) < n ? default_size : default_size / 2;
        while (prefers_exact && size < n && make_plan(2 * size).cost <= max_seconds / 2) size *= 2;
        return round_up_to_exact(size);
    }

    /// The size after `size`: twice as large, or n. None if the size is fixed, or the next is unaffordable.
    /// The available memory plays no part, so that every machine and rank selects the same size.
    [[nodiscard]] std::optional<Index> select_next_size(Index size) const {
        if (options_.kernels.columns > 0 || size == node_count()) return std::nullopt;
        for (const Index next_size : {round_up_to_exact(2 * size), std::min(2 * size, node_count())})
            if (make_plan(next_size).cost <= max_seconds) return next_size;
        return std::nullopt;
    }

    /// The alignments from a sketch with `bucket_count` <= n buckets.
    Alignments<Scalar> align(Index bucket_count, const Execution& unlimited_execution) {
        const Index n = node_count();
        const Index network_count = std::ssize(networks_);
        const Centring centring = options_.kernels.centring;
        const AlignmentPlan plan = make_plan(bucket_count);
        const Execution execution = limit_threads(unlimited_execution, plan);
        Sketch<Scalar>& sketch =
            sketch_.emplace(NodeBuckets(n, bucket_count, options_.seed), options_.kernels.scales, centring);
        for (const auto& [network, summary] : std::views::zip(networks_, summaries_))
            sketch.kernels.push_back(
                {.basis = centring == Centring::degree_corrected && network.is_degree_corrected
                              ? make_degree_basis<Wide<Scalar>>(summary, sketch.buckets.order)
                              : make_constant_basis<Wide<Scalar>>(n),
                 .has_row_effects = centring == Centring::unbiased,
                 .is_zero = summary.nonzero_count == 0});
        for (Index k = 0; k < precomputed_.size(); ++k)
            sketch.kernels.push_back(make_precomputed_source(
                precomputed_[k], sketch, format_network_argument("kernels", k, options_, network_count)));

        const double float_end = plan.dense_float_cost / plan.cost;
        const double wide_end = float_end + plan.dense_wide_cost / plan.cost;
        set_network_columns<float>(networks_, plan, slice_progress(execution, 0, float_end), sketch);
        set_network_columns<Wide<Scalar>>(networks_, plan, slice_progress(execution, float_end, wide_end),
                                          sketch);
        auto [alignments, inverse_norms] =
            align_sketch(sketch, names_, slice_progress(execution, wide_end, 1));
        inverse_norms_ = std::move(inverse_norms);
        return std::move(alignments);
    }

    /// n x pairs, from the sketch of the last call of `align`: the cosine between row v of each pair's two
    /// combinations, or NaN if either row is zero.
    [[nodiscard]] Dense<double> compute_row_cosines(std::span<const CombinationPair> pairs,
                                                    const Execution& execution) const {
        return detail::compute_row_cosines(
            sketch_.value(), inverse_norms_, pairs,
            limit_threads(execution, make_plan(sketch_->buckets.bucket_count)));
    }

private:
    /// The nominal cost up to which a sketch may grow.
    static constexpr double max_seconds = 300;

    [[nodiscard]] AlignmentPlan make_plan(Index bucket_count) const {
        return plan_alignment(summaries_, options_.kernels, std::min(bucket_count, node_count()),
                              std::is_same_v<Scalar, float>);
    }

    /// `size`, or n if that costs at most three times as much.
    [[nodiscard]] Index round_up_to_exact(Index size) const {
        return make_plan(node_count()).cost <= 3 * make_plan(size).cost ? node_count() : size;
    }

    [[nodiscard]] double estimate_memory(const AlignmentPlan& plan, int thread_count) const {
        return estimate_network_columns_memory<Scalar>(plan, thread_count) +
               estimate_block_products_memory<Scalar>(std::ssize(names_), std::ssize(options_.kernels.scales),
                                                      node_count(), thread_count);
    }

    /// The execution with as many threads as memory allows, since each has its own workspace.
    ///
    /// @throws Error  If the job does not fit even on one thread.
    [[nodiscard]] Execution limit_threads(Execution execution, const AlignmentPlan& plan) const {
        int& threads = execution.threads = get_thread_count(execution);
        while (threads > 1 && !fits_in_memory(execution, 2 * estimate_memory(plan, threads))) --threads;
        check_memory(execution, estimate_memory(plan, threads), "aligning the networks");
        return execution;
    }

    std::vector<Network<Scalar>> networks_;
    KernelViews<Scalar> precomputed_;
    AlignmentOptions options_;
    std::vector<std::string> names_;
    std::vector<NetworkSummary> summaries_;
    // From the last call of `align`.
    std::optional<Sketch<Scalar>> sketch_;
    std::vector<Vector<Wide<Scalar>>> inverse_norms_;
};

}  // namespace nonet::detail
