#include <string>
#include <vector>

#include <nonet/graph/compare/references.hpp>

#include "support/test.hpp"

namespace nonet::test {

TEST_CASE("An ontology links the terms within three steps") {
    // The root 0 has children 1 and 2; 1 has 3 and 4; 2 has 5; and 6 is isolated.
    const Sparse<double> ontology = adjacency_matrix<double>(7, {{1, 0}, {2, 0}, {3, 1}, {4, 1}, {5, 2}});
    CHECK(max_difference(ontology_reference(ontology, {3, 4, 5, 2, 6}),
                         adjacency_matrix<double>(5, {{0, 1}, {0, 3}, {1, 3}, {2, 3}})) == 0);
    CHECK(ontology_reference(ontology, {3, 5}, 4).nonZeros() == 2);
    CHECK(max_difference(ontology_reference(ontology, {3, 1, 3, 4}, 1),
                         adjacency_matrix<double>(4, {{0, 1}, {0, 2}, {1, 2}, {1, 3}})) == 0);
    CHECK_THROWS_WITH(ontology_reference(ontology, {7}), contains_text("terms must be in [0, 7), got 7"));
}

TEST_CASE("Positions link the pairs below a percentile of their distances") {
    // The distances are 1, 2, 3, 4, 6 and 7: the 35th percentile is 2.75, and the 40th exactly 3.
    const Eigen::MatrixXd positions{{0, 5}, {1, 5}, {3, 5}, {7, 5}};
    CHECK(max_difference(position_reference(positions), adjacency_matrix<double>(4, {{0, 1}, {1, 2}})) == 0);
    CHECK(position_reference(positions, 40).nonZeros() == 4);
    CHECK(position_reference(positions, 41).nonZeros() == 6);
    CHECK(position_reference(Eigen::MatrixXd{{0, 0}}).nonZeros() == 0);
    CHECK_THROWS_WITH(position_reference(positions, 101), contains_text("percentile"));
}

TEST_CASE("Link consistency gives Table 4 of the GOSPEL paper") {
    // The reference lists the regions in reverse, and the found network has one region more.
    const auto compare_networks = [](Index regions, Index both, Index only_found, Index only_reference) {
        std::vector<std::string> names;
        std::vector<Edge<double>> found = {{0, regions}};
        std::vector<Edge<double>> reference_edges;
        for (Index j = 0, pair = 0; j < regions; ++j) {
            names.push_back(std::to_string(j));
            for (Index i = 0; i < j; ++i, ++pair) {
                if (pair < only_found + both) found.push_back({i, j, -0.5});
                if (pair >= only_found && pair < only_found + both + only_reference)
                    reference_edges.push_back({regions - 1 - i, regions - 1 - j});
            }
        }
        const std::vector<std::string> reversed(names.rbegin(), names.rend());
        names.emplace_back("unshared");
        return link_consistency(adjacency_matrix(regions + 1, found), names,
                                adjacency_matrix(regions, reference_edges).toDense(), reversed);
    };
    const LinkConsistency ontology = compare_networks(17, 6, 20, 12);
    CHECK(ontology.names.size() == 17);
    CHECK(ontology.counts == Confusion{6, 20, 12, 98});
    CHECK_THAT(ontology.counts.consistency(), WithinAbs(0.765, 5e-4));
    CHECK_THAT(ontology.counts.mcc(), WithinAbs(0.1412, 5e-5));
    const LinkConsistency positions = compare_networks(14, 7, 10, 21);
    CHECK(positions.counts == Confusion{7, 10, 21, 53});
    CHECK_THAT(positions.counts.consistency(), WithinAbs(0.659, 5e-4));
    CHECK_THROWS_WITH(compare_networks(1, 0, 0, 0), contains_text("shares 1"));
}

}  // namespace nonet::test
