#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "evaluator/machine.hpp"
#include "problems/exastencils/knowledge_file.hpp"
#include "problems/exastencils/starter/starter.hpp"
#include "results/output_guard/new_files.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::Json;
namespace {

constexpr std::int64_t k_most_cpus = 1 << 20;

struct InitExastencilsOptions {
    problems::StarterRequest request{.output = "problem.json", .cpus = evaluator::usable_cpus()};
    bool overwrites = false;
    bool as_json = false;
};

std::vector<std::string> parse_command(const std::string& text)
{
    std::vector<std::string> words;
    if (support::trim(text).starts_with('[')) {
        const Json list = support::parse_json(text, "the list");
        for (const support::JsonField& item : support::JsonField(list).items()) {
            words.push_back(item.text());
        }
    } else if (text.find_first_of("\"'") == std::string::npos) {
        words = support::split_words(text);
    }
    if (words.empty()) {
        throw support::InputError(
            R"(give words without quotes, or a JSON list like ["java", "-cp", "a b.jar", "Main"])");
    }
    return words;
}

/// The three files, with those that they import.
std::vector<std::filesystem::path> files_read_by(const problems::StarterRequest& request)
{
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& file : {request.settings, request.knowledge, request.platform}) {
        const problems::KnowledgeFile content = problems::KnowledgeFile::read(file);
        files.insert(files.end(), content.sources().begin(), content.sources().end());
    }
    return files;
}

int run_init_exastencils(const InitExastencilsOptions& options)
{
    const std::string& output = options.request.output.native();
    const problems::Starter starter = problems::exastencils_starter(options.request);
    const std::vector<results::NewFile> files{{output, starter.text}};
    results::guard_new_files(files, files_read_by(options.request));
    results::write_new_files(files, options.overwrites);
    if (options.as_json) {
        print_json(Json::object(
            {{"problem", output}, {"files", Json::Array{output}}, {"notes", Json::array_of(starter.notes)}}));
        return 0;
    }
    for (const std::string& note : starter.notes) {
        print("Note: " + note);
    }
    print(fmt::format("Wrote {0}. Next:\n  lamarck check {1} --try\n  lamarck tune {1} --budget 100", output,
                      support::shell_quote(output)));
    return 0;
}

} // namespace

void add_init_exastencils(const Command& init)
{
    const Command command = init.subcommand("exastencils", "Write a problem file for your ExaStencils files",
                                            "lamarck init exastencils my.settings my.knowledge linux.platform");
    const auto options = std::make_shared<InitExastencilsOptions>();
    problems::StarterRequest& request = options->request;
    command.argument("SETTINGS", "The .settings file", path_into(request.settings));
    command.argument("KNOWLEDGE", "The .knowledge file, which becomes the baseline", path_into(request.knowledge));
    command.argument("PLATFORM", "The .platform file", path_into(request.platform));
    command.option("--generator", "COMMAND",
                   "The command that runs the generator, without the three files; one argument or a JSON list "
                   "(default: java with the nearest Compiler/Compiler.jar)",
                   [&request](const std::string& text) { request.generator = parse_command(text); });
    command.option("--directory", "DIR",
                   "The folder to run the generator in (default: the one from which the layer files are found)",
                   [&request](const std::string& text) { path_into(request.directory.emplace())(text); });
    command.option("--cpus", "N", "Upper limit for MPI ranks times threads (default: the number of CPUs here)",
                   whole_into(request.cpus, 1, k_most_cpus));
    command.option("--output", "FILE", "The problem file to write (default: problem.json)", path_into(request.output));
    command.flag("--force", "Overwrite the problem file if it exists", options->overwrites);
    add_json(command, options->as_json);
    command.action([options] { return run_init_exastencils(*options); });
}

} // namespace lamarck::cli
