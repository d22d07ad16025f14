#pragma once

#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/kernel/diffusion/view_symmetric.hpp>

namespace nonet {

/// Precomputed kernels: any range with, for each network, one matrix or a range with one matrix per scale.
template <class R>
concept KernelList =
    MatrixList<R> || (std::ranges::input_range<R> && MatrixList<std::ranges::range_reference_t<R>>);

/// The type of the entries in a list of kernels.
template <KernelList R>
using KernelScalarOf = ListScalarOf<std::conditional_t<MatrixList<R>, R, std::ranges::range_reference_t<R>>>;

namespace detail {

/// Dense views of precomputed kernels. It owns the elements that a lazy list computes.
template <Real Scalar>
class KernelViews {
public:
    /// One network's kernels, by scale.
    using Scales = std::vector<std::shared_ptr<const DenseView<Scalar>>>;

    /// No kernels.
    KernelViews() = default;

    /// Traverses each range once. Matrices that the ranges store must outlive this.
    template <KernelList Kernels>
    explicit KernelViews(Kernels&& kernels) {
        if constexpr (MatrixList<Kernels>) {
            for (const auto& kernel : retain(index_list(kernels))) views_.push_back({view_symmetric(kernel)});
        } else {
            for (auto&& scales : kernels) {
                if constexpr (std::ranges::forward_range<Kernels> &&
                              std::is_lvalue_reference_v<std::ranges::range_reference_t<Kernels>>)
                    add_network(scales);
                else
                    add_network(retain(std::forward<decltype(scales)>(scales)));
            }
        }
    }

    /// The number of networks.
    [[nodiscard]] Index size() const { return std::ssize(views_); }

    const Scales& operator[](Index network) const { return views_[network]; }

private:
    /// Stores a value until this is destroyed.
    template <class Value>
    std::remove_cvref_t<Value>& retain(Value&& value) {
        const auto owner = std::make_shared<std::remove_cvref_t<Value>>(std::forward<Value>(value));
        owners_.push_back(owner);
        return *owner;
    }

    template <MatrixList Kernels>
    void add_network(Kernels& kernels) {
        Scales& scales = views_.emplace_back();
        for (const auto& kernel : retain(index_list(kernels))) scales.push_back(view_symmetric(kernel));
    }

    std::vector<std::shared_ptr<void>> owners_;
    std::vector<Scales> views_;
};

}  // namespace detail
}  // namespace nonet
