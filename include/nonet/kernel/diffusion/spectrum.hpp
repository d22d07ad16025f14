#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <nonet/core/matrix.hpp>
#include <nonet/core/random.hpp>
#include <nonet/kernel/diffusion/null_space.hpp>

namespace nonet::detail {

struct SpectralInterval {
    double lower = 0;
    double upper = 0;
};

/// Eigenvalue `index`, in increasing order, of a symmetric tridiagonal matrix: bisection on the Sturm count
/// in [0, 2]. subdiagonal[k] is entry (k, k - 1), and subdiagonal[0] is 0.
inline double find_tridiagonal_eigenvalue(const std::vector<double>& diagonal,
                                          const std::vector<double>& subdiagonal, Index index) {
    SpectralInterval bracket{0, 2};
    for (int iteration = 0; iteration < 20; ++iteration) {
        const double midpoint = (bracket.lower + bracket.upper) / 2;
        Index negative_count = 0;
        double pivot = 1;
        for (std::size_t k = 0; k < diagonal.size(); ++k) {
            pivot = diagonal[k] - midpoint - subdiagonal[k] * subdiagonal[k] / pivot;
            negative_count += pivot < 0 ? 1 : 0;
        }
        (negative_count > index ? bracket.upper : bracket.lower) = midpoint;
    }
    return (bracket.lower + bracket.upper) / 2;
}

/// An interval around the non-zero eigenvalues of a Laplacian whose largest degree is 1.
///
/// The extreme Ritz values of a Lanczos iteration lie inside the spectrum, so a margin is added. An
/// eigenvalue slightly outside the interval is harmless, since the exponential's series converges there too.
template <Real Scalar>
SpectralInterval estimate_nonzero_spectrum(const Eigen::Map<Dense<Scalar>>& laplacian,
                                           const NullSpace<Scalar>& null_space) {
    constexpr int max_iterations = 16;
    RandomStream random;
    Vector<Scalar> current(laplacian.rows());
    for (Scalar& entry : current) entry = static_cast<Scalar>(random.normal());
    null_space.subtract_projection(current);
    current.normalize();
    Vector<Scalar> next = Vector<Scalar>::Zero(current.size());
    std::vector<double> diagonal;
    std::vector<double> subdiagonal = {0};
    while (std::ssize(diagonal) < max_iterations) {
        next *= static_cast<Scalar>(-subdiagonal.back());
        next.noalias() += laplacian * current;
        const Scalar rayleigh_quotient = next.dot(current);
        next -= rayleigh_quotient * current;
        null_space.subtract_projection(next);
        diagonal.push_back(static_cast<double>(rayleigh_quotient));
        subdiagonal.push_back(static_cast<double>(next.norm()));
        if (subdiagonal.back() < 1e-6) break;
        next.normalize();
        current.swap(next);
    }
    const double lower = find_tridiagonal_eigenvalue(diagonal, subdiagonal, 0);
    const double upper =
        std::max(1.0, find_tridiagonal_eigenvalue(diagonal, subdiagonal, std::ssize(diagonal) - 1));
    const double margin = 0.03 * (upper - lower) + 1e-3;
    return {std::max(0.0, lower - margin), upper + margin};
}

}  // namespace nonet::detail
