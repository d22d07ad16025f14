#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <nonet/core/error.hpp>
#include <nonet/gospel/options.hpp>
#include <nonet/gospel/result.hpp>
#include <nonet/io/results/encode.hpp>
#include <nonet/io/results/json.hpp>

namespace nonet::io {

/// @cond
template <>
struct EnumNames<Route> {
    static constexpr EnumEntry<Route> list[] = {
        {Route::automatic, "automatic"}, {Route::sparse, "sparse"}, {Route::dense, "dense"}};
};
template <>
struct EnumNames<Centring> {
    static constexpr EnumEntry<Centring> list[] = {{Centring::unbiased, "unbiased"},
                                                   {Centring::plain, "plain"},
                                                   {Centring::degree_corrected, "degree_corrected"}};
};
template <>
struct EnumNames<Scaling> {
    static constexpr EnumEntry<Scaling> list[] = {{Scaling::own_degree, "own_degree"},
                                                  {Scaling::shared_degree, "shared_degree"},
                                                  {Scaling::absolute, "absolute"}};
};
template <>
struct EnumNames<gospel::Criterion> {
    static constexpr EnumEntry<gospel::Criterion> list[] = {{gospel::Criterion::ebic, "ebic"},
                                                            {gospel::Criterion::bic, "bic"}};
};
template <>
struct EnumNames<gospel::Search> {
    static constexpr EnumEntry<gospel::Search> list[] = {{gospel::Search::grid, "grid"},
                                                         {gospel::Search::bayesian, "bayesian"}};
};

template <>
struct Fields<gospel::Options> {
    static void visit(auto& options, auto field) {
        field("centring", options.kernels.centring);
        field("scaling", options.kernels.scaling);
        field("scales", options.kernels.scales);
        field("route", options.kernels.route);
        field("columns", options.kernels.columns);
        field("tolerance", options.kernels.tolerance);
        field("criterion", options.criterion);
        field("search", options.search);
        field("fuse", options.fuse);
        field("symmetrisation", options.symmetrisation);
        field("alpha", options.alpha);
        field("evaluations", options.evaluations);
    }
};

// These lists omit the members that are stored as names of networks.
template <Real Scalar>
struct Fields<gospel::Regression<Scalar>> {
    static void visit(auto& regression, auto field) {
        field("r_squared", regression.r_squared);
        field("scale", regression.scale);
        field("criterion", regression.criterion);
        field("lambda1", regression.lambda1);
        field("lambda2", regression.lambda2);
        field("tau", regression.tau);
        field("converged", regression.converged);
    }
};
template <Real Scalar>
struct Fields<gospel::Result<Scalar>> {
    static void visit(auto& result, auto field) {
        field("nodes", result.nodes);
        field("networks", result.names);
        field("sampled_columns", result.sampled_columns);
        field("sampling_error", result.sampling_error);
        field("alignment_scale", result.alignment_scale);
        field("alignments", result.alignments);
    }
};
/// @endcond

namespace detail {

template <Real Scalar>
Json encode_regression(const gospel::Regression<Scalar>& regression, const std::vector<std::string>& names) {
    Json json = {{"response", names[regression.response]}};
    json.update(encode(regression));
    for (const char* key : {"coefficients", "errors", "groups"}) json[key] = Json::object();
    for (const auto& [predictor, value, error, group] : regression.coefficients) {
        json["coefficients"][names[predictor]] = encode(value);
        json["errors"][names[predictor]] = encode(error);
        json["groups"][names[predictor]] = group;
    }
    return json;
}

template <Real Scalar>
gospel::Regression<Scalar> decode_regression(const Json& json, const NameIndex& indices) {
    auto regression = decode<gospel::Regression<Scalar>>(json);
    regression.response = indices[decode<std::string>(json, "response")];
    const auto values = decode<Json>(json, "coefficients");
    const auto errors = decode<Json>(json, "errors");
    const auto groups = decode<Json>(json, "groups");
    for (const auto& [name, value] : values.items())
        regression.coefficients.push_back({indices[name], decode<Scalar>(value), decode<Scalar>(errors, name),
                                           decode<Index>(groups, name)});
    return regression;
}

}  // namespace detail

/// A network of networks as it is stored, with the given options. Networks appear by name.
template <Real Scalar>
Json to_json(const gospel::Result<Scalar>& result, const gospel::Options& options) {
    const std::vector<std::string>& names = result.names;
    Json body = encode(result);
    body["edges"] = Json::array();
    for (const auto& [source, target, weight] : result.edges)
        body["edges"].push_back(detail::make_record(
            {{"source", names[source]}, {"target", names[target]}, {"weight", encode(weight)}}));
    body["regressions"] = Json::array();
    for (const gospel::Regression<Scalar>& regression : result.regressions)
        body["regressions"].push_back(detail::encode_regression(regression, names));
    body["communities"] = Json::object();
    for (std::size_t network = 0; network < result.communities.size(); ++network)
        body["communities"][names[network]] = result.communities[network];
    body["left_out"] = Json::array();
    for (const Index network : result.left_out) body["left_out"].push_back(names[network]);
    for (std::size_t network = 0; network < result.feature_r_squared.size(); ++network)
        body["feature_r_squared"][names[network]] = result.feature_r_squared[network];

    Json stored_options = encode(options);
    stored_options["precision"] = nonet::detail::precision_name<Scalar>;
    return make_envelope("gospel", std::move(stored_options), options.seed, std::move(body), result.warnings);
}

/// The same with the result's own options.
template <Real Scalar>
Json to_json(const gospel::Result<Scalar>& result) {
    return to_json(result, result.options);
}

/// The inverse of `to_json`.
/// @throws Error  If the JSON is not a GOSPEL result.
template <Real Scalar = double>
gospel::Result<Scalar> gospel_from_json(const Json& json) {
    check_envelope(json, "gospel");
    auto result = decode<gospel::Result<Scalar>>(json);
    const NameIndex indices(result.names);
    const Index network_count = std::ssize(result.names);
    if (result.alignments.rows() != network_count || result.alignments.cols() != network_count)
        nonet::detail::throw_error("alignments", "must be {0} x {0}, got {1} x {2}", network_count,
                                   result.alignments.rows(), result.alignments.cols());

    for (const Json& edge : decode<std::vector<Json>>(json, "edges"))
        result.edges.push_back({indices[decode<std::string>(edge, "source")],
                                indices[decode<std::string>(edge, "target")],
                                decode<Scalar>(edge, "weight")});
    for (const Json& regression : decode<std::vector<Json>>(json, "regressions"))
        result.regressions.push_back(detail::decode_regression<Scalar>(regression, indices));
    const auto communities = decode<Json>(json, "communities");
    for (const std::string& name : result.names)
        result.communities.push_back(decode<Index>(communities, name));
    for (const std::string& name : decode<std::vector<std::string>>(json, "left_out"))
        result.left_out.push_back(indices[name]);
    if (json.contains("feature_r_squared"))
        for (const std::string& name : result.names)
            result.feature_r_squared.push_back(decode<double>(get_member(json, "feature_r_squared"), name));
    decode_if_present(json, "warnings", result.warnings);
    decode_if_present(json, "options", result.options);
    // Results that name no centring predate the degree correction.
    if (!json.contains("options") || !get_member(json, "options").contains("centring"))
        result.options.kernels.centring = Centring::unbiased;
    decode_if_present(json, "seed", result.options.seed);
    result.options.names = result.names;
    return result;
}

}  // namespace nonet::io
