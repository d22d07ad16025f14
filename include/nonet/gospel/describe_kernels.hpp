#pragma once

#include <format>
#include <string>

#include <nonet/gospel/result.hpp>

namespace nonet::gospel {

/// One sentence that gives a result's centring, and the size and the error of its sketch.
template <Real Scalar>
std::string describe_kernels(const Result<Scalar>& result) {
    const Centring centring = result.options.kernels.centring;
    const std::string name = centring == Centring::plain      ? "Plain"
                             : centring == Centring::unbiased ? "Unbiased"
                                                              : "Degree-corrected";
    if (result.sampled_columns >= result.nodes) return name + " centring; exact alignments.";
    return std::format(
        "{} centring; alignments from a sketch of {} columns, with a standard error of at most {:.2g}.", name,
        result.sampled_columns, static_cast<double>(result.sampling_error));
}

}  // namespace nonet::gospel
