#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/diffusion/chebyshev.hpp>
#include <nonet/kernel/diffusion/null_space.hpp>
#include <nonet/kernel/diffusion/power_plan.hpp>
#include <nonet/kernel/diffusion/spectrum.hpp>
#include <nonet/kernel/diffusion/symmetric_product.hpp>

namespace nonet::detail {

/// The peak memory of `DenseDiffusion` in n x n matrices: the powers, a copy to square, two in float, and the
/// kernel.
inline constexpr Index dense_workspace_matrix_count = max_power_count + 3;

/// exp(-t L) for several t, from shared matrix products.
///
/// With the non-zero eigenvalues of L in [c - w, c + w] and P the projection onto its null space,
/// X = (c (I - P) - L) / w has its eigenvalues in [-1, 1]. Outside the null space the kernel is
/// exp(-t (c - w)) exp(t w (X - I)). In a dense network w is far below c, so the series is short.
/// P is added exactly, and excluded from the squarings, which would amplify its rounding error.
template <Real Work>
class DenseDiffusion {
public:
    /// The workspace is one allocation, of which a short series touches only a part.
    ///
    /// @param gamma_argument  The argument that an error names if a time is too long.
    DenseDiffusion(Index node_count, Execution execution, const char* gamma_argument)
        : node_count_(node_count),
          workspace_(std::max(node_count * node_count * (max_power_count + 1), min_workspace_size)),
          execution_(std::move(execution)),
          gamma_argument_(gamma_argument) {}

    /// The storage for L, which the caller fills, scaled to a largest degree of 1.
    SquareMap<Work> laplacian() { return power(1); }

    /// Computes the kernels in turn, and overwrites L. It may be called once.
    ///
    /// @param times    Increasing.
    /// @param consume  Called with each kernel. It may move from the last.
    void compute_kernels(std::span<const long double> times, double tolerance,
                         const std::function<void(Dense<Work>&)>& consume) {
        const NullSpace<Work> null_space(laplacian());
        const SpectralInterval spectrum = estimate_nonzero_spectrum(laplacian(), null_space);
        const auto midpoint = static_cast<Work>((spectrum.lower + spectrum.upper) / 2);
        const auto inverse_half_width = static_cast<Work>(2 / (spectrum.upper - spectrum.lower));
        const long double half_width = 1.0L / inverse_half_width;
        for (Index node = 0; node < node_count_; ++node) {  // L becomes X.
            const std::span<Work> column(power(1).col(node).data(), node_count_);
            column[node] -= midpoint;
            null_space.add_projector_column(column, node, midpoint);
            for (Work& entry : column) entry *= -inverse_half_width;
            flush_to_zero(column);
        }

        std::vector<long double> radii;
        for (const long double time : times) radii.push_back(time * half_width);
        const PowerPlan plan = plan_powers(radii, tolerance);
        planned_products_ = plan.product_count;
        for (Index k = 1; k < plan.power_count; ++k) run_product(power(1), power(k), power(k + 1));

        Dense<Work> kernel(node_count_, node_count_);
        const SquareMap<Work> kernel_map(kernel.data(), node_count_, node_count_);
        for (Index index = 0; index < std::ssize(times); ++index) {
            const auto& [series, squaring_count, max_error] = plan.steps[index];
            long double projector_weight = 1;  // The multiple of P in `kernel`.
            if (!series.empty()) {
                Series coefficients = convert_to_monomials(series);
                const long double decay =
                    std::exp(std::ldexp(times[index], -squaring_count) * (half_width - midpoint));
                for (long double& coefficient : coefficients) coefficient *= decay;
                evaluate_polynomial(coefficients, plan.power_count, decay * max_error, kernel_map);
                projector_weight = coefficients[0];
            }
            if (squaring_count > 0) null_space.add_projector(kernel, -std::exchange(projector_weight, 0));
            square_repeatedly(kernel_map, squaring_count, power(plan.power_count + 1));
            null_space.add_projector(kernel, 1 - projector_weight);
            consume(kernel);
        }
        // Squaring may have ended early.
        if (finished_products_ < planned_products_ &&
            !execution_.progress({.stage = "matrix product", .fraction = 1}))
            throw Cancelled();
    }

private:
    /// glibc retains a freed block of this size, but returns the pages of a smaller one to the system.
    static constexpr Index min_workspace_size = (Index{1} << 18) / sizeof(Work);

