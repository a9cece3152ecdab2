#include "tools/flags/profile_guided.hpp"

#include "support/text.hpp"
#include "tools/flags/probe.hpp"
#include "tools/project/stage_json.hpp"

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using support::Json;
namespace {

struct ProfileUse {
    std::string generate;
    std::string merge; ///< A command.
    std::string use;
};

std::optional<ProfileUse> profile_use_of(const Compiler& compiler, ScratchDir& scratch)
{
    if (compiler.family == Family::icc ||
        probe(scratch, compiler, {}, {{"pgo", {"-fprofile-generate"}}}).groups.empty()) {
        return std::nullopt;
    }
    if (compiler.family == Family::gcc) {
        // Threads make the counts inexact, and the profile may come from a folder of another name.
        return ProfileUse{"-fprofile-generate", "true",
                          "-fprofile-use -fprofile-correction -Wno-missing-profile -Wno-coverage-mismatch"};
    }
    const std::string tool(support::trim(
        scratch.run(compiler.command + Words{"-print-prog-name=llvm-profdata"}, scratch.fresh("probe")).out));
    if (!support::is_plain_shell_word(tool) ||
        !scratch.run({tool, "merge", "--help"}, scratch.fresh("probe")).succeeded()) {
        return std::nullopt;
    }
    return ProfileUse{"-fprofile-generate={work_dir}/training.raw", tool + " merge -o training.profdata training.raw",
                      "-fprofile-use={work_dir}/training.profdata"};
}

/// A stage's command as a template for a shell.
std::string line_of(const Json& stage)
{
    if (const Json* line = stage.find("shell")) {
        return *line->as<std::string>();
    }
    Words words;
    for (const Json& word : *stage.find("run")->as<Json::Array>()) {
        const std::string& text = *word.as<std::string>();
        words.push_back(text == "{flags*}" || text == "{compiler*}" ? text : support::shell_quote(text));
    }
    return support::join(words, " ");
}

Json training_stage(const ProgramSetup& setup)
{
    const std::string build = support::replace_all(support::replace_all(line_of(setup.build), "{flags}", "{_training}"),
                                                   "{flags*}", "{_training*}");
    const auto enclosed = [](const std::string& line) {
        return support::contains(line, "#") ? "(" + line + "\n)" : "(" + line + ")";
    };
    Json stage = Json::object({{"name", k_training_stage},
                               {"shell", fmt::format("{}{} && {} && {{_merge*}}", k_training_guard, enclosed(build),
                                                     enclosed(line_of(setup.run)))},
                               {"produces", "training.done"},
                               {"keep", Json::Array{"training.done", "training.profdata", "*.gcda"}}});
    for (const Json* other : {&setup.build, &setup.run}) {
        if (const Json* confine = other->find("confine")) {
            stage.set("confine", *confine);
        }
        if (const Json* variables = other->find("env")) {
            for (const auto& [name, value] : *variables->as<Json::Object>()) {
                set_stage_variable(stage, name, *value.as<std::string>());
            }
        }
    }
    return stage;
}

} // namespace

void add_profile_guidance(SearchSpace& space, ProgramSetup& setup, ScratchDir& scratch, search::Listener& listener)
{
    if (!setup.links_with_flags) {
        listener.on_note(
            "Profile-guided optimisation is not searched, since the linker does not get {flags}. Give them "
            "to it too, as in LDFLAGS={flags}.");
        return;
    }
    std::vector<std::pair<std::string, ProfileUse>> uses;
    Words able;
    for (const Compiler& compiler : setup.compilers()) {
        if (auto use = profile_use_of(compiler, scratch)) {
            uses.emplace_back(compiler.name(), std::move(*use));
            able.push_back(as_constant(compiler.name()));
        }
    }
    if (uses.empty()) {
        return;
    }
    const auto by_compiler = [&](std::string ProfileUse::*part) {
        std::string choice = as_constant(uses.front().second.*part);
        for (auto use = uses.begin() + 1; use != uses.end(); ++use) {
            choice = fmt::format("({} if compiler == {} else {})", as_constant(use->second.*part),
                                 as_constant(use->first), choice);
        }
        return choice;
    };
    space.add("pgo", {"off", "on"});
    if (uses.size() <= setup.other_compilers.size()) {
        space.constraints.emplace_back(fmt::format("pgo == 'off' or compiler in [{}]", support::join(able, ", ")));
    }
    space.derived.set("_common", space.flags);
    space.derived.set("_training",
                      fmt::format("_common + ' ' + {} if pgo == 'on' else ''", by_compiler(&ProfileUse::generate)));
    space.derived.set("_merge", by_compiler(&ProfileUse::merge));
    space.flags = fmt::format("_common + (' ' + {} if pgo == 'on' else '')", by_compiler(&ProfileUse::use));
    setup.training = training_stage(setup);
}

} // namespace lamarck::tools::flags
