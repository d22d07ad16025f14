#include <nonet/solver/cross_validate_lasso.hpp>
#include <nonet/solver/lasso.hpp>

#include "harness.hpp"

namespace {

using namespace nonet;

/// The options in the arguments X Y LAMBDAS MIXING.
LassoPathOptions parse_path_options(const bench::Arguments& arguments) {
    const Vector<double> lambdas = bench::load(arguments.at(2));
    return {.fit = {.mixing = std::stod(arguments.at(3))}, .lambdas = {lambdas.begin(), lambdas.end()}};
}

void measure_path(const bench::Arguments& arguments) {
    const Dense<double> x = bench::load(arguments.at(0));
    const Dense<double> y = bench::load(arguments.at(1));
    const LassoPathOptions options = parse_path_options(arguments);
    const auto result = bench::measure([&] { return lasso_path(x, y, options); });
    if (!result.converged) throw Error("lasso_path did not converge");
}

void measure_cross_validation(const bench::Arguments& arguments) {
    const Dense<double> x = bench::load(arguments.at(0));
    const Dense<double> y = bench::load(arguments.at(1));
    const LassoValidationOptions options{.path = parse_path_options(arguments),
                                         .execution = Execution::serial()};
    const auto result = bench::measure([&] { return cross_validate_lasso(x, y, options); });
    if (!result.path.converged) throw Error("cross_validate_lasso did not converge");
}

}  // namespace

int main(int argc, char** argv) {
    return nonet::bench::run(argc, argv, {{"path", measure_path}, {"folds", measure_cross_validation}});
}
