// The flags that say whether an input file has a header.
#pragma once

#include <optional>

#include "flags.hpp"

namespace nonet::cli {

/// `--header` and `--no-header`, for any command that reads a table or an edge list.
struct HeaderFlags {
    bool header = false;
    bool no_header = false;

    void declare_flags(Flags& flags) {
        flags.add_switch("--header", header, "The first line of an input file is a header")
            .sets("options.header")
            .sets("files.header")
            .excludes("--no-header");
        flags.add_switch("--no-header", no_header, "It is not; by default this is detected from the line")
            .sets("options.header")
            .sets("files.header");
    }

    /// The readers' `options.header`.
    [[nodiscard]] std::optional<bool> get_header() const {
        return header || no_header ? std::optional(header) : std::nullopt;
    }
};

}  // namespace nonet::cli
