// Your own kernels in the fused lasso: which measurements, each taken twice, explain an outcome?
#include <cmath>
#include <cstdio>
#include <exception>
#include <print>
#include <vector>

#include <nonet/core/random.hpp>
#include <nonet/kernel/cka.hpp>
#include <nonet/solver/fused_lasso.hpp>

namespace {

Eigen::MatrixXd gaussian_kernel(const Eigen::VectorXd& x) {
    const Eigen::MatrixXd differences = x.replicate(1, x.size()).rowwise() - x.transpose();
    return (-differences.array().square()).exp();
}

}  // namespace

int main() try {
    // Predictors 0 and 1 measure one quantity, 2 and 3 the next, and so on. The outcome is the square of the
    // first quantity, so it is not correlated with any.
    nonet::RandomStream random;
    const auto draw_noise = [&] {
        Eigen::VectorXd draws(200);
        for (double& draw : draws) draw = random.normal();
        return draws;
    };
    const std::vector<Eigen::VectorXd> quantities = {draw_noise(), draw_noise(), draw_noise()};
    const Eigen::MatrixXd outcome = gaussian_kernel(quantities[0].cwiseAbs2());
    const int p = 6;
    std::vector<Eigen::MatrixXd> kernels(p);
    for (int j = 0; j < p; ++j) kernels[j] = gaussian_kernel(quantities[j / 2] + 0.1 * draw_noise());

    Eigen::MatrixXd gram(p, p);
    Eigen::VectorXd correlations(p);
    std::vector<nonet::Edge<double>> pairs;
    for (int j = 0; j < p; ++j) {
        correlations[j] = nonet::cka(kernels[j], outcome, nonet::Centring::unbiased);
        for (int k = 0; k <= j; ++k) {
            gram(j, k) = gram(k, j) = nonet::cka(kernels[j], kernels[k], nonet::Centring::unbiased);
            if (k < j && gram(j, k) > 0.5) pairs.push_back({j, k});
        }
    }
    const nonet::FusedLasso solver(gram, correlations, pairs);
    const auto fit = solver.solve({.lambda1 = 0.1, .lambda2 = 0.1});
    std::println("coefficients: {::g}", fit.coefficients);

    const auto path = solver.path({{0.1, 2.0}, {0.1, 0.5}, {0.1, 0.1}});
    for (const auto& step : path) std::println("{} groups, gap {:g}", step.group_count, step.gap);

    const std::vector<nonet::Index> expected = {0, 0, -1, -1, -1, -1};
    return fit.converged && fit.groups == expected && path.back().groups == expected ? 0 : 1;
} catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return 1;
}
