#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nonet/core/precompiled.hpp>
#include <nonet/io/read/labels.hpp>
#include <nonet/io/text/input.hpp>
#include <nonet/io/text/separator.hpp>

namespace nonet::io::detail {

/// Normalises a label: removes differences in letter case, full-width forms, the encoding of accents,
/// invisible spaces, commas and a trailing period.
NONET_LAZY std::string normalise_label(std::string_view label) {
    std::string normalised;
    for (std::size_t index = 0; index < label.size();) {
        const std::size_t start = index;
        unsigned code = static_cast<unsigned char>(label[index++]);
        if (code >= 0xC0) code &= code >= 0xF0 ? 0x07 : code >= 0xE0 ? 0x0F : 0x1F;
        while (index < label.size() && (label[index] & 0xC0) == 0x80)
            code = code << 6 | (label[index++] & 0x3F);
        if (code == ',' || code == 0xA0 || code == 0x200B || code == 0xFEFF) continue;
        if (code >= 0xFF01 && code <= 0xFF5E)
            normalised += static_cast<char>(code - 0xFF01 + '!');
        else if (code >= 0xC0 && code <= 0x24F)  // An accented letter.
            normalised += '?';
        else if (code >= 0x300 && code <= 0x36F && !normalised.empty())  // An accent on the letter before.
            normalised.back() = '?';
        else
            normalised += label.substr(start, index - start);
    }
    if (normalised.ends_with('.')) normalised.pop_back();
    return to_lower_case(normalised);
}

/// Warns of distinct labels that are equal after normalisation, and of labels that denote a missing value.
NONET_LAZY void report_case_collisions(const std::string& location, const std::vector<std::string>& labels,
                                       std::vector<std::string>& warnings) {
    if (std::ranges::all_of(labels, is_digits)) return;
    Labels normalised_labels;
    std::vector<Index> first;
    std::vector<std::string> collisions;
    for (Index index = 0; index < std::ssize(labels); ++index) {
        const std::string& label = labels[index];
        const int id = normalised_labels.add(normalise_label(label));
        if (id == std::ssize(first))
            first.push_back(index);
        else
            collisions.insert(collisions.end(), {labels[first[id]], label});
        if (is_missing(label) || is_spreadsheet_error(label))
            warnings.push_back(std::format("{}: {} is read as a label, not as a missing value", location,
                                           quote_text(label)));
    }
    if (!collisions.empty())
        warnings.push_back(std::format("{}: labels that look alike are kept apart: {}", location,
                                       format_examples(collisions)));
}

}  // namespace nonet::io::detail
