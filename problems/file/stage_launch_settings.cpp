// The part of StageReader that reads `placement`, `huge_pages`, `launcher`, `nodes` and `confine`.
#include "problems/file/stage_reader.hpp"
#include "problems/placement.hpp"
#include "support/error.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::JsonField;
namespace {

/// Validates a constant now. A template that mentions an option is validated when it is rendered.
template <typename Parser>
Template checked(const JsonField& field, Template text, Parser parse)
{
    try {
        if (const auto constant = text.render({})) {
            parse(*constant);
        }
    } catch (const support::InputError& error) {
        field.refuse(error.what());
    }
    return text;
}

} // namespace

void StageReader::overlay_launch_settings(const JsonField& field, Stage& stage) const
{
    if (const auto pages = field.find("huge_pages")) {
        stage.huge_pages = checked(*pages, single_word(*pages), parse_huge_pages);
    }
    if (const auto prefix = field.find("launcher")) {
        stage.launcher = launcher(*prefix);
    }
    if (const auto nodes = field.find("nodes")) {
        stage.nodes = checked(*nodes, single_word(*nodes), parse_node_count);
    }
    if (const auto confine = field.find("confine")) {
        stage.confinement = confinement(*confine);
    }
    if (const auto threads = field.find("placement")) {
        stage.placement = placement(*threads);
        const std::vector<std::string>& conflicting = placement_variables();
        for (const JsonField& variable : field.members_of("env")) {
            if (std::find(conflicting.begin(), conflicting.end(), variable.key()) != conflicting.end()) {
                variable.refuse(
                    fmt::format(R"({} would contradict the stage's "placement"; remove one of them)", variable.key()));
            }
        }
    }
}

Placement StageReader::placement(const JsonField& field) const
{
    field.allow_only({"cores", "threads_per_core", "policy"});
    const auto read = [&](std::string_view key, auto parse) {
        const auto member = field.find(key);
        return member ? std::optional(checked(*member, single_word(*member), parse)) : std::nullopt;
    };
    return {read("cores", parse_count), read("threads_per_core", parse_count), read("policy", parse_policy)};
}

Launcher StageReader::launcher(const JsonField& field) const
{
    constexpr std::string_view k_forms =
        R"(["ssh", "host"], {"shell": ["ssh", "host"], "folder": "/tmp"} or {"exec": ["numactl", "-l"]})";
    const auto prefix = [&](const JsonField& list) {
        if (const auto* items = list.json().as<support::Json::Array>(); items == nullptr || items->empty()) {
            list.expected(k_forms);
        }
        return arguments(list);
    };
    if (field.json().as<support::Json::Object>() == nullptr) {
        return {Launcher::Form::shell, prefix(field), std::nullopt};
    }
    field.allow_only({"shell", "exec", "folder"});
    const auto shell = field.find("shell");
    const auto exec = field.find("exec");
    const auto folder = field.find("folder");
    if (shell && !exec) {
        return {Launcher::Form::shell, prefix(*shell), folder ? std::optional(single_word(*folder)) : std::nullopt};
    }
    if (!exec || shell || folder) {
        field.expected(k_forms);
    }
    return {Launcher::Form::exec, prefix(*exec), std::nullopt};
}

Template StageReader::absolute_path(const JsonField& field) const
{
    const std::string& text = field.text();
    if (!text.starts_with('/') && !text.starts_with("{problem_dir}") && !text.starts_with("{work_dir}")) {
        field.expected("a path that starts with /, {problem_dir} or {work_dir}");
    }
    return single_word(field);
}

ConfinementSpec StageReader::confinement(const JsonField& field) const
{
    field.allow_only({"tree", "copy", "show", "read_only", "writable", "mounts"});
    ConfinementSpec spec;
    if (const auto tree = field.find("tree")) {
        spec.tree = absolute_path(*tree);
    }
    if (const auto copy = field.find("copy")) {
        spec.copy = absolute_path(*copy);
        if (!spec.tree) {
            copy->refuse(R"(the copy takes the place of nothing; add the original as "tree")");
        }
    }
    for (const JsonField& pattern : field.list_of("show")) {
        spec.shown.push_back(pattern.text());
    }
    for (const JsonField& path : field.list_of("read_only")) {
        spec.read_only.push_back(absolute_path(path));
    }
    for (const JsonField& path : field.list_of("writable")) {
        spec.writable.push_back(absolute_path(path));
    }
    if (const auto mounts = field.find("mounts")) {
        for (const JsonField& mount : mounts->items()) {
            mount.allow_only({"path", "source"});
            spec.mounts.emplace_back(absolute_path(mount.at("path")), absolute_path(mount.at("source")));
        }
    }
    return spec;
}

} // namespace lamarck::problems
