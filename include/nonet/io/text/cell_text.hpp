// Classifying, parsing and quoting the text of one cell.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/format_message.hpp>
#include <nonet/core/index.hpp>
#include <nonet/core/precompiled.hpp>

namespace nonet::io::detail {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

inline bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

inline std::string_view trim_blanks(std::string_view text) {
    while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
    while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
    return text;
}

inline std::string to_lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

/// True if `word` is in a list such as "|red|green|".
inline bool is_listed(std::string_view word, std::string_view list) {
    if (word.empty() || word.contains('|')) return false;
    for (std::size_t offset = list.find(word); offset != list.npos; offset = list.find(word, offset + 1))
        if (list[offset - 1] == '|' && list[offset + word.size()] == '|') return true;
    return false;
}

/// `is_listed`, ignoring letter case, spaces, underscores, dots and hyphens.
inline bool matches_column_name(std::string_view column_name, std::string_view list) {
    std::string word = to_lower_case(column_name);
    std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '.' || c == '-'; });
    return is_listed(word, list);
}

/// The index of the first column name that matches the list, or -1.
NONET_LAZY Index find_column(std::span<const std::string> column_names, std::string_view list) {
    for (Index column = 0; column < std::ssize(column_names); ++column)
        if (matches_column_name(column_names[column], list)) return column;
    return -1;
}

inline bool is_missing(std::string_view cell) {
    if (cell.size() < 2 || cell.size() > 4) return cell.empty();
    return is_listed(to_lower_case(cell), "|na|n/a|nan|null|#n/a|<na>|");
}

/// The fast path of `parse_number`: fails on a plus sign, overflow and underflow.
inline bool parse_plain_number(std::string_view cell, double& value) {
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    return error == std::errc() && end == cell.data() + cell.size();
}

/// Parses an entire cell as a number with a decimal point. Underflow gives 0 and overflow infinity.
inline std::optional<double> parse_number(std::string_view cell) {
    if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (end != cell.data() + cell.size() || error == std::errc::invalid_argument) return std::nullopt;
    if (error == std::errc()) return value;
    const bool underflow = to_lower_case(cell).contains("e-");
    return (underflow ? 0 : std::numeric_limits<double>::infinity()) * (cell.starts_with('-') ? -1 : 1);
}

/// Parses an entire cell as a number with a decimal comma.
inline std::optional<double> parse_comma_number(std::string_view cell) {
    if (cell.contains('.')) return std::nullopt;
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    return parse_number(text);
}

/// True if a cell is neither a number, with either decimal mark, nor a missing value.
inline bool is_text(std::string_view cell) {
    return !parse_number(cell) && !is_missing(cell) && !parse_comma_number(cell);
}

/// 1 for true and 0 for false, in any letter case.
inline std::optional<double> parse_boolean(std::string_view cell) {
    const std::string word = to_lower_case(cell);
    if (word != "true" && word != "false") return std::nullopt;
    return word == "true" ? 1 : 0;
}

inline bool is_integer(double value) {
    return std::abs(value) < 0x1p53 && value == std::floor(value);
}

/// Text from a file, quoted and truncated to 60 bytes for a message.
inline std::string quote_text(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
    return '"' + std::string(text.substr(0, length)) + (length < text.size() ? "...\"" : "\"");
}

/// The first four names, quoted for a message.
NONET_LAZY std::string format_examples(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names.first(std::min<std::size_t>(names.size(), 4)))
        text += (text.empty() ? "" : ", ") + quote_text(name);
    return names.size() > 4 ? text + ", ..." : text;
}

/// The prefix followed by 1, 2, ..., count.
NONET_LAZY std::vector<std::string> make_numbered_names(const std::string& prefix, Index count) {
    std::vector<std::string> names;
    names.reserve(count);
    for (Index number = 1; number <= count; ++number) names.push_back(prefix + std::to_string(number));
    return names;
}

/// True if the labels are 0, 1, 2, ... or 1, 2, 3, ..., as R and pandas write by default.
NONET_LAZY bool is_index_sequence(std::span<const std::string> labels) {
    const Index first = !labels.empty() && labels[0] == "0" ? 0 : 1;
    for (Index row = 0; row < std::ssize(labels); ++row)
        if (labels[row] != std::to_string(first + row)) return false;
    return true;
}

/// A file's name without its directory and extensions. Other dots stay, as in "sub.01".
NONET_LAZY std::string get_base_name(const std::filesystem::path& path) {
    std::filesystem::path name = path.filename();
    if (to_lower_case(name.extension().string()) == ".gz") name = name.stem();
    if (const std::string last = name.extension().string(); last.size() > 1 && !is_digit(last[1]))
        name = name.stem();
    while (is_listed(to_lower_case(name.extension().string()),
                     "|.txt|.tsv|.csv|.edges|.edgelist|.mtx|.npy|.mat|"))
        name = name.stem();
    return name.string();
}

/// Names of columns that identify genes, samples, or other items.
inline constexpr std::string_view gene_column_names =
    "|gene|genes|geneid|geneids|genename|genesymbol|symbol|hugosymbol|hgncsymbol|probe|probes|probeid|"
    "probeset|probesetid|idref|entrez|entrezid|entrezgene|entrezgeneid|ensembl|ensemblid|ensemblgeneid|"
    "transcript|transcriptid|feature|featureid|orf|protein|ncbi|ncbiid|ncbigene|ncbigeneid|";
inline constexpr std::string_view sample_column_names =
    "|sample|samples|sampleid|samplename|subject|subjectid|patient|patientid|cell|cellid|barcode|"
    "condition|experiment|time|";
inline constexpr std::string_view other_label_column_names =
    "|id|name|label|index|node|nodes|nodeid|nodelabel|nodename|region|roi|roiname|roilabel|identifier|";

inline bool is_label_column_name(std::string_view column_name) {
    return matches_column_name(column_name, gene_column_names) ||
           matches_column_name(column_name, sample_column_names) ||
           matches_column_name(column_name, other_label_column_names) ||
           to_lower_case(column_name).ends_with("_id");
}

}  // namespace nonet::io::detail
