#include "evaluator/exastencils/case_files.hpp"

#include "problems/exastencils/layers.hpp"

#include <algorithm>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::KnowledgeFile;
using problems::Value;
namespace {

/// The generator appends layer files to its base path even when they look absolute, so they get relative paths.
void point_at_layers(KnowledgeFile& settings, const fs::path& base, const fs::path& folder)
{
    std::error_code ignored;
    const fs::path start = fs::weakly_canonical(folder, ignored);
    const KnowledgeFile original = settings;
    for (const std::string_view key : problems::k_layer_keys) {
        if (const KnowledgeFile::Entry* found = original.find(key)) {
            KnowledgeFile::Entry entry{found->name, {}, found->is_list};
            for (const Value name : found->values) {
                const std::string file = problems::expand_variables(name.str(), original);
                const fs::path root = fs::weakly_canonical(problems::layer_root(original, base, file), ignored);
                entry.values.emplace_back(root.lexically_relative(start).string() + "/" + file);
            }
            settings.set(std::move(entry));
        }
    }
}

KnowledgeFile isolated_settings(const problems::ExaStencilsSetup& setup, const fs::path& folder, GeneratorTask task)
{
    KnowledgeFile settings = setup.settings;
    point_at_layers(settings, setup.base, folder);
    for (const std::string_view key : {"debugL1File", "debugL2File", "debugL3File", "debugL4File", "htmlLogFile",
                                       "produceHtmlLog", "outputPath_suffix", "poly_exploration_appendID2path"}) {
        settings.erase(key);
    }
    settings.set("basePathPrefix", Value("."));
    settings.set("outputPath", Value(problems::k_generated_folder));
    settings.set("binary", Value(problems::k_generated_program));
    settings.set({"buildfileGenerators", {Value("MakefileGenerator")}, true});
    // These two make up four fifths of the log. With the third, the repairs that every run gets would be fatal.
    settings.set("logStrategyResults", Value(false));
    settings.set("timeStrategies", Value(false));
    settings.set("failOnConstraint", Value(false));
    settings.set("cancelIfOutFolderExists", Value(task == GeneratorTask::check));
    return settings;
}

/// The generator's default is Windows, and its code would not build here.
KnowledgeFile for_this_system(KnowledgeFile platform)
{
    if (platform.find("targetOS") == nullptr) {
        platform.set("targetOS", Value("Linux"));
    }
    return platform;
}

std::int64_t count_or_one(Value value)
{
    return value.is_number() ? static_cast<std::int64_t>(std::clamp(value.real(), 0.0, 1e6)) : 1;
}

} // namespace

std::vector<std::pair<std::string, std::string>> case_files(const problems::ExaStencilsSetup& setup,
                                                            KnowledgeFile knowledge,
                                                            const problems::Assignment& written, const fs::path& folder,
                                                            GeneratorTask task)
{
    problems::Layers::Copies copies = setup.layers.copies_with(written).value_or(problems::Layers::Copies());
    KnowledgeFile settings = isolated_settings(setup, folder, task);
    for (KnowledgeFile::Entry& entry : copies.settings) {
        settings.set(std::move(entry));
    }
    KnowledgeFile platform = for_this_system(setup.platform);
    if (const Value instructions = written.get(problems::k_instruction_set); !instructions.is_none()) {
        platform.set(problems::k_instruction_set, instructions);
    }
    knowledge.erase(problems::k_instruction_set);
    copies.files.insert(copies.files.begin(), {{std::string(problems::k_settings_file), settings.text()},
                                               {std::string(problems::k_knowledge_file), knowledge.text()},
                                               {std::string(problems::k_platform_file), platform.text()}});
    return std::move(copies.files);
}

std::optional<std::int64_t> mpi_ranks(const KnowledgeFile& knowledge)
{
    // Both keys default to true.
    if (knowledge.get("mpi_enabled") == Value(false)) {
        return std::nullopt;
    }
    if (knowledge.get("domain_rect_generate") == Value(false)) {
        return count_or_one(knowledge.get("domain_numBlocks"));
    }
    return count_or_one(knowledge.get("domain_rect_numBlocks_x")) *
           count_or_one(knowledge.get("domain_rect_numBlocks_y")) *
           count_or_one(knowledge.get("domain_rect_numBlocks_z"));
}

} // namespace lamarck::evaluator
