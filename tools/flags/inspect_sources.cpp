#include "support/error.hpp"
#include "support/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "tools/flags/other_compilers.hpp"
#include "tools/flags/project.hpp"
#include "tools/flags/run_data.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using project::as_templates;
using project::Language;
using project::option_words;
using project::ScratchDir;
using project::Words;
namespace fs = std::filesystem;
using support::InputError;
using support::Json;
namespace {

std::string full_path(const fs::path& path)
{
    return fs::absolute(path).lexically_normal();
}

std::set<Language> languages_of(const std::vector<fs::path>& sources)
{
    std::set<Language> languages;
    for (const fs::path& source : sources) {
        const auto language = project::language_of(source);
        if (std::error_code ignored; !fs::is_regular_file(source, ignored)) {
            throw InputError(source.string() + ": no such file; name the program's source files");
        }
        if (!language) {
            throw InputError(source.string() + ": the name is not that of a C, C++ or Fortran source; give objects and "
                                               "libraries to --libs, and the program's arguments to --args");
        }
        languages.insert(*language);
    }
    return languages;
}

/// The compiler runs in another folder, so the paths among flags must not be relative.
Words anchored(Words flags)
{
    const Words take_path{"-I", "-L", "-isystem", "-iquote", "-include"};
    std::string before;
    std::error_code ignored;
    for (std::string& flag : flags) {
        if (flag.size() > 2 && (flag.starts_with("-I") || flag.starts_with("-L"))) {
            flag = flag.substr(0, 2) + full_path(flag.substr(2));
        } else if (project::is_among(before, take_path) ? fs::exists(flag, ignored)
                                                        : fs::is_regular_file(flag, ignored)) {
            flag = full_path(flag);
        }
        before = flag;
    }
    return flags;
}

/// Whether the sources that `command` compiles use OpenMP, or their headers other than the system's.
bool needs_openmp(ScratchDir& bench, const Words& command, const Words& sources)
{
    static const support::Pattern k_path(R"((?<!\S)/(?:\\.|[^\s\\])+)");
    if (std::any_of(sources.begin(), sources.end(), project::asks_for_openmp)) {
        return true;
    }
    const std::string rules = bench.run(command + sources + Words{"-MM"}, bench.fresh("probe")).out;
    const auto headers = k_path.find_all(rules);
    return std::any_of(headers.begin(), headers.end(), [](std::string_view path) {
        const std::string name = support::replace_all(support::replace_all(path, "\\ ", " "), "\\#", "#");
        return project::asks_for_openmp(support::replace_all(name, "$$", "$"));
    });
}

/// A C++ driver would compile C files as C++, while the others go by each file's ending.
Language driver_for(const std::set<Language>& languages)
{
    return languages.contains(Language::fortran) ? Language::fortran : *languages.begin();
}

void try_out(const Request& request, ScratchDir& bench, Project& project)
{
    const fs::path folder = make_copy(bench, project.copy, "trial");
    project::require_success(
        bench.run_stage(project.build, request.baseline_flags, folder), "compiling with the baseline's flags",
        "check --baseline-flags, give include folders and macros to --fixed-flags, and libraries to --libs");
    note_calls(project, folder);
    if (!request.is_dry_run) {
        project::require_success(
            bench.run_stage(project.run, "", folder), "the program",
            "it runs in a folder of its own, so give its arguments to --args, and to --data the files "
            "that it reads by relative paths or changes");
        note_collisions(project, bench, folder);
    }
}

} // namespace

Project inspect_sources(const Request& request, project::Protection protection, ScratchDir& bench,
                        search::Listener& listener)
{
    const std::set<Language> languages = languages_of(request.sources);
    const Language language = driver_for(languages);
    const Words named = option_words("--compiler", request.compilers.empty() ? "" : request.compilers.front());
    Project project{project::identify(bench, named.empty() ? project::default_compiler(language) : named, language)};
    const project::Compiler& compiler = project.compiler;

    Words sources(request.sources.size());
    std::transform(request.sources.begin(), request.sources.end(), sources.begin(), full_path);
    Words fixed = anchored(option_words("--fixed-flags", request.fixed_flags));
    Words libraries = anchored(option_words("--libs", request.libraries));
    if (languages.contains(Language::cpp) && language != Language::cpp) {
        libraries.emplace_back("-lstdc++");
    }
    if (language == Language::c && !project::is_among("-lm", libraries)) {
        libraries.emplace_back("-lm");
    }

    const bool is_gfortran = language == Language::fortran && compiler.family == project::Family::gcc;
    const Words preprocess = support::split_words(request.baseline_flags + (is_gfortran ? " -cpp" : ""));
    if (!support::contains(request.fixed_flags + request.baseline_flags, "openmp") &&
        needs_openmp(bench, compiler.command + preprocess + fixed, sources)) {
        fixed.emplace_back(compiler.is_intel() ? "-qopenmp" : "-fopenmp");
    }

    for (const std::string& source : sources) {
        protection.add(source);
    }
    const std::string program = request.sources.front().stem();
    const Words rest = fixed + sources + Words{"-o", program} + libraries;
    project.programs = {program};
    const auto build_with = [&](const Words& command) {
        Json stage = Json::object({{"name", "build"},
                                   {"run", Json::array_of(command + Words{"{flags*}"} + as_templates(rest))},
                                   {"produces", project::as_template(program)}});
        protection.keep_read_only(stage);
        return stage;
    };
    project.build = build_with(as_templates(compiler.command));
    plan_run_with_data(request, protection, project);
    try_out(request, bench, project);
    add_rivals(project, request, bench, listener, [&](const project::Compiler& rival) -> std::optional<std::string> {
        const auto result =
            bench.run_stage(build_with(as_templates(rival.command)), request.baseline_flags, bench.fresh("trial"));
        return result.succeeded() ? std::nullopt : std::optional("the sources do not build with it");
    });
    if (!project.rivals.empty()) {
        project.build = build_with({"{compiler*}"});
    }
    return project;
}

} // namespace lamarck::tools::flags
