// Every step takes any scalar type, matrix storage and range, and reports the progress of the whole job.
#include <cstdint>
#include <deque>
#include <ranges>
#include <string>
#include <vector>

#include <nonet/generative.hpp>

#include "support/test.hpp"

namespace nonet::test::growth_inputs {
namespace {

using namespace generative;

/// Ten subjects on 16 nodes. The coordinates are exact in float.
struct TinyStudy {
    Dense<double> coordinates = hemisphere<float>(16).cast<double>();
    Simulation<double> cohort =
        simulate({.coordinates = coordinates, .groups = {{"a", 5, 1}, {"b", 5, 4}}, .density = 0.4});
    Space space = Space::from_coordinates(coordinates);
    Library library{space, {}, {.density = 0.3, .size = 20}};
    std::vector<UnweightedGraph> graphs = binarise_subjects(cohort.networks, 0.3);
    Dense<double> metrics = phenotype(cohort.networks, {0.3});
    std::vector<Index> groups = number_groups(cohort.groups).indices;
    generative::Options options{.densities = {0.3},
                                .fit_density = 0.3,
                                .library_size = 20,
                                .scoring = {.repeats = 1, .permutations = 39},
                                .map = {2, 2, 1, 1}};
    RankingOptions ranking{.models = {Rule::spatial, Rule::neighbours}, .library_size = 10};
    GroupFitOptions group_fit{.density = 0.3, .candidates = 3, .replicates = 4};
    MapOptions map{.density = 0.3, .grid = {2, 3, 1, 1}};
    CubicOptions cubic{.spreads = {0}, .trials = 2};
};

/// A view that returns a temporary copy of each element.
constexpr auto as_temporaries = std::views::transform([](auto element) { return element; });
/// A view that is neither sized nor iterable when const.
constexpr auto as_filtered = std::views::filter([](const auto&) { return true; });

std::vector<double> flatten_fits(const generative::Result& result) {
    std::vector<double> numbers = result.phenotype.folds;
    for (const Subject& subject : result.subjects)
        numbers.insert(numbers.end(), {subject.eta, subject.gamma, subject.energy});
    return numbers;
}

/// Checks that every step gives the same results for the matrices that convert(matrix) returns.
template <class Convert>
void check_matrix_type(Convert convert) {
    const TinyStudy study;
    const auto networks = study.cohort.networks | std::views::transform([&](const Sparse<double>& network) {
                              return convert(network);
                          });
    const auto binary = binarise(study.cohort.networks[0], {.density = 0.3});

    CHECK_THAT(Space::from_coordinates(convert(study.coordinates)).distance(3, 7),
               WithinRel(study.space.distance(3, 7), 1e-14));
    CHECK(Space::from_distances(convert(Dense<double>{{0, 2}, {2, 0}})).distance(0, 1) == 2);
    CHECK(Model(Rule::matching, {.seed_network = convert(binary)}).options().seed_network.edges() == 36);
    CHECK(simulate({.coordinates = convert(study.coordinates), .groups = {{"a", 1}}}).coordinates ==
          study.coordinates);
    CHECK(subject_energy(convert(binary), study.graphs[0], study.space).value() == 0);
    CHECK(study.library.fit(convert(binary)).energy == study.library.fit(study.graphs[0]).energy);
    CHECK(phenotype(networks, {0.3}) == study.metrics);
    CHECK(rank_rules(networks, study.space, study.ranking)[0].energy ==
          rank_rules(study.cohort.networks, study.space, study.ranking)[0].energy);
    CHECK(flatten_fits(validate(networks, study.cohort.groups, convert(study.coordinates), study.options)) ==
          flatten_fits(validate(study.cohort.networks, study.cohort.groups, study.library, study.options)));

    // These values are exact in float, and have the same order as the metrics.
    const Dense<double> table = study.metrics.cast<float>().cast<double>();
    const Dense<double> covariate = Vector<double>::LinSpaced(10, 0, 9);
    CHECK(group_energy(convert(table), table.bottomRows(5)) == group_energy(table, table.bottomRows(5)));
    CHECK(compare_features(convert(table), convert(table), study.cohort.groups,
                           {study.options.scoring, convert(covariate), convert(table)})
              .genotype.folds ==
          compare_features(table, table, study.cohort.groups, {study.options.scoring, covariate, table})
              .genotype.folds);
    CHECK(cubic_experiment(convert(table), study.groups, study.cubic).monotone ==
          cubic_experiment(table, study.groups, study.cubic).monotone);
    CHECK(max_difference(correlation_network(convert(table)), correlation_network(table)) < 1e-6);
    CHECK(fit_group(convert(study.metrics), study.space, {}, study.group_fit).energies ==
          fit_group(study.metrics, study.space, {}, study.group_fit).energies);
    CHECK(parameter_map(convert(study.metrics), study.groups, study.space, {}, study.map)
              .cells.back()
              .coverage ==
          parameter_map(study.metrics, study.groups, study.space, {}, study.map).cells.back().coverage);
}

}  // namespace

TEST_CASE("the generative steps take row-major matrices of long double") {
    check_matrix_type([](const Dense<double>& matrix) {
        return Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>(
            matrix.cast<long double>());
    });
}

TEST_CASE("the generative steps take sparse row-major matrices of float with 64-bit indices") {
    check_matrix_type([](const Dense<double>& matrix) {
        return Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>(matrix.cast<float>().sparseView());
    });
}

TEST_CASE("the generative steps take blocks of maps") {
    std::deque<Dense<double>> storage;
    check_matrix_type([&](const Dense<double>& matrix) {
        Dense<double>& padded = storage.emplace_back(Dense<double>::Ones(matrix.rows() + 2, matrix.cols()));
        padded.middleRows(1, matrix.rows()) = matrix;
        return Eigen::Map<const Dense<double>>(padded.data(), padded.rows(), padded.cols())
            .middleRows(1, matrix.rows());
    });
}

TEST_CASE("the generative steps take lazy views as lists") {
    const TinyStudy study;
    const auto& networks = study.cohort.networks;
    const auto& labels = study.cohort.groups;
    const auto expected = flatten_fits(validate(networks, labels, study.space, study.options));
    const auto check_view = [&](auto view) {
        CHECK(flatten_fits(validate(networks | view, labels | view, study.space, study.options)) == expected);
        CHECK(flatten_fits(validate(networks | view, labels | view, study.coordinates, study.options)) ==
              expected);
        CHECK(flatten_fits(validate(networks | view, labels | view, study.library, study.options)) ==
              expected);
        CHECK(phenotype(networks | view, study.options.densities | view) == study.metrics);
        CHECK(binarise_subjects(networks | view, 0.3).size() == 10);
        CHECK(fit_subjects(study.graphs | view, study.library)[9].energy ==
              study.library.fit(study.graphs[9]).energy);
        CHECK(rank_rules(study.graphs | view, study.space, study.ranking)[0].energy ==
              rank_rules(study.graphs, study.space, study.ranking)[0].energy);
        CHECK(rank_built_in_rules(networks | view, study.space, study.options).size() == 13);
        CHECK(number_groups(labels | view).indices == study.groups);
        CHECK(feature_names(study.options.densities | view)[1] == "transitivity at 0.3");
        CHECK(compare_features(study.metrics, study.metrics, labels | view, {study.options.scoring})
                  .groups.size() == 2);
        CHECK(
            parameter_map(study.metrics, study.groups | view, study.space, {}, study.map).cells[0].coverage ==
            parameter_map(study.metrics, study.groups, study.space, {}, study.map).cells[0].coverage);
        CHECK(cubic_experiment(study.metrics, study.groups | view, study.cubic).monotone ==
              cubic_experiment(study.metrics, study.groups, study.cubic).monotone);
        const std::vector<std::string> names = {"x", "y"};
        const Dense<double> zeros = Dense<double>::Zero(2, 2);
        CHECK_THROWS_WITH(Space::from_coordinates(zeros, names | view), contains_text("'x' and 'y'"));
        CHECK_THROWS_WITH(Space::from_distances(zeros, names | view), contains_text("'x' and 'y'"));
        CHECK_THROWS_WITH(correlation_network(Dense<double>(Dense<double>::Zero(3, 2)), "s", names | view),
                          contains_text("node 'x'"));
    };
    check_view(as_temporaries);
    check_view(as_filtered);
}

TEST_CASE("the progress of each generative job rises from 0 to 1") {
    TinyStudy study;
    const auto check_job = [](auto options, auto run) {
        check_progress([&](const Execution& execution) {
            options.execution = execution;
            run(options);
        });
    };
    const auto& networks = study.cohort.networks;
    const auto run_validate = [&](const generative::Options& options) {
        validate(networks, study.cohort.groups, study.space, options);
    };
    check_job(study.options, run_validate);
    study.options.map.side = 0;
    check_job(study.options, run_validate);
    study.options.scoring = Scoring::paper();
    check_job(study.options, run_validate);
    check_job(PhenotypeOptions{}, [&](const auto& options) { phenotype(networks, {0.2, 0.3}, options); });
    check_job(FeatureComparisonOptions{{.repeats = 1}}, [&](const auto& options) {
        compare_features(study.metrics, study.metrics, study.cohort.groups, options);
    });
    check_job(study.ranking, [&](const auto& options) { rank_rules(study.graphs, study.space, options); });
    check_job(study.group_fit,
              [&](const auto& options) { fit_group(study.metrics, study.space, {}, options); });
    check_job(study.map, [&](const auto& options) {
        parameter_map(study.metrics, study.groups, study.space, {}, options);
    });
    check_job(MonotonicityOptions{.steps = 3, .replicates = 2},
              [&](const auto& options) { monotonicity(study.space, {}, options); });
}

TEST_CASE("a validation records its names and the options that it used, and errors count from 0") {
    TinyStudy study;
    generative::Options options = study.options;
    options.library_size = 12345;
    options.execution.progress = [](const Progress&) {};
    const auto result = validate(study.cohort.networks, study.cohort.groups, study.library, options);
    CHECK(result.names[0] == "0");
    CHECK(result.options.library_size == 20);
    CHECK_FALSE(result.options.execution.progress);
    double sum = 0;
    for (Index subject = 5; subject < 10; ++subject) sum += result.subjects[subject].eta;
    CHECK(average_fits(result)[1].subject_count == 5);
    CHECK(average_fits(result)[1].parameters.eta == sum / 5);

    study.cohort.networks[2].setZero();
    const Error error = catch_error([&] { phenotype(study.cohort.networks, {0.3}); });
    CHECK(error.argument == "networks[2]");
    CHECK(error.location == "subject 2");
}

}  // namespace nonet::test::growth_inputs
