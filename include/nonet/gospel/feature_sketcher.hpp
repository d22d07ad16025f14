#pragma once

#include <utility>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/gospel/feature_network.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/kernel/alignment/sketcher.hpp>

namespace nonet::gospel::detail {

/// A sketcher of the networks, followed by the feature network of `options.node_features`, if any.
template <Real Scalar>
class FeatureSketcher {
public:
    using Network = nonet::detail::Network<Scalar>;

    /// @param networks  At least one.
    FeatureSketcher(std::vector<Network> networks, const Options& options)
        : sketcher_(make_sketcher(std::move(networks), options)) {}

    [[nodiscard]] nonet::detail::KernelSketcher<Scalar>& sketcher() { return sketcher_; }

private:
    nonet::detail::KernelSketcher<Scalar> make_sketcher(std::vector<Network> networks,
                                                        const Options& options) {
        AlignmentOptions alignment = options.alignment();
        if (options.node_features.size() == 0) return {std::move(networks), {}, alignment};
        alignment.names = nonet::detail::resolve_network_names(alignment, std::ssize(networks));
        feature_network_ = fit_feature_network(networks, options.node_features, options.execution);
        networks.emplace_back(feature_network_,
                              alignment.names.emplace_back("the network of options.node_features"));
        // A network's degrees are noisy copies of the feature network's, so its centring removes only part of
        // what the feature network's does. The kernels with and without the correction span that difference.
        if (options.kernels.centring == Centring::degree_corrected)
            networks
                .emplace_back(feature_network_, alignment.names.emplace_back(
                                                    "the uncorrected network of options.node_features"))
                .is_degree_corrected = false;
        return {std::move(networks), {}, alignment};
    }

    Dense<Scalar> feature_network_;  ///< `sketcher_` refers to it.
    nonet::detail::KernelSketcher<Scalar> sketcher_;
};

}  // namespace nonet::gospel::detail
