#include <ranges>

#include <nonet/io/read/attributes.hpp>
#include <nonet/io/read/cohort.hpp>
#include <nonet/io/read/coordinates.hpp>
#include <nonet/io/read/known_edges.hpp>
#include <nonet/io/read/subjects.hpp>

#include "io/reading.hpp"

namespace nonet::test {

TEST_CASE("a list is found among the labels") {
    const Strings labels{"A", "B (1_at)", "B (2_at)", "7", "C"};
    const auto select_labels = [&](const char* text) { return io::read_list(SampleFile(text), labels); };
    for (const char* text : {"7\nB\nB\n", "Gene\nB\n7.0\n", "B, 7", "2_at\n1_at\n7\n",
                             "score,gene\n0.5,B\n1,7\n", "\"\",\"x\"\n\"1\",\"7\"\n\"2\",\"B\"\n"}) {
        INFO(text);
        CHECK(select_labels(text).indices == std::vector<Index>{1, 2, 3});
    }
    CHECK(select_labels("gene\nA\n").warnings.empty());
    CHECK_THAT(join_strings(select_labels("A\nZ\n").warnings),
               contains_text("1 of its 2 IDs are not in the data (\"Z\")"));
    CHECK_THROWS_WITH(select_labels("7157\n472\n"),
                      contains_text("none of its 2 IDs (\"7157\", \"472\") is in the data (\"A\", "));
}

TEST_CASE("labels may be a lazy view") {
    const Strings names{"a", "", "b"};
    auto filtered = names | std::views::filter([](const std::string& name) { return !name.empty(); });
    const auto check_labels = [](auto labels) {
        CHECK(io::read_list(SampleFile("b\n"), labels).indices == std::vector<Index>{1});
        CHECK(format_matrix(io::read_attributes(SampleFile("b\n"), labels).values) == "0; 1");
        CHECK(io::read_known_edges(SampleFile("b a\n"), labels).edges ==
              std::vector<Edge<double>>{{1, 0, 1}});
        CHECK(format_matrix(io::read_covariates(SampleFile("id,age\nb,2\na,1\n"), labels, 2).values) ==
              "1; 2");
        const io::Table table{"table", {"b", "a"}, {{"2"}, {"1"}}, {{2}, {1}}, {2}};
        CHECK(format_matrix(io::select_covariates(table, labels).values) == "1 2");
    };
    check_labels(filtered);
    check_labels(filtered | std::views::transform([](const std::string& name) { return name; }));
}

TEST_CASE("known edges are directed, and 0 is no edge") {
    const Strings genes{"gene1", "gene2", "C"};
    const auto load_edges = [&](const char* text) { return io::read_known_edges(SampleFile(text), genes); };
    for (const char* text :
         {"C gene1\ngene1 gene2\nC C\n", "gene1 gene2\nC gene1\n", "#target,TF\ngene1,C\ngene2,gene1\n",
          "target,TF\ngene1,C\ngene2,gene1\nZ,C\n", "gene1 gene2 1\ngene2 gene1 0\nC gene1 1\nC gene1 1\n"}) {
        INFO(text);
        CHECK(load_edges(text).edges == std::vector<Edge<double>>{{0, 1, 1}, {2, 0, 1}});
    }
    CHECK_THROWS_WITH(load_edges("C gene1 1\nC gene2 0.5\n"),
                      contains_text("line 2: \"0.5\" is neither 1 nor 0"));
    CHECK_THROWS_WITH(load_edges("C gene1 yes\nC gene2 1\n"), contains_text("line 1:"));
    CHECK(catch_error([&] { load_edges("layer,from,to,weight\n1,C,gene1,1\n"); }).argument.empty());
    CHECK_THROWS_WITH(load_edges("X Y\n"), contains_text("none of its 2 IDs"));
}

TEST_CASE("attributes are a list, a table or terms") {
    const auto describe_attributes = [](const char* text) {
        const io::Attributes read = io::read_attributes(SampleFile(text, "risk.txt"), {"a", "b", "c"});
        return join_strings(read.names) + ": " + format_matrix(read.values);
    };
    const ReaderCase cases[] = {
        {"c\na\n", "risk: 1; 0; 1"},
        {"c 0.5\na 2\n", "risk: 2; nan; 0.5"},
        {"node\tDNA repair\tlevel\nb\tNA\t2\na\t1\t0.5\n", "DNA repair|level: 1 0.5; nan 2; nan nan"},
        {"flag,name\nTRUE,a\nno,c\nNA,b\n", "flag: 1; nan; 0"},
        {"a\tsleep\na\trepair\nc\trepair\n", "repair|sleep: 1 1; 0 0; 1 0"},
    };
    for (const auto& [text, result] : cases) CHECK(describe_attributes(text) == result);
    CHECK_THAT(join_strings(io::read_attributes(SampleFile("node,region,x\na,left,1\n"), {"a"}).warnings),
               contains_text("column 2 (\"region\") is taken as labels"));
    CHECK_THROWS_WITH(describe_attributes("node,x,y\na,1,1\nb,0,1\nc,some,1\n"),
                      contains_text("line 4, column 2: \"some\""));
    CHECK_THROWS_WITH(describe_attributes("a,1\na,0\n"), contains_text("line 2: this node was given before"));
}

TEST_CASE("covariates are matched to samples, with categories as indicators") {
    const auto describe_covariates = [](const char* text, const Strings& samples) {
        const io::Covariates read = io::read_covariates(SampleFile(text), samples, 3);
        return join_strings(read.names) + ": " + format_matrix(read.values);
    };
    const Strings samples{"s", "t", "u"};
    CHECK(describe_covariates("age,id,Batch,sex\n30,u,2,m\n9,v,3,x\n10,s,1,f\n20.5,t,2,f\n", samples) ==
          "age|Batch=2|sex=m: 10 0 0; 20.5 1 0; 30 1 1");
    CHECK(describe_covariates("age\nu 3\ns 1\nt 2\n", samples) == "column 2: 1; 2; 3");
    CHECK(describe_covariates("sample,age\nx,1\ny,2\nz,3\n", {}) == "age: 1; 2; 3");
    CHECK(describe_covariates("site\nb\na\nb\n", samples) == "site=b: 1; 0; 1");
    const ReaderCase cases[] = {
        {"id,age\ns,1\nt,2\n", "no row for the sample \"u\""},
        {"id,age\nx,1\ny,2\nz,3\n", "none of its samples (\"x\""},
        {"age\n1\n2\n", "2 rows below its header, but there are 3 samples"},
        {"id,age\ns,1\nt,NA\nu,3\n", "line 3, column 2: \"NA\" under \"age\" is missing"},
        {"id,age\ns,1\nt,old\nu,3\n", "line 3, column 2: \"old\" under \"age\" is not a number"},
        {"id,note\ns,a\nt,b\nu,c\n", "a different value in each row"},
    };
    for (const auto& [text, result] : cases)
        CHECK_THROWS_WITH(describe_covariates(text, samples), contains_text(result));
}

TEST_CASE("subjects' files are relative to their table") {
    const TemporaryDirectory directory;
    for (const char* name : {"study/a.npy", "study/in/b.npy"}) directory.write(name, "");
    const auto subjects = [&](const char* text) {
        return io::read_subjects(directory.write("study/table.csv", text));
    };
    const io::Subjects read = subjects("Our study\nAge;Group;File\n20,5;young;a.npy\n70;old;in\\b.npy\n");
    CHECK(read.files.at(1) == directory / "study/in/b.npy");
    CHECK(read.names == Strings{"a", "b"});
    CHECK(read.group_names == Strings{"old", "young"});
    CHECK(read.groups == std::vector<Index>{1, 0});
    CHECK(format_matrix(io::select_covariates(read.table, {"age"}).values) == "20.5; 70");
    CHECK_THROWS_WITH(io::select_covariates(read.table, {"motion"}), contains_text("no column \"motion\""));
    const ReaderCase cases[] = {
        {"file,age\na.npy,1\n", "line 1: the header must have the columns file and group"},
        {"file,group\na.npy,x\nc.npy,x\n", "line 3: there is no file"},
        {"file,group\na.npy,x\n./a.npy,y\n", "listed twice"},
        {"file,group\na.npy,NA\n", "has no group"},
        {"file,group\na.npy,old\nin/b.npy,Old\n", "line 3: \"Old\" looks like an earlier group"},
    };
    for (const auto& [text, result] : cases) CHECK_THROWS_WITH(subjects(text), contains_text(result));
}

TEST_CASE("coordinates follow the nodes by label, or else by row") {
    const auto describe_positions = [](const char* text, const io::Nodes& nodes) {
        return format_matrix(io::read_coordinates(SampleFile(text), nodes).values);
    };
    const io::Nodes named{{"a", "b"}};
    for (const char* text :
         {"b 3 4\nz 0 0\na 1 2\n", "y,size,X,node,lobe\n4,9,3,b,left\n2,9,1,a,left\n", "x y\nb 3 4\na 1 2\n"})
        CHECK(describe_positions(text, named) == "1 2; 3 4");
    CHECK(describe_positions("b 3 4\na 1 2\n", {{"1", "2"}, false, {0, 1}}) == "3 4; 1 2");
    CHECK(describe_positions("3 4\n1 2\n", {{"a", "b"}, true, {1, 0}}) == "1 2; 3 4");
    CHECK(describe_positions("x,y\n1,2\n3,4\n5,6\n", {{"0", "2"}}) == "1 2; 5 6");
    CHECK(describe_positions("1,2\n3,4\n5,6\n", {{"2", "3"}}) == "3 4; 5 6");
    CHECK(describe_positions("20 1 2 3\n10 4 5 6\n", {{"10", "20"}}) == "4 5 6; 1 2 3");
    CHECK(describe_positions("b 3 4\na 1 2\n", {{"1", "2"}}) == "3 4; 1 2");
    CHECK(io::read_coordinates(SampleFile("b 3 4\na 1 2\n")).row_names == Strings{"b", "a"});
    const ReaderCase cases[] = {
        {"1 2\n3 4\n", "has no column of labels"},
        {"a 1 2\nc 3 4\n", "no row for 1 of the 2 nodes (\"b\")"},
        {"a 1 2\nb 3 4\na 5 6\n", "more than one row for \"a\""},
        {"a 1 2\nb 3 NA\n", "line 2, column 3: the value is missing"},
        {"a 1\nb 3\n", "expected two or three columns"},
    };
    for (const auto& [text, result] : cases)
        CHECK_THROWS_WITH(describe_positions(text, named), contains_text(result));
    CHECK_THROWS_WITH(describe_positions("1 2\n", {{"1", "2"}, false, {0, 1}}),
                      contains_text("has 1 row, but there are 2 nodes"));

    CHECK(
        format_matrix(io::read_distances(SampleFile(",b,c,a\nc,3,0,2\nb,0,3,1\na,1,2,0\n"), named).values) ==
        "0 1; 1 0");
    CHECK_THROWS_WITH(io::read_distances(SampleFile("0 1\n"), named),
                      contains_text("must be a square matrix"));
}

TEST_CASE("labels that number the rows are followed, and others are reported") {
    const io::Nodes unlabelled{{"1", "2", "3"}, false, {0, 1, 2}};
    for (const char* text : {"node,x,y\n3,5,6\n1,1,2\n2,3,4\n", "parcel,x,y\n2,5,6\n0,1,2\n1,3,4\n"}) {
        const auto read = io::read_coordinates(SampleFile(text), unlabelled);
        CHECK(format_matrix(read.values) + join_strings(read.warnings) == "1 2; 3 4; 5 6");
    }
    CHECK_THAT(join_strings(
                   io::read_coordinates(SampleFile("node,x,y\n9,5,6\n1,1,2\n2,3,4\n"), unlabelled).warnings),
               contains_text("matched by their order"));
    for (const char* text :
         {"region,x,y\nV1,1,2\nM1,3,4\nA1,5,6\n", "label,x,y\n2001,1,2\n2002,3,4\n2101,5,6\n"}) {
        const auto read = io::read_coordinates(SampleFile(text), unlabelled);
        CHECK(format_matrix(read.values) + join_strings(read.warnings) == "1 2; 3 4; 5 6");
    }
    CHECK(format_matrix(
              io::read_distances(SampleFile(",3,1,2\n3,0,2,3\n1,2,0,1\n2,3,1,0\n"), unlabelled).values) ==
          "0 1 2; 1 0 3; 2 3 0");
    CHECK(format_matrix(io::read_covariates(SampleFile("sample,age\n3,30\n1,10\n2,20\n"), {}, 3).values) ==
          "10; 20; 30");
    CHECK_THAT(join_strings(io::read_covariates(SampleFile("sample,age\nS2,30\nS1,10\n"), {}, 2).warnings),
               contains_text("matched by their order"));
}

TEST_CASE("positions may have pandas' header, and distances one triangle") {
    const io::Nodes two{{"1", "2"}, false, {0, 1}};
    CHECK(format_matrix(io::read_coordinates(SampleFile("0,1,2\n.5,1.5,2.5\n4,5,6\n")).values) ==
          "0.5 1.5 2.5; 4 5 6");
    CHECK(format_matrix(io::read_coordinates(SampleFile("0,1,2\n7,8,9\n4,5,6\n"), two).values) ==
          "7 8 9; 4 5 6");
    CHECK(format_matrix(io::read_coordinates(SampleFile("0,1,2\n7,8,9\n"), two).values) == "0 1 2; 7 8 9");
    for (const char* text : {"0 1 2\n0 0 3\n0 0 0\n", ",a,b,c\na,,,\nb,1,,\nc,2,3,\n"})
        CHECK(
            format_matrix(io::read_distances(SampleFile(text), {{"1", "2", "3"}, false, {0, 1, 2}}).values) ==
            "0 1 2; 1 0 3; 2 3 0");
}

TEST_CASE("a cohort names its subjects apart, and the file that is not one network") {
    const TemporaryDirectory directory;
    for (const char* name : {"in/s1/fc.txt", "in/s2/fc.txt", "in/s3/other.txt"})
        directory.write(name, "0 .5\n.5 0\n");
    const io::CohortFiles files{.coordinates = directory.write("xy.txt", "1 2\n3 4\n")};
    const auto load_cohort = [&](const std::string& last) {
        return io::read_cohort(directory.write("table.csv", "file,group\nin/s1/fc.txt,a\nin/s2/fc.txt,a\n" +
                                                                last + ",b\n"),
                               files)
            .networks;
    };
    const auto networks = load_cohort("in/s3/other.txt");
    CHECK(networks.names == Strings{"s1/fc", "s2/fc", "other"});
    CHECK(networks.warnings.empty());
    CHECK(io::list_cohort_files(directory / "table.csv", files) ==
          std::vector{directory / "table.csv", directory / "in/s1/fc.txt", directory / "in/s2/fc.txt",
                      directory / "in/s3/other.txt", files.coordinates});
    CHECK(catch_error([&] { io::read_cohort(directory / "table.csv", {}); }).argument == "files.coordinates");
    directory.write("signals.txt", ".5 .5\n.5 .5\n.5 .5\n");
    const Error error = catch_error([&] { load_cohort("signals.txt"); });
    CHECK_THAT(error.location, contains_text("signals.txt"));
    CHECK(error.argument == "files.time_series");
    const std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 2, 2), }\n";
    directory.write("stack.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                                     header + std::string(12, '\1'));
    CHECK_THROWS_WITH(load_cohort("stack.npy"), contains_text("stack.npy: holds more than one network"));
}

}  // namespace nonet::test
