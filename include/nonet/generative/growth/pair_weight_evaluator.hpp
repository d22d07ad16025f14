#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <vector>

#include <nonet/generative/growth/batch_rule.hpp>
#include <nonet/generative/growth/law.hpp>
#include <nonet/generative/parameters.hpp>

namespace nonet::generative::detail {

/// Converts a rule's values into the weights of pairs, without overflow at any parameters.
///
/// For integer values under a moderate power, weight = table of powers x distance term. Otherwise the terms
/// are added as logarithms, and a common shift is subtracted before the exponential.
template <Real Weight>
class PairWeightEvaluator {
public:
    /// @param bounds  Must outlive this object, which reads their current values.
    PairWeightEvaluator(const Space& space, const BatchRule& rule, BoundsView bounds, Law distance_law,
                        Law rule_law, const Parameters& parameters)
        : rule_(rule),
          bounds_(bounds),
          law_(rule_law),
          gamma_(parameters.gamma),
          values_(space.nodes()),
          pairs_(space.nodes()),
          weights_(Weights::Zero(get_padded_size(space.nodes()))) {
        const Values& costs =
            distance_law == Law::power ? space.pairs().log_relative_lengths : space.pairs().lengths;
        const double min_cost = costs.minCoeff();
        const double max_cost = costs.maxCoeff();
        const auto logarithms = parameters.eta * ((parameters.eta > 0 ? min_cost : max_cost) - costs);
        const double exponent_range =
            std::abs(gamma_) * std::log(max_integer_value) + std::abs(parameters.eta) * (max_cost - min_cost);
        if (rule.has_integer_values && rule_law == Law::power && exponent_range <= max_exponent) {
            distance_terms_ = logarithms.template cast<Weight>();
            distance_terms_ = distance_terms_.exp();
        } else {
            log_distance_terms_ = logarithms;
        }
    }

    /// True if weights come from the table of powers.
    [[nodiscard]] bool uses_table() const { return distance_terms_.size() > 0; }

    /// If `uses_table`: a function (integer value up to max_value, `pair_index`) -> weight.
    auto make_table_lookup(Index max_value) {
        if (max_value >= std::ssize(powers_)) compute_power(static_cast<double>(max_value));
        return [powers = powers_.data(), terms = distance_terms_.data()](Index value, Index pair) {
            return powers[value] * terms[pair];
        };
    }

    /// A pair's weight at its nodes' exact properties, divided by its upper bound.
    double compute_acceptance_probability(const GrowingNetwork& network, BoundsView exact, Index a, Index b) {
        const auto get_value = [&, other = static_cast<GrowingNetwork::Node>(b)](BoundsView bounds) {
            rule_.evaluate(network, bounds, a, {&other, 1}, values_.data(), pairs_.data());
            return values_[0];
        };
        const double value = get_value(exact);
        const double bound = get_value(bounds_);
        return std::exp(
            gamma_ * (law_ == Law::power ? std::log((value + epsilon) / (bound + epsilon)) : value - bound));
    }

    /// True if weights with this total are near underflow or overflow.
    [[nodiscard]] bool needs_new_shift(double total) const {
        return !uses_table() && (total < 1e-15 || total > 1e15);
    }

    /// Makes a pair's weight 0 in all later evaluations.
    void exclude_pair(Index a, Index b) {
        if (uses_table())
            distance_terms_[pair_index(a, b)] = 0;
        else
            log_distance_terms_[pair_index(a, b)] = -std::numeric_limits<double>::infinity();
    }

    /// Calls store(other, `pair_index`, weight) for the pairs of one node with some others.
    template <std::invocable<Index, Index, Weight> Store>
    void evaluate_pairs(const GrowingNetwork& network, Index node, NodeSpan others, Store store) {
        const Index count = std::ssize(others);
        if (!uses_table()) {
            compute_log_weights(network, node, others);
            exponentiate_log_weights(count);
            for (Index i = 0; i < count; ++i) store(others[i], pairs_[i], weights_[i]);
            return;
        }
        rule_.evaluate(network, bounds_, node, others, values_.data(), pairs_.data());
        for (Index i = 0; i < count;) {
            // The inner loop has no calls, so its pointers stay in registers.
            for (const auto table_size = static_cast<double>(powers_.size()); i < count; ++i) {
                const double value = values_[i];
                if (value < 0 || value >= table_size) break;
                store(others[i], pairs_[i], powers_[static_cast<Index>(value)] * distance_terms_[pairs_[i]]);
            }
            if (i == count) return;
            store(others[i], pairs_[i], compute_power(values_[i]) * distance_terms_[pairs_[i]]);
            ++i;
        }
    }

