// What the tests of the readers share.
#pragma once

#include <string>
#include <vector>

#include <zlib.h>

#include <nonet/io/read/networks.hpp>

#include "support/temporary_directory.hpp"
#include "support/test.hpp"

namespace nonet::test {

using Strings = std::vector<std::string>;

/// A file with given contents, for the length of one expression or scope.
struct SampleFile {
    explicit SampleFile(std::string_view bytes, const char* name = "sample.txt")
        : path(directory.write(name, bytes)) {}
    operator const std::filesystem::path&() const { return path; }

    TemporaryDirectory directory;
    std::filesystem::path path;
};

inline std::string gzip_bytes(const std::string& text) {
    const TemporaryDirectory directory;
    gzFile file = gzopen((directory / "x").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return directory.read("x");
}

/// Rows of numbers as text, which makes comparisons short and their failures readable.
inline std::string format_matrix(const Dense<double>& matrix) {
    std::string text;
    for (Index row = 0; row < matrix.rows(); ++row)
        for (Index column = 0; column < matrix.cols(); ++column)
            text += std::format("{}{:g}", column > 0 ? " " : row > 0 ? "; " : "", matrix(row, column));
    return text;
}

inline std::string join_strings(const Strings& pack_words) {
    std::string text;
    for (const std::string& word : pack_words) text += (text.empty() ? "" : "|") + word;
    return text;
}

/// A network as "a|b: 0 1; 1 0", followed by its warnings; or the error message.
inline std::string describe_network(std::string_view text, io::NetworkOptions options = {}) {
    options.storage = io::Storage::dense;
    try {
        const auto network = io::read_network(SampleFile(text), options);
        return join_strings(network.nodes.labels) + ": " + format_matrix(network.dense) +
               join_strings(network.warnings);
    } catch (const Error& error) {
        return error.what();
    }
}

/// A file's text and the expected description of the result or the error.
struct ReaderCase {
    const char* text;
    const char* result;
};

}  // namespace nonet::test
