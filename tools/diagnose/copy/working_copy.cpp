#include "tools/diagnose/copy/working_copy.hpp"

#include "problems/file/rebase.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "tools/diagnose/copy/tree_copy.hpp"
#include "tools/project/stage_json.hpp"
#include "tools/project/tree.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
using project::section_of;
using support::Json;
namespace {

constexpr std::string_view k_problem_dir_mark = "{problem_dir}";
constexpr std::string_view k_path_ends = " \t\r\n\"';:&|<>()";

void gather_texts(Json* value, std::vector<std::string*>& texts)
{
    if (value == nullptr) {
        return;
    }
    if (auto* text = value->as<std::string>()) {
        texts.push_back(text);
    } else if (auto* items = value->as<Json::Array>()) {
        for (Json& item : *items) {
            gather_texts(&item, texts);
        }
    } else if (auto* members = value->as<Json::Object>(); members != nullptr && value->find("template") == nullptr) {
        for (auto& [key, member] : *members) {
            gather_texts(&member, texts);
        }
    }
}

/// All texts that the stages pass to their commands.
std::vector<std::string*> command_texts(Json& document)
{
    std::vector<std::string*> texts;
    for (Json* stage : stages_of(document)) {
        for (const std::string_view key : {"run", "shell", "env", "produces", "launcher", "files"}) {
            gather_texts(stage->find(key), texts);
        }
    }
    return texts;
}

/// The problem's folder, or the one above it to which `{problem_dir}/..` leads.
fs::path tree_for(const Request& request, const fs::path& problem_folder, const std::vector<std::string*>& texts)
{
    fs::path tree = problem_folder;
    if (!request.tree.empty()) {
        tree = fs::weakly_canonical(fs::absolute(request.tree / "").parent_path());
        if (!support::lies_within(problem_folder, tree)) {
            throw support::InputError(fmt::format(
                "--tree {}: does not hold the problem file; name its folder or one above", request.tree.string()));
        }
    }
    for (const std::string* text : texts) {
        for (auto at = text->find(k_problem_dir_mark); at != std::string::npos;
             at = text->find(k_problem_dir_mark, at)) {
            at += k_problem_dir_mark.size();
            const std::string rest = text->substr(at, text->find_first_of(k_path_ends, at) - at);
            const fs::path named =
                fs::path(problem_folder.native() + (rest.starts_with('/') ? rest : "")).lexically_normal();
            while (!support::lies_within(named, tree)) {
                tree = tree.parent_path();
            }
        }
    }
    return tree;
}

/// Paths in a template file cannot be changed, so such a file's content is put into the document in place of its name.
void inline_templates(Json& document, const evaluator::ResolvedProblem& resolved)
{
    const std::vector<Json*> stages = stages_of(document);
    for (std::size_t index = 0; index < stages.size(); ++index) {
        for (const problems::FileTemplate& file : resolved.procedure.stages.at(index).files) {
            std::string content;
            for (const problems::Template& line : file.lines) {
                for (const auto& [kind, text] : line.parts()) {
                    using enum problems::Template::Part::Kind;
                    content += kind == literal ? text : fmt::format("{{{}{}}}", text, kind == words ? "*" : "");
                }
            }
            if (file.source && (support::contains(content, k_problem_dir_mark) || NamedCompilers::is_any_in(content))) {
                stages[index]->find("files")->set(file.name, content);
            }
        }
    }
}

/// A placeholder in doubled braces is literal text, and stays.
void replace_placeholder(std::string& text, const std::string& placeholder, const std::string& other)
{
    text = support::replace_all(support::replace_all(text, placeholder, other), "{" + other + "}",
                                "{" + placeholder + "}");
}

/// The texts that an option is known to take.
project::Words values_of(const std::string& option, const std::string& diagnosed, Json& document)
{
    project::Words values{diagnosed};
    Json* parameter = document.find("parameters")->find(option);
    std::vector<std::string*> listed;
    gather_texts(parameter != nullptr && parameter->as<Json::Object>() != nullptr ? parameter->find("values")
                                                                                  : parameter,
                 listed);
    for (const std::string* value : listed) {
        if (*value != diagnosed) {
            values.push_back(*value);
        }
    }
    return values;
}

/// An option's value cannot change, so where it is the path of a compiler, the commands get a derived option in its
/// place.
void use_wrappers_for_options(const problems::Assignment& options, Json& document, NamedCompilers& compilers)
{
    for (const auto& [name, diagnosed] : options) {
        std::string formula;
        for (const std::string& value : values_of(name, diagnosed.str(), document)) {
            if (const std::string other = compilers.replace_in(value); other != value) {
                formula += fmt::format("{} if `{}` == {} else ", Json(other).dump(), name, Json(value).dump());
            }
        }
        if (formula.empty()) {
            continue;
        }
        section_of(document, "derived").set("_copied_" + name, fmt::format("{}`{}`", formula, name));
        for (std::string* text : command_texts(document)) {
            replace_placeholder(*text, "{" + name + "}", "{_copied_" + name + "}");
            replace_placeholder(*text, "{" + name + "*}", "{_copied_" + name + "*}");
        }
    }
}

bool has_own_confinement(const Json* stage)
{
    return stage->find("confine") != nullptr && !stage->find("confine")->is_null();
}

/// False if the stages must do without a copy, and find the tree read-only. Throws InputError if they cannot.
bool try_copying(const Request& request, WorkingCopy& copy, NamedCompilers& compilers)
{
    bool names_tree = false;
    for (std::string* text : command_texts(copy.document)) {
        names_tree = names_tree || support::contains(*text, k_problem_dir_mark);
        // An option holds the path from the tree to the problem, so that it is quoted properly.
        *text = support::replace_all(*text, k_problem_dir_mark, "{work_dir}/{_problem_dir}");
    }
    const std::vector<Json*> stages = stages_of(copy.document);
    if (!names_tree && std::all_of(stages.begin(), stages.end(), has_own_confinement)) {
        return false;
    }
    try {
        copy_tree(request, copy, compilers);
        return true;
    } catch (const support::InputError&) {
        // A problem that uses nothing of its folder may lie in any, however large.
        if (names_tree) {
            throw;
        }
        return false;
    }
}

/// The logs of compiler calls and the samples are written to the diagnosis's folder.
void allow_diagnosis_folder(Json& stage)
{
    if (Json* confine = stage.find("confine")) {
        project::append_to(*confine, "writable", std::string(k_problem_dir_mark));
    }
}

/// Stages with a confinement of their own keep it, and get the tree added to it.
void choose_stages_to_confine(WorkingCopy& copy)
{
    const std::vector<Json*> stages = stages_of(copy.document);
    for (std::size_t index = copy.has_tree ? 1 : 0; index < stages.size(); ++index) {
        if (has_own_confinement(stages[index])) {
            copy.protection.add_to(*stages[index]->find("confine"));
            allow_diagnosis_folder(*stages[index]);
        } else {
            copy.stages_to_confine.push_back(index);
        }
    }
}

/// lamarck reads metrics and results itself, unconfined, so their absolute paths in the tree would lead to old files.
void read_results_from_copy(Json& document, const fs::path& tree)
{
    const auto redirect = [&](Json* owner, std::string_view key) {
        Json* member = owner != nullptr ? owner->find(key) : nullptr;
        if (auto* file = member != nullptr ? member->as<std::string>() : nullptr;
            file != nullptr && file->starts_with('/')) {
            const fs::path relative = fs::weakly_canonical(*file).lexically_relative(fs::canonical(tree));
            *file = *relative.begin() == ".." ? *file : (k_tree_folder / relative).native();
        }
    };
    redirect(document.find("output"), "file");
    for (Json* stage : stages_of(document)) {
        Json* metrics = stage->find("metrics");
        if (auto* members = metrics != nullptr ? metrics->as<Json::Object>() : nullptr) {
            for (auto& [name, metric] : *members) {
                for (const std::string_view key : {"file", "json", "csv", "anomalies"}) {
                    redirect(&metric, key);
                }
            }
        }
    }
}

void use_copied_tree(Json& document, const fs::path& path_to_problem)
{
    section_of(document, "fixed")
        .set("_problem_dir", (k_tree_folder / path_to_problem / "").lexically_normal().parent_path().native());
    Json::Array stages{Json::object({{"name", "copy of the tree"},
                                     {"run", Json::Array{"cp", "-RP", "--preserve=timestamps", "--reflink=auto",
                                                         fmt::format("{{problem_dir}}/{}", k_tree_folder), "."}}})};
    for (Json* stage : stages_of(document)) {
        // Unnamed stages are called by their position, which changes.
        if (stage->find("name") == nullptr) {
            stage->set("name", fmt::format("stage{}", stages.size()));
        }
        stages.push_back(*stage);
    }
    document.set("stages", std::move(stages));
}

} // namespace

