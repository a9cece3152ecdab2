#include "problems/file/stage_reader.hpp"

#include "problems/file/metric_reader.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::in_quotes;
using support::Json;
using support::JsonField;
namespace {

constexpr std::size_t k_max_stages = 100;
constexpr std::uint64_t k_max_template_bytes = 4U << 20U;
constexpr std::uint64_t k_max_output_bytes = 1U << 30U;

double read_seconds(const JsonField& field)
{
    const auto* text = field.json().as<std::string>();
    const auto seconds = text != nullptr ? support::parse_duration(*text) : field.number();
    if (!seconds || !(*seconds > 0)) {
        field.expected(R"(a positive number of seconds, or a duration like "90s", "10m" or "1h30m")");
    }
    return *seconds;
}

std::uint64_t read_size(const JsonField& field, std::uint64_t least, std::uint64_t most)
{
    const auto* text = field.json().as<std::string>();
    const auto bytes = support::parse_bytes(text != nullptr ? *text : field.json().dump());
    if (!bytes || *bytes < least || *bytes > most) {
        field.expected(fmt::format(R"(a size from {} to {} with its unit, like "512M" or "1.5G")",
                                   support::format_bytes(least), support::format_bytes(most)));
    }
    return *bytes;
}

void overlay_limits(const JsonField& field, Limits& limits)
{
    if (const auto timeout = field.find("timeout")) {
        limits.seconds = read_seconds(*timeout);
    }
    if (const auto memory = field.find("memory")) {
        limits.memory = read_size(*memory, 1U << 20U, std::uint64_t{1} << 48U);
    }
    if (const auto output = field.find("output_limit")) {
        limits.output = read_size(*output, 1U << 10U, k_max_output_bytes);
    }
}

void require_inside_folder(const JsonField& field, const std::string& name)
{
    const fs::path path = fs::path(name).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..") {
        field.refuse(
            fmt::format("{} lies outside the evaluation's folder; give a relative path without '..'", in_quotes(name)));
    }
    if (!path.has_filename() || path == "." || name.find('\0') != std::string::npos) {
        field.refuse(fmt::format("{} names no file; end the path with a file's name", in_quotes(name)));
    }
}

/// Stage names become the names of log files.
std::string read_stage_name(const JsonField& field, const std::vector<Stage>& earlier)
{
    std::string name = field.text_or("name", fmt::format("stage{}", earlier.size() + 1));
    const bool is_taken = std::any_of(earlier.begin(), earlier.end(), [&](const Stage& s) { return s.name == name; });
    if (name.empty() || name.size() > 100 || support::contains(name, "/") || is_taken) {
        field.refuse(fmt::format("the name {} cannot be used; give each stage its own short name without a slash",
                                 in_quotes(name)));
    }
    return name;
}

} // namespace

StageReader::StageReader(std::vector<std::string> options, fs::path problem_folder)
    : m_names(std::move(options)), m_folder(std::move(problem_folder))
{
    m_names.emplace_back(k_problem_dir);
    m_names.emplace_back(k_work_dir);
}

std::vector<Stage> StageReader::stages(const JsonField& list) const
{
    const std::vector<JsonField> fields = list.items();
    if (fields.size() > k_max_stages) {
        list.refuse(fmt::format("more than the limit of {} stages; join some in a script", k_max_stages));
    }
    std::vector<Stage> stages;
    for (const JsonField& field : fields) {
        Stage stage;
        stage.name = read_stage_name(field, stages);
        stage.is_exclusive = stages.size() + 1 == fields.size();
        overlay(field, stage);
        if (stage.run.empty() && !stage.shell) {
            field.refuse(R"(the stage runs nothing; add "run": ["program", "argument"])");
        }
        if (stage.kept && stages.size() + 1 == fields.size()) {
            field.at("keep").refuse("each run of the last stage starts afresh anyway; remove the key");
        }
        stages.push_back(std::move(stage));
    }
    return stages;
}

