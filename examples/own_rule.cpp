// A user-defined growth rule and classifier, validated on a simulated cohort.
#include <exception>
#include <print>
#include <span>
#include <vector>

#include <nonet/generative.hpp>

using nonet::Index;
namespace generative = nonet::generative;

// The matching index squared: a pair has a large weight only if most of its neighbours are common.
struct SquaredMatching {
    static constexpr generative::Reach reach = generative::Reach::two_steps;

    double operator()(const generative::GrowingNetwork& network, Index a, Index b) const {
        const auto common = static_cast<double>(network.common_neighbours(a, b));
        if (common == 0) return 0;
        const double matching_index = 2 * common / static_cast<double>(network.degree(a) + network.degree(b));
        return matching_index * matching_index;
    }
};

// Each test subject gets the group of the training subject nearest to it.
std::vector<Index> classify_nearest(const Eigen::MatrixXd& train, std::span<const Index> groups,
                                    const Eigen::MatrixXd& test) {
    std::vector<Index> predicted(test.rows());
    for (Index row = 0; row < test.rows(); ++row) {
        Index nearest = 0;
        (train.rowwise() - test.row(row)).rowwise().squaredNorm().minCoeff(&nearest);
        predicted[row] = groups[nearest];
    }
    return predicted;
}

int main() try {
    const generative::Model model("squared matching", SquaredMatching{});
    const auto cohort = generative::simulate({.coordinates = generative::hemisphere(40),
                                              .groups = {{"near", 10, 4.5}, {"far", 10, 1.5}},
                                              .model = model});

    const auto result = generative::validate(cohort.networks, cohort.groups, cohort.coordinates,
                                             {.model = model,
                                              .densities = {0.15},
                                              .fit_density = 0.15,
                                              .library_size = 500,
                                              .scoring = {.classifier = classify_nearest, .permutations = 39},
                                              .map = {.side = 0}});
    std::println("metrics {:.2f}, parameters {:.2f}: {}", result.phenotype.score, result.genotype.score,
                 generative::name(result.verdict));

    return result.genotype.score > 0.85 && result.verdict != generative::Verdict::no_signal ? 0 : 1;
} catch (const std::exception& error) {
    std::println("{}", error.what());
    return 2;
}