WorkingCopy make_working_copy(const Request& request, const evaluator::ResolvedProblem& resolved,
                              const problems::Assignment& baseline, const fs::path& folder)
{
    const fs::path problem_folder = resolved.problem.definition.folder();
    WorkingCopy copy{folder, problem_folder, {}, resolved.problem.definition.document};
    copy.document.set("baseline", baseline.json());
    NamedCompilers compilers(folder);
    // ExaStencils writes all that is built into the evaluation's folder, and needs no copy.
    if (!resolved.procedure.exastencils) {
        inline_templates(copy.document, resolved);
        copy.tree = tree_for(request, problem_folder, command_texts(copy.document));
    }
    for (std::string* text : command_texts(copy.document)) {
        *text = compilers.replace_in(*text);
    }
    if (!resolved.procedure.exastencils) {
        const problems::Space& space = resolved.problem.space;
        use_wrappers_for_options(space.options(space.match(baseline).configuration.value()), copy.document, compilers);
        copy.has_tree = try_copying(request, copy, compilers);
    }
    problems::rebase(copy.document, problem_folder.lexically_relative(folder));
    compilers.apply_to(stages_of(copy.document));
    if (copy.has_tree) {
        read_results_from_copy(copy.document, copy.tree);
        use_copied_tree(copy.document, problem_folder.lexically_relative(copy.tree));
    }
    copy.protection = project::Protection(copy.tree, folder.parent_path(), request.is_unconfined);
    copy.excluded = project::plain_patterns(request.excluded);
    choose_stages_to_confine(copy);
    confine_stages(copy, {});
    for (const problems::Input& input : resolved.provenance.inputs) {
        copy.originals.push_back((problem_folder / input.name).lexically_normal());
    }
    return copy;
}

