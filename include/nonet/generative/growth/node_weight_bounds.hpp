#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <nonet/generative/growth/growing_network.hpp>

namespace nonet::generative::detail {

/// The property of single nodes that a built-in rule reads.
enum class NodeProperty { none, degree, clustering };

/// The ends of an interval that contains a node's property.
struct PropertyBounds {
    double at_max_weight = 0;  ///< The upper end if gamma is positive, and otherwise the lower.
    double at_min_weight = 0;  ///< The other end.
};

using BoundsView = std::span<const PropertyBounds>;

/// Bounds on each node's property. They change far less often than the property does.
class NodeWeightBounds {
public:
    /// @param margin  About half of an interval's maximum width, as a fraction of the property.
    NodeWeightBounds(Index node_count, NodeProperty property, double gamma, double margin)
        : property_(property),
          is_increasing_(gamma > 0),
          max_margin_(margin),
          bounds_(node_count),
          values_(node_count),
          margins_(node_count, margin) {}

    [[nodiscard]] BoundsView bounds() const { return bounds_; }

    /// The exact properties, as intervals of zero width.
    [[nodiscard]] BoundsView values() const { return values_; }

    /// Reads a node's property again. Returns true if its bounds changed.
    bool update_node(const GrowingNetwork& network, Index node) {
        const double value = property_ == NodeProperty::degree ? static_cast<double>(network.degree(node))
                                                               : network.clustering(node);
        values_[node] = {value, value};
        if ((value - bounds_[node].at_max_weight) * (value - bounds_[node].at_min_weight) <= 0) return false;
        reset_bounds(node, std::min(1.25 * margins_[node], max_margin_));
        return true;
    }

    /// Narrows an interval that causes too many rejections.
    void tighten_bounds(Index node) { reset_bounds(node, margins_[node] / 8); }

private:
    void reset_bounds(Index node, double margin) {
        margins_[node] = margin;
        const double value = values_[node].at_max_weight;
        const bool never_decreases = property_ == NodeProperty::degree;
        const double low = never_decreases ? value : value / (1 + margin);
        const double high = never_decreases ? std::floor(value * (1 + 2 * margin)) : value * (1 + margin);
        bounds_[node] = is_increasing_ ? PropertyBounds{high, low} : PropertyBounds{low, high};
    }

    NodeProperty property_;
    bool is_increasing_;  // True if the weight increases with the rule's value.
    double max_margin_;
    std::vector<PropertyBounds> bounds_;
    std::vector<PropertyBounds> values_;
    std::vector<double> margins_;
};

}  // namespace nonet::generative::detail
