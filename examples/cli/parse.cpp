#include "parse.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <CLI/CLI.hpp>

#include <nonet/core/version.hpp>

namespace nonet::cli {
namespace {

constexpr int max_thread_count = 4096;
constexpr const char* common_group = "Common options";

std::vector<Flag> declare_common_flags(Context& context, const CommandInfo& info) {
    Flags flags;
    if (info.is_method) {
        flags.add_switch("--paper", context.paper, "Follow the published procedure instead of the default");
        flags.add_switch("--demo", context.demo,
                         "Run on a small simulation with a known answer, and show both");
    }
    flags.add_switch("--json", context.json, "Print the whole result as JSON instead of a summary");
    flags
        .add_option("--out", "DIR", context.output_directory,
                    "Also write result.json, tables and report.html to this directory")
        .file_access = FileAccess::none;
    flags.add_option("--seed", "N", context.seed,
                     std::format("Seed of every random draw (default {})", default_seed));
    flags.list.push_back({"--threads", "N", "Threads to use (default 0: all cores); the result is the same",
                          [&context](const std::string& text) {
                              const int count = context.execution.threads = parse_value<int>(text);
                              check_usage(count >= 0 && count <= max_thread_count, "",
                                          "must be in [0, {}], got {}", max_thread_count, count);
                          }});
    flags.list.push_back({"--precision", "float|double", "The scalar type (default double)",
                          [&context](const std::string& text) {
                              check_usage(text == "float" || text == "double", "",
                                          "must be one of float, double, got '{}'", text);
                              context.single_precision = text == "float";
                          }});
    return std::move(flags.list);
}

CLI::Option* add_flag(CLI::App& parser, const Flag& flag) {
    if (flag.value_name.empty()) return parser.add_flag(flag.name, flag.help)->disable_flag_override();
    CLI::Option* option = parser.add_option(flag.name, CLI::callback_t(), flag.help);
    const bool is_positional = !flag.name.starts_with('-');
    option->type_name(is_positional ? "" : flag.value_name);
    if (flag.is_repeatable) option->expected(1, -1)->allow_extra_args(is_positional);
    return option->take_all();
}

/// A command, its flags and its parser.
struct Subcommand {
    const Command* command;
    CLI::App* parser;
    std::vector<Flag> flags;
};

Subcommand add_subcommand(CLI::App& program, const Command& command, Context& context) {
    CLI::App& parser = *program.add_subcommand(command.info.name, command.info.summary);
    parser.group("Commands")->footer("Example: " + command.info.example);
    Flags flags;
    command.declare_flags(flags);
    for (const Flag& flag : flags.list) add_flag(parser, flag);
    for (Flag& flag : declare_common_flags(context, command.info)) {
        add_flag(parser, flag)->group(common_group);
        flags.list.push_back(std::move(flag));
    }
    for (const Flag& flag : flags.list) {
        CLI::Option& option = *parser.get_option(flag.name);
        for (const std::string& name : flag.required_flags) option.needs(parser.get_option(name));
        for (const std::string& name : flag.excluded_flags) option.excludes(parser.get_option(name));
    }
    return {&command, &parser, std::move(flags.list)};
}

void store_values(const Flag& flag, const CLI::Option& option, Invocation& invocation) {
    const bool is_switch = flag.value_name.empty();
    check_usage(flag.is_repeatable || is_switch || option.count() <= 1, flag.name, "may be given only once");
    for (const std::string& value : option.results()) {
        try {
            flag.store(value);
        } catch (const Error& error) {
            throw Error({.argument = flag.name, .cause = error.cause});
        }
        if (flag.file_access == FileAccess::read) invocation.inputs.emplace_back(flag.name, value);
        if (flag.file_access == FileAccess::write) {
            invocation.output_files.emplace_back(flag.name, value);
        } else if (option.get_group() != common_group && flag.name.starts_with('-')) {
            invocation.given_flags.push_back(flag.name);
            if (!is_switch) invocation.given_flags.push_back(value);
        }
    }
}

}  // namespace

Invocation parse_arguments(std::span<const char* const> arguments) {
    CLI::App program("Statistical inference on networks.", "nonet");
    program.set_version_flag("--version", std::format("nonet {}", version));
    program.require_subcommand(0, 1);
    program.get_formatter()->column_width(32);
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");

    // The order of registration depends on the linker.
    std::ranges::sort(get_commands(), {}, [](const Command& command) {
        return std::pair(!command.info.is_method, command.info.name);
    });
    Invocation invocation;
    std::vector<Subcommand> subcommands;
    std::string names;
    for (const Command& command : get_commands()) {
        subcommands.push_back(add_subcommand(program, command, invocation.context));
        names += (names.empty() ? "" : ", ") + command.info.name;
    }

    std::string parse_error;
    try {
        program.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::CallForVersion& request) {
        return {.help_text = std::format("{}\n", request.what())};
    } catch (const CLI::CallForHelp&) {
        return {.help_text = program.help()};
    } catch (const CLI::ParseError& error) {
        parse_error = error.what();
    }
    const auto selected =
        std::ranges::find_if(subcommands, [](const Subcommand& each) { return each.parser->parsed(); });
    check_usage(arguments.size() > 1, "", "give a command: {} (see nonet --help)", names);
    check_usage(selected != subcommands.end(), "", "'{}' is not a command; choose from {} (see nonet --help)",
                arguments[1], names);
    check_usage(parse_error.empty(), "", "{} (see nonet {} --help)", parse_error,
                selected->command->info.name);

    invocation.command = selected->command;
    invocation.argument_flags = ArgumentFlags(selected->flags);
    for (const Flag& flag : selected->flags)
        store_values(flag, *selected->parser->get_option(flag.name), invocation);
    return invocation;
}

}  // namespace nonet::cli
