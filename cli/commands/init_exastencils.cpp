#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "evaluator/machine.hpp"
#include "problems/exastencils/starter/starter.hpp"
#include "results/output_guard/new_files.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::Json;
namespace {

constexpr std::int64_t k_most_cpus = 1 << 20;
constexpr std::int64_t k_most_levels = 30;

struct InitExastencilsOptions {
    problems::StarterRequest request{.output = "problem.json",
                                     .cpus = evaluator::usable_cpus(),
                                     .instruction_sets = evaluator::vector_instruction_sets()};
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

void add_variants(const std::string& text, problems::StarterRequest& request)
{
    static const support::Pattern k_form(R"(\A(\w+)=[^,/\s]+(?:,[^,/\s]+)*\z)");
    const std::vector<std::string_view> name = k_form.find_all(text);
    if (name.empty()) {
        throw support::InputError("give a name and its values, as in dimension=2D,3D");
    }
    request.variants.emplace_back(
        name.front(), support::split_words(support::replace_all(text.substr(name.front().size() + 1), ",", " ")));
}

int run_init_exastencils(const InitExastencilsOptions& options)
{
    const std::string& output = options.request.output.native();
    const problems::Starter starter = problems::exastencils_starter(options.request);
    std::vector<results::NewFile> files{{output, starter.text}};
    Json::Array names{output};
    for (const auto& [file, text] : starter.variant_files) {
        files.push_back({file, text});
        names.emplace_back(file.native());
    }
    results::guard_new_files(files, starter.inputs);
    results::write_new_files(files, options.overwrites);
    if (options.as_json) {
        print_json(
            Json::object({{"problem", output}, {"files", std::move(names)}, {"notes", Json::array_of(starter.notes)}}));
        return 0;
    }
    std::vector<std::string> first;
    first.reserve(options.request.variants.size());
    for (const auto& [name, values] : options.request.variants) {
        first.push_back(name + "=" + values.front());
    }
    for (const std::string& note : starter.notes) {
        print("Note: " + note);
    }
    print(fmt::format("Wrote {0}. Next:\n  lamarck check {1}{2} --try\n  lamarck tune {1} --budget 100", output,
                      support::shell_quote(output),
                      first.empty() ? "" : " --variant " + support::shell_quote(support::join(first, ","))));
    return 0;
}

} // namespace

void add_init_exastencils(const Command& init)
{
    const Command command = init.subcommand("exastencils", "Write a problem file for your ExaStencils files",
                                            "lamarck init exastencils my.settings my.knowledge linux.platform");
    const auto options = std::make_shared<InitExastencilsOptions>();
    problems::StarterRequest& request = options->request;
    command.argument("SETTINGS", "The .settings file, or a layer file such as my.exa4 if there is none",
                     path_into(request.settings));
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
    command.options(
        "--variants", "NAME=VALUES",
        "Write a family, such as dimension=2D,3D. NAME is {NAME} in the three paths, or a key of the knowledge file",
        [&request](const std::string& text) { add_variants(text, request); });
    command.option("--proxy-levels", "N", "Search first on a grid with this many levels fewer",
                   whole_into(request.proxy_levels, 1, k_most_levels));
    command.option("--output", "FILE", "The problem file to write (default: problem.json)", path_into(request.output));
    command.flag("--force", "Overwrite the problem file if it exists", options->overwrites);
    add_json(command, options->as_json);
    command.action([options] { return run_init_exastencils(*options); });
}

} // namespace lamarck::cli
