// The fused lasso; see solver.py.
#include <cmath>
#include <string>
#include <vector>

#include <nonet/solver/fused_lasso.hpp>

#include "bench/harness.hpp"

namespace {

using namespace nonet;

/// GRAM CORRELATIONS PAIRS LAMBDA1 LAMBDA2: one cold solve, with its checks and set-up.
void measure_cold_solve(const bench::Arguments& arguments) {
    const Eigen::MatrixXd xx = bench::load(arguments.at(0));
    const Eigen::MatrixXd xy = bench::load(arguments.at(1));
    const Eigen::MatrixXd rows = bench::load(arguments.at(2));
    std::vector<Edge<double>> pairs;
    for (const auto& row : rows.rowwise())
        pairs.push_back({static_cast<Index>(row[0]), static_cast<Index>(row[1]), row[2]});
    const FusedLassoOptions options{std::stod(arguments.at(3)), std::stod(arguments.at(4))};
    const auto result = bench::measure([&] { return FusedLasso(xx, xy, pairs).solve(options); });
    if (!result.converged) throw Error("the fused lasso did not converge");
    bench::report("objective", result.objective);
    bench::report("groups", static_cast<double>(result.group_count));
    bench::report("iterations", static_cast<double>(result.iterations));
}

/// GRAM CORRELATIONS: the 36 warm solves that GOSPEL makes for one response at one scale.
void measure_warm_paths(const bench::Arguments& arguments) {
    const Eigen::MatrixXd xx = bench::load(arguments.at(0));
    const Eigen::MatrixXd xy = bench::load(arguments.at(1));
    const double max_lambda = 2 * xy.cwiseAbs().maxCoeff();
    const Index iterations = bench::measure([&] {
        Index total = 0;
        for (const double threshold : {0.5, 0.999}) {
            std::vector<Edge<double>> pairs;
            for (Index j = 0; j < xx.cols(); ++j)
                for (Index k = j + 1; k < xx.cols(); ++k)
                    if (std::abs(xx(k, j)) >= threshold) pairs.push_back({j, k, 2});
            const FusedLasso solver(xx, xy, pairs);
            for (const double fusion : {0.001, 0.1}) {
                std::vector<FusedLassoOptions> steps;
                for (int k = 1; k <= 9; ++k)
                    steps.push_back({fusion * max_lambda, max_lambda * std::pow(10, -k / 3.0)});
                for (const auto& result : solver.path(steps)) {
                    if (!result.converged) throw Error("the fused lasso did not converge");
                    total += result.iterations;
                }
            }
        }
        return total;
    });
    bench::report("iterations", static_cast<double>(iterations));
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, {{"cold", measure_cold_solve}, {"paths", measure_warm_paths}});
}
