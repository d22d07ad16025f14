// The responses of the default procedure's null distribution.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <variant>

#include <nonet/labnet/gaussian_null.hpp>
#include <nonet/labnet/permuted_null.hpp>

namespace nonet::labnet::detail {

/// From this many samples on, the null distribution is drawn from the correlations.
inline constexpr Index min_gaussian_null_samples = 400;

/// Permuted responses or, with many samples, Gaussian draws in their place.
template <Real Scalar>
class NullDistribution {
public:
    /// @param regressions  Must outlive this object.
    NullDistribution(const Regressions<Scalar>& regressions, std::uint64_t seed)
        : targets_(regressions.targets()), source_(make_source(regressions, seed)) {}

    [[nodiscard]] bool is_permuted() const { return source_.index() == 0; }

    /// The number of tasks for `permutation_count` responses of each target.
    [[nodiscard]] Index count_tasks(Index permutation_count) const {
        return ceil_div(targets_.size() * permutation_count, get_fits_per_task());
    }

    /// Calls visit(gene, correlations with the candidates) for each response of one of those tasks.
    template <std::invocable<Index, Column<Scalar>> Visit>
    void for_each_response(Index permutation_count, Index task, const Visit& visit) const {
        const IndexRange fits =
            IndexRange{0, targets_.size() * permutation_count}.get_chunk(task, get_fits_per_task());
        std::visit([&](const auto& source) { source.for_each_response(targets_, fits, visit); }, source_);
    }

private:
    using Source = std::variant<PermutedNull<Scalar>, GaussianNull<Scalar>>;

    static Source make_source(const Regressions<Scalar>& regressions, std::uint64_t seed) {
        const Index n = regressions.z().rows();
        if (n == 0 || n >= min_gaussian_null_samples) return GaussianNull<Scalar>(regressions, seed);
        // Few correlations exceed three standard deviations, so their exact correction is cheap.
        return PermutedNull<Scalar>(regressions, seed, 3 / std::sqrt(static_cast<double>(n)));
    }

    [[nodiscard]] Index get_fits_per_task() const {
        return std::visit([](const auto& source) { return source.fits_per_task(); }, source_);
    }

    IndexRange targets_;
    Source source_;
};

}  // namespace nonet::labnet::detail
