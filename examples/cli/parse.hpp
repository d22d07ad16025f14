// From the command line to a command that is ready to run.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "argument_flags.hpp"
#include "check_paths.hpp"
#include "command.hpp"

namespace nonet::cli {

/// A parsed command line.
struct Invocation {
    const Command* command = nullptr;  ///< Null if only the help or the version was requested.
    std::string help_text = {};        ///< The help or the version.
    Context context = {};              ///< The common flags.
    /// The command's own flags and their values as given, without the output files.
    std::vector<std::string> given_flags = {};
    std::vector<FlagPath> inputs = {};        ///< The files and directories to read.
    std::vector<FlagPath> output_files = {};  ///< Named by flags other than `--out`.
    ArgumentFlags argument_flags = {};        ///< Of every flag of the command, given or not.
};

/// Parses the arguments, the program's name first, and sets the selected command's variables.
/// @throws Error  For invalid usage.
Invocation parse_arguments(std::span<const char* const> arguments);

}  // namespace nonet::cli
