#include <algorithm>
#include <vector>

#include <nonet/labnet/preprocess/select_genes.hpp>

#include "labnet/count_simulation.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("counts are selected by biological variance, and keep the size factors of the whole table") {
    // Genes 0 to 9 vary. The others have only Poisson noise, which is larger on a log scale.
    const RandomStream random(1);
    Dense<double> counts =
        draw_counts({.sample_count = 400, .gene_count = 120, .median_mean = 2, .noise_deviation = 0}, random);
    counts.leftCols(10) = draw_counts(
        {.sample_count = 400, .gene_count = 10, .mean_deviation = 0.5, .noise_deviation = 0.35}, random);
    const auto selection = labnet::select_genes(counts, 10);
    CHECK(selection.columns == std::vector<Index>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    CHECK(selection.expression == counts.leftCols(10));
    CHECK(selection.options.size_factors ==
          labnet::refine_size_factors(counts, labnet::fit_count_model(counts).size_factors));

    const Eigen::SparseMatrix<float, Eigen::RowMajor> sparse = counts.cast<float>().sparseView();
    const Sparse<float> selected = labnet::select_genes(sparse, 10, {.counts = true}).expression;
    CHECK(max_difference(selected, selection.expression) == 0);

    const auto published =
        labnet::select_genes(counts, 10, {.published = labnet::PublishedOptions{}, .counts = true});
    const Dense<double> normalised = labnet::normalise_counts(counts);
    CHECK(published.columns == labnet::most_variable(normalised, 10));
    CHECK(published.expression.col(0) == normalised.col(published.columns[0]));
    CHECK(published.options.counts == false);
}

}  // namespace nonet::test
