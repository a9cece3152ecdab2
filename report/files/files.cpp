#include "report/files/files.hpp"

#include "knowledge/generate/dispatch_header.hpp"
#include "problems/file/exastencils_reader.hpp"
#include "problems/file/variants.hpp"
#include "results/exchange/export.hpp"
#include "search/setup/dry_run.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"
#include "tools/flags/recipe.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::report {
namespace fs = std::filesystem;
using problems::FixedFormat;
using support::shell_quote;
namespace {

/// Needs no quotes in a shell, and starts with no dash or dot.
std::string file_stem(const std::string& name)
{
    constexpr std::size_t k_longest = 80;
    std::string stem = name.substr(0, k_longest);
    for (char& c : stem) {
        const bool is_plain = static_cast<unsigned char>(c) < 0x80 && support::is_name_part(c);
        c = is_plain || (c == '-' && &c != stem.data()) ? c : '_';
    }
    return stem;
}

/// A further search of the problem with one more option. Empty if lamarck cannot run the problem from its file.
std::string search_command(const problems::Problem& problem, const fs::path& database, const std::string& option)
{
    const support::JsonField root(problem.definition.document);
    if (!root.find("stages") && !root.find("exastencils") && !root.find("table")) {
        return "";
    }
    try {
        const problems::Aspects variant = problems::open_variants_among(problem.aspects, problem.definition.file);
        return fmt::format("lamarck tune {}{} {} {}", shell_quote(problem.definition.file.native()),
                           variant.empty() ? "" : " --variant " + shell_quote(problems::spell_aspects(variant)),
                           database_option(database), option);
    } catch (const support::InputError&) {
        return "";
    }
}

/// The user's own call of the generator, with another knowledge file. Empty if there is no settings file.
std::string generator_command(const problems::Problem& problem, const problems::Procedure& procedure,
                              const problems::Configuration& configuration, const std::string& file)
{
    const problems::ExaStencilsSetup& setup = procedure.exastencils.value();
    const fs::path settings = setup.settings.sources().front();
    std::vector<std::string> words = evaluator::render_arguments(
        procedure.stages.front().run, evaluator::template_values(problem, configuration, "."));
    if (settings.extension().native().starts_with(".exa") || words.empty() ||
        words.back() != problems::k_platform_file) {
        return "";
    }
    words.resize(words.size() - 3);
    std::transform(words.begin(), words.end(), words.begin(),
                   [](const std::string& word) { return shell_quote(word); });
    const std::string directory =
        support::JsonField(problem.definition.document).at("exastencils").text_or("directory", ".");
    return fmt::format(R"((cd {} && {} {} "$OLDPWD"/{} {}))",
                       shell_quote((problem.definition.folder() / directory).lexically_normal().native()),
                       support::join(words, " "), shell_quote(settings.native()), file,
                       shell_quote(setup.platform.sources().front().native()));
}

void add_knowledge_files(std::vector<OfferedFile>& files, const problems::Problem& problem,
                         const problems::Configuration& configuration, const std::string& name, std::string text)
{
    const problems::Assignment options = problem.space.options(configuration);
    const knowledge::PatchedKnowledge patched = knowledge::with_patch(std::move(text), problem, options, name);
    std::string command;
    try {
        if (const auto patch = problems::patch_for(problem, options)) {
            const fs::path patch_file = knowledge::patch_file_of(name);
            files.push_back({patch_file, "What must change in your layer and platform files", patch->diff,
                             patch->command(patch_file)});
        }
        command = generator_command(problem, problems::read_procedure(problem), configuration, name);
    } catch (const support::InputError&) {
        // The user's files are gone, but the knowledge file is whole without them.
        command.clear();
    }
    files.push_back({name, "The knowledge file for the generator", patched.text, command});
}

/// Writes the stages' files and runs their commands. Empty if the problem has none, or this machine cannot.
std::string script_of(const problems::Problem& problem, const problems::Configuration& configuration)
{
    std::string script;
    try {
        const evaluator::ResolvedProblem resolved{problem, problems::read_procedure(problem), {}, {}};
        for (const evaluator::StagePlan& plan : resolved.procedure.stages.empty()
                                                    ? std::vector<evaluator::StagePlan>()
                                                    : search::plan_evaluation(resolved, configuration, ".")) {
            for (const auto& [name, content] : plan.files) {
                const fs::path file = fs::path(".") / plan.stage->folder / name;
                script += fmt::format("mkdir -p {} && printf %s {} > {}\n", shell_quote(file.parent_path().native()),
                                      shell_quote(content), shell_quote(file.native()));
            }
            script += plan.command_line() + "\n";
        }
    } catch (const support::InputError&) {
        return "";
    }
    return script.empty() ? "" : "set -e\n" + script;
}

void add_own_format(std::vector<OfferedFile>& files, const search::BestResult& best_result, const std::string& stem)
{
    const results::Selection& selection = best_result.selection;
    const results::Trial& best = best_result.best.value();
    const problems::Configuration asked = selection.problem.space.match(best.asked).configuration.value();
    if (const auto recipe = tools::flags::recipe_of(best_result)) {
        files.push_back({stem + "-recipe.sh", "The commands that build and run it",
                         fmt::format("set -e\n{}\n{}\n", recipe->build, recipe->run), "sh " + stem + "-recipe.sh"});
    } else if (selection.searches.front().knowledge) {
        add_knowledge_files(files, selection.problem, asked, stem + "-tuned.knowledge",
                            results::export_trial(selection, best, {FixedFormat::knowledge}));
    } else {
        if (std::string script = script_of(selection.problem, asked); !script.empty()) {
            files.push_back({stem + "-run.sh", "The commands that build and run it, for an empty folder",
                             std::move(script), "sh " + stem + "-run.sh"});
        }
        files.push_back({stem + "-values.sh", "Its values as shell variables",
                         results::export_trial(selection, best, {FixedFormat::shell}), ". ./" + stem + "-values.sh"});
    }
}

OfferedFile start_file(const std::string& name, std::string purpose, const problems::Assignment& values,
                       const problems::Problem* problem, const fs::path& database)
{
    return {name, std::move(purpose), values.json().pretty() + "\n",
            problem != nullptr ? search_command(*problem, database, "--start-from " + name) : ""};
}

OfferedFile fixed_file(const std::string& stem, std::string purpose, const problems::FixedParameters& values,
                       const problems::Problem* problem, const fs::path& database)
{
    const std::string name = stem + "-fixed.json";
    return {name, std::move(purpose), values.json().pretty() + "\n",
            problem != nullptr ? search_command(*problem, database, "--fix " + name) : ""};
}

} // namespace

