// The sketches of diffusion kernels, by each method.
#pragma once

#include <algorithm>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/kernel/alignment/plan.hpp>
#include <nonet/kernel/alignment/sketch.hpp>
#include <nonet/kernel/diffusion/dense_diffusion.hpp>
#include <nonet/kernel/diffusion/dense_recurrence.hpp>
#include <nonet/kernel/diffusion/network.hpp>
#include <nonet/kernel/diffusion/panel.hpp>
#include <nonet/kernel/diffusion/sparse_diffusion.hpp>

namespace nonet::detail {

/// The number of entries in a triangle with its diagonal, and the offset of column `size` in a packed upper
/// one.
constexpr Index get_packed_size(Index size) {
    return pair_count(size + 1);
}

/// A network's kernels by matrix powers, as packed upper triangles, one per scale.
template <Real Work, Real Scalar>
std::vector<std::vector<Work>> compute_packed_kernels(const Network<Scalar>& network, const NetworkPlan& plan,
                                                      const NodeBuckets& buckets, double tolerance) {
    const Index n = buckets.node_count();
    std::vector<long double> times;
    for (Index scale = std::ssize(plan.gammas) - 1; scale >= 0; --scale)
        times.push_back(std::min(plan.summary->max_degree / plan.gammas[scale], 1e300L));
    DenseDiffusion<Work> diffusion(n, Execution::serial(), "options.kernels.scales");
    network.write_laplacian(buckets.order, plan.summary->max_degree, diffusion.laplacian());
    std::vector<std::vector<Work>> kernels;
    diffusion.compute_kernels(times, tolerance, [&](const Dense<Work>& kernel) {
        std::vector<Work>& packed = *kernels.emplace(kernels.begin());
        packed.reserve(get_packed_size(n));
        for (Index column = 0; column < n; ++column)
            packed.insert(packed.end(), kernel.col(column).data(), kernel.col(column).data() + column + 1);
    });
    return kernels;
}

/// The columns of the kernels from `compute_packed_kernels`.
template <Real Scalar, Real Work>
KernelColumns<Scalar> make_packed_columns(std::vector<std::vector<Work>> packed_kernels) {
    return [kernels = std::move(packed_kernels)](const NodeBuckets& buckets, IndexRange range,
                                                 PanelRow<Scalar>* panel) {
        for (const std::vector<Work>& kernel : kernels) {
            const auto get_entry = [entries = kernel.data()](Index row, Index column) {
                return static_cast<Scalar>(
                    entries[get_packed_size(std::max(row, column)) + std::min(row, column)]);
            };
            buckets.write_sketch(
                range, std::views::iota(Index{0}, buckets.node_count()),
                [](Index position) { return position; }, get_entry, panel);
            panel += buckets.node_count();
        }
    };
}

/// A network's sketches by the dense recurrence, one per scale, each as consecutive panels.
template <Real Work, Real Scalar>
std::vector<std::vector<Work>> compute_dense_sketches(const Network<Scalar>& network, const NetworkPlan& plan,
                                                      const NodeBuckets& buckets, double tolerance) {
    const Index n = buckets.node_count();
    const Index panel_count = ceil_div(buckets.bucket_count, panel_width);
    DenseRecurrence<Work, Scalar> recurrence(network, *plan.summary, plan.gammas, tolerance, panel_count);
    std::vector<ProbeEntry> probes(n);
    buckets.for_each_member({0, buckets.bucket_count}, [&](Index bucket, Index position) {
        probes[buckets.order[position]] = {static_cast<int>(bucket), buckets.signs[position]};
    });
    recurrence.apply_kernels(probes);
    std::vector<std::vector<Work>> sketches(plan.gammas.size());
    for (Index scale = 0; std::vector<Work>& sketch : sketches) {
        sketch.resize(panel_count * n * panel_width);
        for (Index position = 0; position < n; ++position)
            for (Index panel = 0; panel < panel_count; ++panel)
                std::copy_n(recurrence.get_products(scale, buckets.order[position]) + panel * panel_width,
                            panel_width, &sketch[(panel * n + position) * panel_width]);
        ++scale;
    }
    return sketches;
}

/// The columns of the sketches from `compute_dense_sketches`.
template <Real Scalar, Real Work>
KernelColumns<Scalar> make_stored_columns(std::vector<std::vector<Work>> stored_sketches) {
    return [sketches = std::move(stored_sketches)](const NodeBuckets& buckets, IndexRange range,
                                                   PanelRow<Scalar>* panel) {
        for (const std::vector<Work>& sketch : sketches) {
            const Work* entry = &sketch[range.first * buckets.node_count()];
            for (Index row = 0; row < buckets.node_count(); ++row, ++panel)
                for (Index lane = 0; lane < panel_width; ++lane)
                    panel->lanes[lane] = static_cast<Scalar>(*entry++);
        }
    };
}

/// The columns of a network's sketches by the sparse recurrence, which runs on each call.
template <Real Scalar, Real Work>
KernelColumns<Scalar> make_sparse_columns(SparseDiffusion<Work> sparse_diffusion) {
    return [diffusion = std::move(sparse_diffusion)](const NodeBuckets& buckets, IndexRange range,
                                                     PanelRow<Scalar>* panels) {
        for (Index row = 0; row < buckets.node_count(); ++row) panels[row].lanes.setZero();
        buckets.for_each_member(range, [&](Index lane, Index position) {
            panels[position].lanes[lane] = static_cast<Scalar>(buckets.signs[position]);
        });
        diffusion.apply_kernels(panels);
    };
}

/// Sets the columns of each network whose planned working type is `Work`.
template <Real Work, Real Scalar>
void set_network_columns(const std::vector<Network<Scalar>>& networks, const AlignmentPlan& plan,
                         const Execution& execution, Sketch<Scalar>& sketch) {
    std::vector<Index> dense_indices;
    for (Index k = 0; k < std::ssize(networks); ++k) {
        const NetworkPlan& network = plan.networks[k];
        if (network.uses_float != std::is_same_v<Work, float>) continue;
        if (network.method == DiffusionMethod::sparse_recurrence)
            sketch.kernels[k].write_columns = make_sparse_columns<Scalar>(SparseDiffusion<Work>(
                *networks[k].to_sparse(), sketch.buckets.order, network.gammas, plan.tolerance));
        else
            dense_indices.push_back(k);
    }
    if (dense_indices.empty()) return;
    const auto uses_powers = [&](Index k) {
        return plan.networks[k].method == DiffusionMethod::matrix_powers;
    };
    parallel_for(
        execution, "dense kernels", std::ssize(dense_indices),
        [&](Index task) {
            const Index k = dense_indices[task];
            const auto compute =
                uses_powers(k) ? compute_packed_kernels<Work, Scalar> : compute_dense_sketches<Work, Scalar>;
            return compute(networks[k], plan.networks[k], sketch.buckets, plan.tolerance);
        },
        [&](Index task, std::vector<std::vector<Work>> values) {
            const Index k = dense_indices[task];
            sketch.kernels[k].write_columns = uses_powers(k) ? make_packed_columns<Scalar>(std::move(values))
                                                             : make_stored_columns<Scalar>(std::move(values));
        });
}

/// The peak bytes of `set_network_columns` and of the columns that it sets.
template <Real Scalar>
double estimate_network_columns_memory(const AlignmentPlan& plan, int thread_count) {
    double retained_bytes = 0;
    double workspace_bytes = 0;
    int dense_count = 0;
    for (const NetworkPlan& network : plan.networks) {
        const double entry_bytes = network.uses_float ? sizeof(float) : sizeof(Wide<Scalar>);
        if (network.method == DiffusionMethod::sparse_recurrence) {
            retained_bytes +=
                static_cast<double>(network.summary->nonzero_count) * (entry_bytes + sizeof(int));
            continue;
        }
        const bool uses_powers = network.method == DiffusionMethod::matrix_powers;
        const auto n = static_cast<double>(network.summary->node_count);
        const auto scale_count = static_cast<double>(network.gammas.size());
        const double matrix_bytes =
            entry_bytes * n * (uses_powers ? n : static_cast<double>(plan.bucket_count));
        retained_bytes += matrix_bytes * (uses_powers ? scale_count / 2 : scale_count);
        workspace_bytes = std::max(
            workspace_bytes, matrix_bytes * (uses_powers ? dense_workspace_matrix_count : scale_count + 4));
        ++dense_count;
    }
    return retained_bytes + workspace_bytes * std::min(thread_count, dense_count);
}

}  // namespace nonet::detail