void StageReader::overlay(const JsonField& field, Stage& stage) const
{
    field.allow_only({"name", "run", "shell", "env", "files", "inputs", "produces", "metrics", "timeout", "memory",
                      "output_limit", "exclusive", "placement", "huge_pages", "launcher", "nodes", "confine", "keep"});
    overlay_command(field, stage);
    overlay_limits(field, stage.limits);
    stage.is_exclusive = field.boolean_or("exclusive", stage.is_exclusive);
    for (const JsonField& variable : field.members_of("env")) {
        if (variable.key().empty() || variable.key().find_first_of(std::string("=\0", 2)) != std::string::npos) {
            variable.refuse(fmt::format("{} cannot name a variable; leave out the '='", in_quotes(variable.key())));
        }
        stage.environment.emplace_back(variable.key(), single_word(variable));
    }
    for (const JsonField& entry : field.members_of("files")) {
        stage.files.push_back(file(entry));
    }
    for (const JsonField& product : field.list_of("produces")) {
        stage.produces.push_back(single_word(product));
    }
    if (const auto list = field.find("keep")) {
        stage.kept.emplace();
        for (const JsonField& pattern : list->one_or_more()) {
            stage.kept->push_back(pattern.text());
        }
    }
    for (const JsonField& metric : field.members_of("metrics")) {
        stage.metrics.push_back(read_metric(metric));
    }
    if (const auto list = field.find("inputs")) {
        stage.inputs = inputs(*list);
    }
    overlay_launch_settings(field, stage);
}

void StageReader::overlay_command(const JsonField& field, Stage& stage) const
{
    const auto run = field.find("run");
    const auto shell = field.find("shell");
    if (run && shell) {
        shell->refuse(R"(a stage has either "run" or "shell"; remove one)");
    }
    if (run) {
        stage.run = arguments(*run);
    }
    if (shell) {
        stage.run.clear();
        stage.shell = text(*shell);
    }
}

std::vector<Template> StageReader::arguments(const JsonField& list) const
{
    const auto* items = list.json().as<Json::Array>();
    if (items == nullptr || items->empty()) {
        list.expected(R"(a list like ["./app", "{size}"] (a line for the shell goes under "shell"))");
    }
    std::vector<Template> result;
    for (const JsonField& item : list.items()) {
        const Template& argument = result.emplace_back(text(item));
        if (argument.splits_words() && argument.parts().size() != 1) {
            item.expected("{name*} as an argument of its own");
        }
    }
    return result;
}

fs::path StageReader::path(const JsonField& field) const
{
    return (m_folder / support::replace_all(field.text(), "{problem_dir}", ".")).lexically_normal();
}

std::vector<std::string> StageReader::inputs(const JsonField& list) const
{
    std::vector<std::string> patterns;
    for (const JsonField& item : list.one_or_more()) {
        const fs::path folder = support::glob_escape(m_folder.string());
        patterns.push_back(folder / support::replace_all(item.text(), "{problem_dir}", "."));
        if (support::glob_files(patterns.back()).empty()) {
            item.refuse(fmt::format("no file matches {} in {}; correct the pattern", in_quotes(item.text()),
                                    m_folder.string()));
        }
    }
    return patterns;
}

Template StageReader::text(const JsonField& field) const
{
    const Value value = Value::from_json(field);
    try {
        return Template::strict(value.str(), m_names);
    } catch (const support::InputError& error) {
        field.refuse(error.what());
    }
}

Template StageReader::single_word(const JsonField& field) const
{
    Template result = text(field);
    if (result.splits_words()) {
        field.expected("{name} without the star, since only arguments are split");
    }
    return result;
}

FileTemplate StageReader::file(const JsonField& field) const
{
    require_inside_folder(field, field.key());
    FileTemplate result{field.key(), {}, std::nullopt};
    std::string content;
    if (field.json().as<Json::Object>() != nullptr) {
        field.allow_only({"template", "directory"});
        result.source = path(field.at("template"));
        try {
            content = support::read_file(*result.source, k_max_template_bytes);
        } catch (const support::InputError& error) {
            field.at("template").refuse(error.what());
        }
        if (support::is_wide_text(content)) {
            field.at("template").refuse("is UTF-16 or UTF-32, in which no placeholder is found; save it as UTF-8");
        }
        if (const auto directory = field.find("directory")) {
            const fs::path folder = fs::path("{problem_dir}") / directory->text();
            content = support::replace_all(content, "{problem_dir}", folder.string());
        }
    } else {
        content = field.text();
    }
    for (std::string_view rest = content; !rest.empty();) {
        const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
        result.lines.push_back(Template::lenient(rest.substr(0, length), m_names));
        rest.remove_prefix(length);
    }
    return result;
}

} // namespace lamarck::problems