    /// X^k.
    SquareMap<Work> power(Index k) {
        return {&workspace_[(k - 1) * node_count_ * node_count_], node_count_, node_count_};
    }

    /// `multiply_symmetric` as the next of the planned products.
    template <Real Factor>
    void run_product(const SquareMap<Factor>& a, const SquareMap<Factor>& b, SquareMap<Work> product,
                     const ColumnUpdate<Work>& add_term = {}) {
        multiply_symmetric(a, b, product,
                           slice_progress_evenly(execution_, finished_products_++, planned_products_),
                           add_term);
    }

    /// sum = the sum of coefficients[k] X^k, by Horner's rule in X^stride.
    void evaluate_polynomial(const Series& coefficients, Index stride, long double max_error,
                             SquareMap<Work> sum) {
        const Index degree = std::ssize(coefficients) - 1;
        Index base = (degree - 1) / stride * stride;
        // Adds coefficients[base + k] X^k for k in (0, stride], and in the last step the constant term.
        const ColumnUpdate<Work> add_terms = [&](Index column, Eigen::Map<Vector<Work>> tail) {
            for (Index k = std::min(stride, degree - base); k > 0; --k)
                tail += static_cast<Work>(coefficients[base + k]) * power(k).col(column).tail(tail.size());
            if (base == 0) tail[column - (node_count_ - tail.size())] += static_cast<Work>(coefficients[0]);
        };
        const auto write_terms = [&](Index column, Work* entries) {
            std::fill_n(entries, node_count_, 0);
            add_terms(column, {entries, node_count_});
            return entries;
        };
        if (base > 0 && is_float_sufficient(std::span(coefficients).subspan(base + 1), max_error)) {
            const auto left =
                copy_to_float(0, [&](Index column) { return power(stride).col(column).data(); });
            const auto right =
                copy_to_float(1, [&](Index column) { return write_terms(column, sum.data()); });
            base -= stride;
            run_product(left, right, sum, add_terms);
        } else {
            for (Index column = 0; column < node_count_; ++column)
                write_terms(column, sum.col(column).data());
        }
        while (base > 0) {
            base -= stride;
            run_product(power(stride), sum, sum, add_terms);
        }
    }

    /// True if the highest terms are small enough to be multiplied in float, which is twice as fast.
    static bool is_float_sufficient(std::span<const long double> coefficients, long double max_error) {
        long double l1_norm = 0;
        for (const long double coefficient : coefficients) l1_norm += std::abs(coefficient);
        return !std::is_same_v<Work, float> &&
               4 * std::numeric_limits<float>::epsilon() * l1_norm <= max_error;
    }

    /// Fills float matrix `index`, 0 or 1, with the columns that `get_column` points to.
    template <std::invocable<Index> GetColumn>
    auto copy_to_float(Index index, GetColumn get_column) {
        float_workspace_.resize(2 * node_count_ * node_count_);
        float* const matrix = float_workspace_.data() + index * node_count_ * node_count_;
        for (Index column = 0; column < node_count_; ++column) {
            const std::span<float> entries(matrix + column * node_count_, node_count_);
            const Work* const source = get_column(column);
            for (Index row = 0; row < node_count_; ++row) entries[row] = static_cast<float>(source[row]);
            flush_to_zero(entries);
        }
        return SquareMap<float>(matrix, node_count_, node_count_);
    }

    /// Without P the kernel is positive semi-definite, so the squaring can stop once its trace vanishes.
    void square_repeatedly(SquareMap<Work> kernel, int count, SquareMap<Work> copy) {
        constexpr int max_count = std::numeric_limits<Work>::digits - 16;
        for (int done = 0; done < count && kernel.trace() > std::numeric_limits<Work>::epsilon(); ++done) {
            check_argument(
                done < max_count, gamma_argument_,
                "must be larger for weights that span so many orders of magnitude: the kernel needs {} "
                "squarings, and at most {} are accurate",
                count, max_count);
            copy = kernel;
            run_product(copy, copy, kernel);
        }
    }

    Index node_count_;
    Vector<Work> workspace_;  ///< X, X^2, ... consecutively.
    Vector<float> float_workspace_;
    Execution execution_;
    const char* gamma_argument_;
    Index planned_products_ = 0;
    Index finished_products_ = 0;
};

}  // namespace nonet::detail
