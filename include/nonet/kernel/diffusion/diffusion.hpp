#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/resource_limits.hpp>
#include <nonet/kernel/diffusion/cost.hpp>
#include <nonet/kernel/diffusion/dense_diffusion.hpp>
#include <nonet/kernel/diffusion/network.hpp>
#include <nonet/kernel/diffusion/sparse_diffusion.hpp>
#include <nonet/kernel/options.hpp>

namespace nonet::detail {

/// The truncation tolerance of a single kernel's series.
template <Real Scalar>
inline constexpr double kernel_tolerance = std::is_same_v<Scalar, float>    ? 3e-7
                                           : std::is_same_v<Scalar, double> ? 1e-11
                                                                            : 1e-17;

/// One network's diffusion at one gamma. It selects the route and the working precision.
template <Real Scalar>
class Diffusion {
public:
    Diffusion(Network<Scalar> network, Scalar gamma, DiffusionOptions options)
        : network_(std::move(network)),
          summary_(network_.compute_summary()),
          gamma_(gamma),
          options_(std::move(options)),
          order_(summary_.node_count) {
        check_argument(gamma > 0 && std::isfinite(gamma), "gamma", "must be positive and finite, got {}",
                       gamma);
        std::ranges::iota(order_, 0);
    }

    /// The kernel times `vectors`, or the kernel itself if that is null.
    [[nodiscard]] Dense<Scalar> apply_kernel(const Dense<Scalar>* vectors) const {
        const Index column_count = vectors ? vectors->cols() : summary_.node_count;
        check_memory(options_.execution,
                     static_cast<double>(column_count * summary_.node_count) * sizeof(Scalar),
                     "the diffusion kernel");
        if (summary_.nonzero_count == 0)
            return vectors ? *vectors : Dense<Scalar>(Dense<Scalar>::Identity(column_count, column_count));
        const double radius = estimate_radius(summary_, gamma_);
        check_route(options_.route, radius, "options.route");

        const Index padded_count = ceil_div(column_count, panel_width) * panel_width;
        const RouteCosts costs =
            estimate_route_costs(summary_, radius, padded_count, kernel_tolerance<Scalar>);
        if (!costs.selects_dense(options_.route))
            return radius > max_float_radius ? run_sparse_route<Wide<Scalar>>(vectors)
                                             : run_sparse_route<Scalar>(vectors);
        // In a matrix product a diagonal term absorbs many small ones, and each squaring doubles that error.
        Dense<Scalar> kernel = radius > 1.5 ? run_dense_route<Wide<Scalar>>() : run_dense_route<Scalar>();
        if (vectors) return kernel * *vectors;
        return kernel;
    }

private:
    template <Real Work>
    [[nodiscard]] Dense<Scalar> run_dense_route() const {
        const auto n = static_cast<double>(summary_.node_count);
        check_memory(options_.execution, n * n * dense_workspace_matrix_count * sizeof(Work),
                     "the diffusion kernel");
        DenseDiffusion<Work> diffusion(summary_.node_count, options_.execution, "gamma");
        network_.write_laplacian(order_, summary_.max_degree, diffusion.laplacian());
        Dense<Work> kernel;
        diffusion.compute_kernels(std::array{std::min(summary_.max_degree / gamma_, 1e300L)},
                                  kernel_tolerance<Scalar>,
                                  [&](Dense<Work>& result) { kernel.swap(result); });
        if constexpr (std::is_same_v<Work, Scalar>)
            return kernel;
        else
            return kernel.template cast<Scalar>();
    }

    template <Real Work>
    [[nodiscard]] Dense<Scalar> run_sparse_route(const Dense<Scalar>* vectors) const {
        const SparseDiffusion<Work> diffusion(*network_.to_sparse(), order_, std::array{gamma_},
                                              kernel_tolerance<Scalar>);
        const Index n = summary_.node_count;
        const Index column_count = vectors ? vectors->cols() : n;
        const auto compute_panel = [&](Index index) {
            const Index first = index * panel_width;
            const Index count = std::min(panel_width, column_count - first);
            const PanelRows<Scalar> output = allocate_panel_rows<Scalar>(n);
            for (Index node = 0; node < n; ++node) output[node].lanes.setZero();
            for (Index lane = 0; lane < count; ++lane) {
                if (vectors)
                    for (Index node = 0; node < n; ++node)
                        output[node].lanes[lane] = (*vectors)(node, first + lane);
                else
                    output[first + lane].lanes[lane] = 1;
            }
            diffusion.apply_kernels(output.get());
            Dense<Scalar> columns(n, count);
            for (Index node = 0; node < n; ++node)
                for (Index lane = 0; lane < count; ++lane) columns(node, lane) = output[node].lanes[lane];
            return columns;
        };
        Dense<Scalar> result(n, column_count);
        parallel_for(options_.execution, "diffusion", ceil_div(column_count, panel_width), compute_panel,
                     [&](Index index, const Dense<Scalar>& columns) {
                         result.middleCols(index * panel_width, columns.cols()) = columns;
                     });
        if (!vectors) result.template triangularView<Eigen::StrictlyUpper>() = result.transpose();
        return result;
    }

    Network<Scalar> network_;
    NetworkSummary summary_;
    long double gamma_;
    DiffusionOptions options_;
    std::vector<Index> order_;  ///< The identity permutation.
};

}  // namespace nonet::detail
