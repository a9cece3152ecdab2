#include "problems/file/exastencils_reader.hpp"

#include "problems/file/stage_reader.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::JsonField;
namespace {

fs::path named_file(const JsonField& field, const StageReader& reader)
{
    const fs::path file = reader.path(field);
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        field.refuse(fmt::format("{} does not exist; the path starts at the problem file's folder", file.string()));
    }
    return file;
}

std::vector<Template> literals(std::initializer_list<std::string_view> words)
{
    std::vector<Template> templates;
    for (const std::string_view word : words) {
        templates.push_back(Template::literal(word));
    }
    return templates;
}

std::vector<Stage> read_stages(const JsonField& block, const StageReader& reader)
{
    std::vector<Stage> stages(3);
    Stage& generate = stages[0];
    generate.name = "generate";
    generate.run = reader.arguments(block.at("generator"));
    for (Template& file : literals({k_settings_file, k_knowledge_file, k_platform_file})) {
        generate.run.push_back(std::move(file));
    }
    generate.produces = literals({k_generated_folder});
    generate.limits.seconds = 600;

    Stage& make = stages[1];
    make.name = "make";
    make.run = literals({"make"});
    make.produces = literals({k_generated_program});
    make.folder = k_generated_folder;

    Stage& run = stages[2];
    run.name = "run";
    run.run = literals({"./" + std::string(k_generated_program)});
    run.folder = k_generated_folder;
    run.is_exclusive = true;

    for (Stage& stage : stages) {
        if (const auto field = block.find(stage.name)) {
            reader.overlay(*field, stage);
        }
    }
    return stages;
}

/// The generator would accept these keys without a word, and the search would only measure noise.
void refuse_ineffective_keys(const JsonField& block, const Space& space, const Layers& layers)
{
    const bool is_written_by_hand = !layers.sources().empty() && !layers.generates_solver();
    for (const std::string& key : searched_keys(space)) {
        if (const auto setting = layers.setting(key); setting && setting->value.is_none()) {
            block.refuse(fmt::format("{} is searched, but the layer files give it several values or a formula, last at "
                                     "{}; set it to one value there, or do not search it",
                                     support::in_quotes(key), setting->place));
        }
        if (is_written_by_hand && key.starts_with("solver_") && !layers.mentions("\\b\\Q" + key + "\\E\\b")) {
            block.refuse(fmt::format("{} is searched, but it only affects a 'generate solver' statement, and the layer "
                                     "files have none; do not search it",
                                     support::in_quotes(key)));
        }
    }
}

void read_convergence(const JsonField& block, ExaStencilsSetup& setup)
{
    if (const auto threshold = block.find("residual_threshold")) {
        if (threshold->number() < 0) {
            threshold->expected("a residual of 0 or more, like 1e-12");
        }
        setup.residual_threshold = threshold->number();
    }
    const auto field = block.find("residual_reduction");
    for (const auto& [key, own] : {std::pair("solver_targetResReduction", "residual_reduction"),
                                   std::pair("solver_absResThreshold", "residual_threshold")}) {
        const auto setting = setup.layers.setting(key);
        if (setting && setting->value.is_none() && !block.find(own) &&
            !(field && field->json().as<bool>() != nullptr)) {
            block.refuse(fmt::format(
                R"(the layer files give {} several values or a formula, last at {}; say under "{}" what each solve must reach)",
                key, setting->place, own));
        }
    }
    if (!field) {
        return;
    }
    if (const auto* flag = field->json().as<bool>()) {
        setup.checks_convergence = *flag;
    } else if (field->number() > 0 && field->number() < 1) {
        setup.residual_reduction = field->number();
    } else {
        field->expected("a factor between 0 and 1 like 1e-8, or false to skip the check");
    }
}

std::vector<Template> read_mpiexec(const JsonField& block, const Problem& problem)
{
    std::vector<std::string> names = problem.space.option_names();
    names.emplace_back(k_ranks);
    if (const auto field = block.find("mpiexec")) {
        return StageReader(names, problem.definition.folder()).arguments(*field);
    }
    return {Template::literal("mpiexec"), Template::literal("-n"), Template::strict("{ranks}", names)};
}

void collect_sources(const JsonField& block, const StageReader& reader, ExaStencilsSetup& setup)
{
    const auto add = [&](const std::vector<fs::path>& files) {
        setup.sources.insert(setup.sources.end(), files.begin(), files.end());
    };
    add(setup.settings.sources());
    add(setup.knowledge.sources());
    add(setup.platform.sources());
    for (const SourceText& layer : setup.layers.sources()) {
        add({layer.file()});
    }
    if (const auto inputs = block.find("inputs")) {
        for (const std::string& pattern : reader.inputs(*inputs)) {
            add(support::glob_files(pattern));
        }
    }
}

} // namespace

Procedure read_exastencils(const JsonField& block, const Problem& problem)
{
    block.allow_only({"generator", "settings", "knowledge", "platform", "directory", "inputs", "generate", "make",
                      "run", "mpiexec", "timer", "residual_reduction", "residual_threshold", "precheck"});
    const StageReader reader(problem.space.option_names(), problem.definition.folder());
    ExaStencilsSetup setup;
    setup.settings = read_settings(named_file(block.at("settings"), reader));
    setup.knowledge = KnowledgeFile::read(named_file(block.at("knowledge"), reader));
    setup.platform = KnowledgeFile::read(named_file(block.at("platform"), reader));
    const auto directory = block.find("directory");
    const KnowledgeFile settings = with_variables(
        setup.settings, with_options(setup.knowledge, problem.space, problem.space.fixed()), setup.platform);
    setup.base = layer_base(settings, directory ? reader.path(*directory) : problem.definition.folder());
    setup.mpiexec = read_mpiexec(block, problem);
    setup.timer = block.text_or("timer", "solve");
    setup.prechecks = block.boolean_or("precheck", true);

    setup.layers = Layers(settings, setup.base);
    refuse_ineffective_keys(block, problem.space, setup.layers);
    read_convergence(block, setup);
    collect_sources(block, reader, setup);
    return {read_stages(block, reader), std::move(setup), std::nullopt};
}

std::optional<SourcePatch> patch_for(const Problem& problem, const Assignment& options)
{
    const auto block = JsonField(problem.definition.document).find("exastencils");
    return block ? patch_for(*read_exastencils(*block, problem).exastencils, written_options(problem.space, options))
                 : std::nullopt;
}

} // namespace lamarck::problems
