#include "problems/file/rebase.hpp"

#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::Json;
using support::replace_all;
namespace {

constexpr std::string_view k_placeholder = "{problem_dir}";

/// The value itself, or what it holds if it is a list or an object. Nothing for null.
std::vector<Json*> values_in(Json* value)
{
    std::vector<Json*> values;
    if (value == nullptr) {
        return values;
    }
    if (auto* items = value->as<Json::Array>()) {
        for (Json& item : *items) {
            values.push_back(&item);
        }
    } else if (auto* members = value->as<Json::Object>()) {
        for (auto& [key, member] : *members) {
            values.push_back(&member);
        }
    } else {
        values.push_back(value);
    }
    return values;
}

std::vector<std::string*> texts_in(Json* value)
{
    std::vector<std::string*> texts;
    for (Json* item : values_in(value)) {
        if (auto* text = item->as<std::string>()) {
            texts.push_back(text);
        }
    }
    return texts;
}

void rebase_paths(Json* value, const fs::path& prefix)
{
    for (std::string* text : texts_in(value)) {
        *text = (prefix / replace_all(*text, k_placeholder, ".")).string();
    }
}

/// For arguments and variables, where `{{` is a brace and starts no placeholder. True if anything changed.
bool rebase_templates(Json* value, const fs::path& prefix)
{
    const std::string addition = "/" + replace_all(replace_all(prefix.string(), "{", "{{"), "}", "}}");
    bool changed = false;
    for (std::string* text : texts_in(value)) {
        std::string result;
        for (std::string_view rest = *text; !rest.empty();) {
            const bool is_folder = rest.starts_with(k_placeholder);
            const std::size_t length = is_folder ? k_placeholder.size() : rest.starts_with("{{") ? 2 : 1;
            result.append(rest.substr(0, length)).append(is_folder ? addition : "");
            rest.remove_prefix(length);
            changed = changed || is_folder;
        }
        *text = std::move(result);
    }
    return changed;
}

/// Rebases the `directory` of `owner`, which defaults to the folder of the original file.
void rebase_directory(Json& owner, const fs::path& prefix)
{
    if (const Json* directory = owner.find("directory"); directory == nullptr || directory->is_null()) {
        owner.set("directory", prefix.string());
    } else {
        rebase_paths(owner.find("directory"), prefix);
    }
}

void rebase_meters(Json& metric, const fs::path& prefix)
{
    for (const std::string_view key : {"energy", "power"}) {
        if (Json* meter = metric.find(key)) {
            rebase_templates(meter->find("call"), prefix);
            rebase_templates(meter->find("stream"), prefix);
        }
    }
}

void rebase_stage(Json& stage, const fs::path& prefix)
{
    for (Json* metric : values_in(stage.find("metrics"))) {
        rebase_meters(*metric, prefix);
    }
    for (const std::string_view key : {"run", "env", "produces", "launcher"}) {
        rebase_templates(stage.find(key), prefix);
    }
    for (const std::string_view form : {"shell", "exec"}) {
        if (Json* launcher = stage.find("launcher")) {
            rebase_templates(launcher->find(form), prefix);
        }
    }
    if (Json* confine = stage.find("confine")) {
        for (const std::string_view key : {"tree", "copy", "read_only", "writable"}) {
            rebase_templates(confine->find(key), prefix);
        }
        for (Json* mount : values_in(confine->find("mounts"))) {
            rebase_templates(mount, prefix);
        }
    }
    // The prefix becomes part of the line itself, so it is not quoted as values are.
    if (rebase_templates(stage.find("shell"), prefix) && !support::is_plain_shell_word(prefix.string())) {
        support::JsonField(*stage.find("shell"))
            .refuse(fmt::format("this shell line mentions {} and is inherited through the folder {}, which the shell "
                                "would misread; pass {} in a variable under \"env\", or rename the folder",
                                k_placeholder, support::in_quotes(prefix.string()), k_placeholder));
    }
    rebase_paths(stage.find("inputs"), support::glob_escape(prefix.string()));
    for (Json* file : values_in(stage.find("files"))) {
        if (auto* content = file->as<std::string>()) {
            *content = replace_all(*content, k_placeholder, (k_placeholder / prefix).string());
        } else if (file->find("template") != nullptr) {
            rebase_paths(file->find("template"), prefix);
            rebase_directory(*file, prefix);
        }
    }
}

void rebase_exastencils(Json& block, const fs::path& prefix)
{
    if (block.find("settings") != nullptr || block.find("directory") != nullptr) {
        rebase_directory(block, prefix);
    }
    for (const std::string_view key : {"settings", "knowledge", "platform"}) {
        rebase_paths(block.find(key), prefix);
    }
    rebase_paths(block.find("inputs"), support::glob_escape(prefix.string()));
    for (const std::string_view key : {"generator", "mpiexec"}) {
        rebase_templates(block.find(key), prefix);
    }
    for (const std::string_view key : {"generate", "make", "run"}) {
        if (Json* stage = block.find(key)) {
            rebase_stage(*stage, prefix);
        }
    }
}

} // namespace

void rebase(Json& document, const fs::path& prefix)
{
    if (prefix == ".") {
        return;
    }
    for (Json* stage : values_in(document.find("stages"))) {
        rebase_stage(*stage, prefix);
    }
    if (Json* block = document.find("exastencils")) {
        rebase_exastencils(*block, prefix);
    }
    rebase_paths(document.find("table"), prefix);
}

} // namespace lamarck::problems
