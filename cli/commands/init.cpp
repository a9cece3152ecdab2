#include "cli/commands/commands.hpp"
#include "cli/installation/bundled.hpp"
#include "cli/installation/starter.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::Json;
namespace {

struct InitOptions {
    std::filesystem::path output;
    std::string preset;
    std::string example;
    bool overwrites = false;
    bool as_json = false;
};

int copy_example(const InitOptions& options)
{
    if (!options.preset.empty()) {
        throw support::InputError("--preset and --example exclude each other; give one of them");
    }
    const std::filesystem::path folder = options.output.empty() ? options.example : options.output.native();
    const std::vector<results::NewFile> files = example_files(options.example, folder);
    results::guard_new_files(files);
    results::write_new_files(files, options.overwrites);
    if (options.as_json) {
        print_json(Json::object({{"folder", folder.native()}}));
    } else {
        print(fmt::format("Copied the example. {} says how to run it.", (folder / "README.md").native()));
    }
    return 0;
}

int write_problem(const InitOptions& options)
{
    const std::filesystem::path problem = options.output.empty() ? "problem.json" : options.output;
    const std::vector<results::NewFile> files =
        options.preset.empty() ? starter_files(problem) : std::vector{preset_file(options.preset, problem)};
    results::guard_new_files(files);
    results::write_new_files(files, options.overwrites);
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const results::NewFile& file : files) {
        names.push_back(file.path);
    }
    if (options.as_json) {
        print_json(Json::object({{"problem", problem.native()}, {"files", Json::array_of(names)}}));
    } else {
        print(fmt::format(
            "Wrote {0}. {1}:\n  lamarck check {2} --try\n  lamarck tune {2} --budget 30", support::join(names, " and "),
            options.preset.empty() ? "Next" : "Name your program in it, then", support::shell_quote(problem.native())));
    }
    return 0;
}

void add_bundled(const Command& command, const std::string& option, const std::string& help,
                 const std::vector<std::string>& names, std::string& target)
{
    // No names means an incomplete installation, which is reported when the file is opened.
    command.option(option, "NAME", help + support::join(names, ", "),
                   Choice{names, [names, &target](const std::string& text) {
                              target = names.empty() ? text : names[parse_choice(text, names)];
                          }});
}

} // namespace

void add_init(const Command& root)
{
    const Command command =
        root.subcommand("init", "Write a working problem file to start from",
                        "lamarck init my.json\n  lamarck init --preset openmp\n  lamarck init --example poisson");
    const auto options = std::make_shared<InitOptions>();
    command.optional_argument(
        "FILE", "The problem file to write (default: problem.json), or with --example the folder to create",
        path_into(options->output));
    command.option("--output", "FILE", "The same as the FILE argument", path_into(options->output));
    add_bundled(command, "--preset", "Start from the preset for a kind of program: ", preset_names(), options->preset);
    add_bundled(command, "--example", "Copy the folder of an example: ", example_names(), options->example);
    command.flag("--force", "Overwrite existing files", options->overwrites);
    add_json(command, options->as_json);
    command.action([options] { return options->example.empty() ? write_problem(*options) : copy_example(*options); });
    add_init_exastencils(command);
}

} // namespace lamarck::cli
