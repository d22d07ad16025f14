#include <ranges>
#include <vector>

#include <nonet/stats/classify/folds.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("stratified folds balance each group and the total") {
    std::vector<Index> groups;
    for (Index sample = 0; sample < 53; ++sample) groups.push_back(sample % 7 == 0 ? 2 : sample % 2);
    RandomStream random;
    const Folds folds = stratified_folds(groups, 5, random);
    Eigen::MatrixXi counts = Eigen::MatrixXi::Zero(3, 5);
    for (Index fold = 0; fold < 5; ++fold) {
        for (const Index sample : folds.test(fold)) ++counts(groups[sample], fold);
        CHECK(folds.train(fold).size() + folds.test(fold).size() == 53);
        for (const Index sample : folds.train(fold)) CHECK(folds.fold_of[sample] != fold);
    }
    CHECK(counts.sum() == 53);
    CHECK((counts.rowwise().maxCoeff() - counts.rowwise().minCoeff()).maxCoeff() == 1);
    CHECK(counts.colwise().sum().maxCoeff() - counts.colwise().sum().minCoeff() == 1);
    CHECK(stratified_folds(groups, 5, random).fold_of != folds.fold_of);
}

TEST_CASE("stratified folds take the groups as a lazy view") {
    const auto make_folds = [](auto&& groups) {
        RandomStream random;
        return stratified_folds(groups, 2, random).fold_of;
    };
    const std::vector<Index> expected = make_folds(std::vector<Index>{0, 1, 2, 0, 1, 2});
    CHECK(make_folds(std::views::iota(0, 6) | std::views::transform([](int i) { return i % 3; })) ==
          expected);
    const std::vector<int> padded{0, 1, -1, 2, 0, 1, 2};
    CHECK(make_folds(padded | std::views::filter([](int group) { return group >= 0; })) == expected);
}

TEST_CASE("plain folds and leave-one-out hold each sample out once") {
    RandomStream random;
    const Folds folds = k_folds(10, 3, random);
    CHECK(folds.test(0).size() == 4);
    CHECK(folds.test(2).size() == 3);
    CHECK(leave_one_out(3).train(1) == std::vector<Index>{0, 2});
    CHECK_THROWS_WITH(k_folds(4, 5, random), contains_text("at most the 4 samples"));
    CHECK_THROWS_AS(leave_one_out(1), Error);
}

}  // namespace nonet::test
