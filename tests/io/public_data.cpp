// Public data, read as it was downloaded.
#include <nonet/io/read/attributes.hpp>
#include <nonet/io/read/coordinates.hpp>
#include <nonet/io/read/expression.hpp>
#include <nonet/io/read/known_edges.hpp>
#include <nonet/io/read/subjects.hpp>

#include "io/reading.hpp"

namespace nonet::test {

TEST_CASE("the brain tissues read as nine networks on 2,716 genes") {
    const auto directory = find_public_data("brain_tissues");
    if (!directory) return;
    const auto networks = io::read_networks({*directory});
    CHECK(networks.sparse.size() == 9);
    CHECK(networks.nodes.size() == 2716);
    CHECK(networks.warnings.empty());
}

TEST_CASE("the Aarhus multiplex reads with its layers' names") {
    const auto directory = find_public_data("aarhus");
    if (!directory) return;
    const auto networks = io::read_networks({*directory / "multiplex.edges"},
                                            {.multiplex = true, .layers = *directory / "layers.txt"});
    CHECK(networks.names == Strings{"lunch", "facebook", "coauthor", "leisure", "work"});
    CHECK(networks.nodes.size() == 61);
    CHECK(networks.sparse.at(0).nonZeros() == 2 * 193);
}

TEST_CASE("a GEO data set reads with its symbols and probes") {
    const auto file = find_public_data("geo/GDS507.soft.gz");
    if (!file) return;
    const auto table = io::read_expression(*file);
    CHECK(table.samples.size() == 17);
    CHECK(table.genes.size() == 22645);
    CHECK(table.genes.at(1) == "CAPNS1 (200001_at)");
    CHECK(table.values(2, 1) == 10283.5);
}

TEST_CASE("the E. coli table reads with its regulators and known edges") {
    const auto directory = find_public_data("ecoli");
    if (!directory) return;
    const auto table = io::read_expression(*directory / "expression.csv.gz", {.genes_in = io::GenesIn::rows});
    CHECK(table.genes.size() == 1081);
    CHECK(table.samples.at(1) == "WT_2_2");
    CHECK(table.values(1, 0) == 8.6695);
    CHECK(io::read_list(*directory / "regulators.txt", table.genes).indices.size() == 159);
    CHECK(io::read_known_edges(*directory / "gold.tsv", table.genes).edges.size() == 2066);
}

TEST_CASE("the ageing study's subjects read with their coordinates") {
    const auto directory = find_public_data("aging");
    if (!directory) return;
    const io::Subjects subjects = io::read_subjects(*directory / "subjects.tsv");
    const auto networks = io::read_networks(subjects.files);
    CHECK(networks.dense.size() == 72);
    CHECK(std::count(subjects.groups.begin(), subjects.groups.end(), 0) == 36);
    const auto positions = io::read_coordinates(*directory / "coordinates.tsv", networks.nodes);
    CHECK(format_matrix(positions.values.topRows(1)) + join_strings(positions.warnings) == "-24 -53 -9");
}

TEST_CASE("the yeast network reads with its layout and terms") {
    const auto directory = find_public_data("yeast");
    if (!directory) return;
    const auto network = io::read_network(*directory / "edges.tsv");
    CHECK(io::read_coordinates(*directory / "coordinates.tsv", network.nodes).values.rows() == 3971);
    const io::Attributes terms = io::read_attributes(*directory / "go_terms.tsv", network.nodes.labels);
    CHECK(terms.names.at(0) == "DNA repair");
    CHECK((terms.values.col(0).array() == 1).count() == 240);
    CHECK(terms.values.col(0).array().isNaN().count() == 182);
}

}  // namespace nonet::test