void confine_stages(WorkingCopy& copy, ExcludedFiles excluded)
{
    const std::vector<Json*> stages = stages_of(copy.document);
    for (const std::size_t index : copy.stages_to_confine) {
        Json& stage = *stages[index];
        const bool are_shown = index + 1 == stages.size() ? excluded.are_shown_to_run : excluded.are_shown_to_builds;
        if (!copy.has_tree) {
            copy.protection.keep_read_only(stage);
        } else {
            copy.protection.redirect(stage, fmt::format("{{work_dir}}/{}", k_tree_folder),
                                     are_shown ? copy.excluded : project::Words());
        }
        if (copy.has_tree && fs::exists(copy.folder / k_originals_folder)) {
            project::add_mount(stage, fmt::format("{{problem_dir}}/{}", k_originals_folder),
                               project::as_template(copy.tree.native()));
        }
        allow_diagnosis_folder(stage);
    }
}

std::vector<Json*> stages_of(Json& document)
{
    std::vector<Json*> stages;
    if (Json* block = document.find("exastencils"); block != nullptr && !block->is_null()) {
        const auto names = {"generate", "make", "run"};
        // Adding a member moves the others.
        for (const char* name : names) {
            section_of(*block, name);
        }
        for (const char* name : names) {
            stages.push_back(block->find(name));
        }
        return stages;
    }
    for (Json& stage : *document.find("stages")->as<Json::Array>()) {
        stages.push_back(&stage);
    }
    return stages;
}

} // namespace lamarck::tools::diagnose