    /// Evaluates every pair, after setting the shift so that the maximum weight is 1.
    ///
    /// @param all_nodes  0, 1, ..., nodes - 1.
    void evaluate_all_pairs(const GrowingNetwork& network, NodeSpan all_nodes,
                            Eigen::ArrayX<Weight>& weights) {
        if (!uses_table()) {
            shift_ = -std::numeric_limits<double>::infinity();
            for (Index row = 1; row < network.nodes(); ++row) {
                compute_log_weights(network, row, all_nodes.first(row));
                const double maximum = values_.head(row).template maxCoeff<Eigen::PropagateNaN>();
                if (std::isnan(maximum) || maximum > shift_) shift_ = maximum;
            }
            check_argument(std::abs(shift_) < 1e15, "parameters",
                           "are too large: log weights must be within 1e15 of 0, got {:g}", shift_);
        }
        for (Index row = 1; row < network.nodes(); ++row)
            evaluate_pairs(network, row, all_nodes.first(row),
                           [&](Index, Index pair, Weight weight) { weights[pair] = weight; });
    }

private:
    using Weights = Eigen::ArrayX<Weight>;
    using Values = Eigen::ArrayX<Wide<Weight>>;

    static constexpr double max_exponent = 85;  // exp(85) and exp(-85) are normal floats.
    static constexpr double max_integer_value = 0x1p32;
    static constexpr double max_table_size = 0x1p16;

    /// A multiple of the SIMD width, so that no exponential is computed by scalar code.
    static Index get_padded_size(Index count) { return 16 * ceil_div(count, 16); }

    static void check_value(double value) {
        check_argument(value >= 0 && std::isfinite(value), "rule",
                       "must return finite, non-negative values, got {:g}", value);
    }

    /// (value + epsilon)^gamma. It also extends the table to this value, up to `max_table_size`.
    Weight compute_power(double value) {
        check_value(value);
        check_argument(value <= max_integer_value, "rule",
                       "must return a double for values above 2^32, got the integer {:g}", value);
        const auto power = [&](double k) { return static_cast<Weight>(std::pow(k + epsilon, gamma_)); };
        while (value < max_table_size && static_cast<double>(powers_.size()) <= value)
            powers_.push_back(power(static_cast<double>(powers_.size())));
        return power(value);
    }

    void compute_log_weights(const GrowingNetwork& network, Index node, NodeSpan others) {
        auto values = values_.head(std::ssize(others));
        rule_.evaluate(network, bounds_, node, others, values.data(), pairs_.data());
        if (!others.empty() && !(values.minCoeff() >= 0 && std::isfinite(values.sum())))
            for (const double value : values) check_value(value);
        if (law_ == Law::power) values = (values + epsilon).log();
        for (Index i = 0; i < values.size(); ++i)
            values[i] = gamma_ * values[i] + log_distance_terms_[pairs_[i]];
    }

    void exponentiate_log_weights(Index count) {
        constexpr auto limit = static_cast<Weight>(max_exponent);
        values_.head(count) = (values_.head(count) - shift_).max(-max_exponent).min(max_exponent);
        weights_.head(count) = values_.head(count).template cast<Weight>();
        auto padded = weights_.head(get_padded_size(count));
        padded = padded.min(limit).exp() * (padded + limit).min(1);  // The second factor is 0 at -limit.
    }

    const BatchRule& rule_;
    BoundsView bounds_;
    Law law_;
    double gamma_;
    Weights distance_terms_;  // By `pair_index`, at most 1. Either this or the next is empty.
    Values log_distance_terms_;
    Values values_;  // This and the next two are buffers for one batch.
    std::vector<std::uint32_t> pairs_;
    Weights weights_;
    std::vector<Weight> powers_;  // Of k = 0, 1, ...
    double shift_ = 0;
};

}  // namespace nonet::generative::detail
