#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "results/output_guard/guard.hpp"
#include "tools/diagnose/copy/working_copy.hpp"
#include "tools/diagnose/patches.hpp"

namespace lamarck::cli {
namespace {

struct RewriteOptions {
    std::filesystem::path folder;
    std::vector<std::string> names;
    std::filesystem::path output = "rewritten";
};

int run_rewrite(const RewriteOptions& options)
{
    const auto sources = tools::diagnose::rewritten_sources(options.folder, options.names);
    for (const tools::diagnose::SourceText& source : sources) {
        const std::filesystem::path file = options.output / std::filesystem::path(source.name).relative_path();
        results::guard_output({"--output", file}, {.files = {options.folder / tools::diagnose::k_sources_folder}});
    }
    tools::diagnose::write_sources(sources, options.output);
    return 0;
}

} // namespace

void add_rewrite(const Command& root)
{
    const Command command = root.subcommand(
        "rewrite", "Write source files with chosen rewrites applied (called by the problem that diagnose writes)",
        "lamarck rewrite lamarck-work/solver-diagnosis.1 permute_f --output new");
    const auto options = std::make_shared<RewriteOptions>();
    command.argument("FOLDER", "The folder of a diagnosis", path_into(options->folder));
    command.optional_arguments("REWRITES", "The names of the rewrites to apply",
                               [options](const std::string& text) { options->names.push_back(text); });
    command.option("--output", "DIR", "The folder for the changed files (default: rewritten)",
                   path_into(options->output));
    command.action([options] { return run_rewrite(*options); });
}

} // namespace lamarck::cli