support::Json OfferedFile::json() const
{
    return support::Json::object({{"name", name},
                                  {"purpose", purpose},
                                  {"content", content},
                                  {"command", command.empty() ? support::Json() : support::Json(command)}});
}

std::string database_option(const fs::path& database)
{
    return "--db " + shell_quote(fs::absolute(database).lexically_normal().native());
}

std::vector<OfferedFile> files_of(const results::Reader& reader, const search::BestResult& best_result,
                                  const analysis::Relevance& relevance)
{
    if (!best_result.best) {
        return {};
    }
    const results::Selection& selection = best_result.selection;
    const problems::Problem& problem = selection.problem;
    const std::string stem = file_stem(selection.revision.name) +
                             (selection.others.empty() ? "" : fmt::format("-r{}", number_of(selection.revision.key)));
    std::vector files{start_file(stem + "-best.json", "The best configuration",
                                 problem.space.searched(results::configuration_of(*best_result.best, problem).value()),
                                 &problem, reader.file())};
    if (!relevance.shortage) {
        if (const auto fixed = problems::keep_consistent(problem.space, analysis::top_classes(relevance, 1)).kept;
            !fixed.empty()) {
            files.push_back(fixed_file(
                stem, "The fixed-parameter file, with the values that matter most and those that never varied", fixed,
                &problem, reader.file()));
        }
    }
    try {
        add_own_format(files, best_result, stem);
    } catch (const support::InputError&) {
        // The format cannot hold one of the values, and JSON has them all.
        return files;
    }
    return files;
}

std::vector<OfferedFile> files_of(const results::Reader& reader, const knowledge::VariantAdvice& advice)
{
    const problems::Problem* runnable = advice.has_file ? &advice.problem : nullptr;
    const problems::Configuration& chosen = advice.suggestion.choice.configuration;
    const std::string stem = file_stem(advice.problem.name);
    std::vector files{start_file(stem + "-recommended.json", "The recommended configuration",
                                 advice.problem.space.searched(chosen), runnable, reader.file())};
    if (advice.generation && !advice.generation->fixed.values.empty()) {
        files.push_back(fixed_file(stem, "The fixed-parameter file, with what is safe to fix",
                                   advice.generation->fixed.values, runnable, reader.file()));
    }
    if (advice.has_file && support::JsonField(advice.problem.definition.document).find("exastencils")) {
        const auto base = problems::KnowledgeSource::read(
            problems::read_procedure(advice.problem).exastencils.value().knowledge.sources().front());
        add_knowledge_files(files, advice.problem, chosen, stem + "-recommended.knowledge",
                            problems::format_tuned(advice.problem.space, chosen, {}, {FixedFormat::knowledge, "", base},
                                                   "Recommended for " + advice.problem.name));
    }
    return files;
}

std::vector<OfferedFile> files_of(const knowledge::DispatchTable& table)
{
    const std::string stem = file_stem(table.family) + "-dispatch";
    std::vector<OfferedFile> files{{stem + ".json", "The dispatch table", table.json().pretty() + "\n", ""}};
    try {
        files.push_back({stem + ".h", "The same as a header for C and C++",
                         knowledge::dispatch_header(table, table.family + "_"), ""});
    } catch (const support::InputError&) {
        // Two names would be spelled alike in C.
        return files;
    }
    return files;
}

} // namespace lamarck::report
