#include "support/error.hpp"
#include "support/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "tools/flags/other_compilers.hpp"
#include "tools/flags/program_setup.hpp"
#include "tools/flags/run_data.hpp"

#include <algorithm>
#include <set>

namespace lamarck::tools::flags {
using namespace project;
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
        const auto language = language_of(source);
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
Words with_absolute_paths(Words flags)
{
    const Words take_path{"-I", "-L", "-isystem", "-iquote", "-include"};
    std::string before;
    std::error_code ignored;
    for (std::string& flag : flags) {
        if (flag.size() > 2 && (flag.starts_with("-I") || flag.starts_with("-L"))) {
            flag = flag.substr(0, 2) + full_path(flag.substr(2));
        } else if (support::is_among(before, take_path) ? fs::exists(flag, ignored)
                                                        : fs::is_regular_file(flag, ignored)) {
            flag = full_path(flag);
        }
        before = flag;
    }
    return flags;
}

/// Whether the sources that `command` compiles use OpenMP, or their headers other than the system's.
bool needs_openmp(ScratchDir& scratch, const Words& command, const Words& sources)
{
    static const support::Pattern k_path(R"((?<!\S)/(?:\\.|[^\s\\])+)");
    if (std::any_of(sources.begin(), sources.end(), asks_for_openmp)) {
        return true;
    }
    const std::string rules = scratch.run(command + sources + Words{"-MM"}, scratch.fresh("probe")).out;
    const auto headers = k_path.find_all(rules);
    return std::any_of(headers.begin(), headers.end(), [](std::string_view path) {
        const std::string name = support::replace_all(support::replace_all(path, "\\ ", " "), "\\#", "#");
        return asks_for_openmp(support::replace_all(name, "$$", "$"));
    });
}

/// A C++ driver would compile C files as C++, while the others go by each file's ending.
Language driver_for(const std::set<Language>& languages)
{
    return languages.contains(Language::fortran) ? Language::fortran : *languages.begin();
}

void try_out(const Request& request, ScratchDir& scratch, ProgramSetup& setup)
{
    const fs::path folder = make_copy(scratch, setup.copy, "trial");
    require_success(
        scratch.run_stage(setup.build, request.baseline_flags, folder), "compiling with the baseline's flags",
        "check --baseline-flags, give include folders and macros to --fixed-flags, and libraries to --libs");
    note_library_calls(setup, folder);
    if (!request.is_dry_run) {
        require_success(scratch.run_stage(setup.run, "", folder), "the program",
                        "it runs in a folder of its own, so give its arguments to --args, and to --data the files "
                        "that it reads by relative paths or changes");
        note_collisions(setup, scratch, folder);
    }
}

} // namespace

ProgramSetup inspect_sources(const Request& request, Protection protection, ScratchDir& scratch,
                             search::Listener& listener)
{
    const std::set<Language> languages = languages_of(request.sources);
    const Language language = driver_for(languages);
    const Words named = option_words("--compiler", request.compilers.empty() ? "" : request.compilers.front());
    ProgramSetup setup{identify(scratch, named.empty() ? default_compiler(language) : named, language)};
    const Compiler& compiler = setup.compiler;

    Words sources(request.sources.size());
    std::transform(request.sources.begin(), request.sources.end(), sources.begin(), full_path);
    Words fixed = with_absolute_paths(option_words("--fixed-flags", request.fixed_flags));
    Words libraries = with_absolute_paths(option_words("--libs", request.libraries));
    if (languages.contains(Language::cpp) && language != Language::cpp) {
        libraries.emplace_back("-lstdc++");
    }
    if (language == Language::c && !support::is_among("-lm", libraries)) {
        libraries.emplace_back("-lm");
    }

    const bool is_gfortran = language == Language::fortran && compiler.family == Family::gcc;
    const Words preprocess = support::split_words(request.baseline_flags + (is_gfortran ? " -cpp" : ""));
    if (!support::contains(request.fixed_flags + request.baseline_flags, "openmp") &&
        needs_openmp(scratch, compiler.command + preprocess + fixed, sources)) {
        fixed.emplace_back(compiler.is_intel() ? "-qopenmp" : "-fopenmp");
    }

    for (const std::string& source : sources) {
        protection.add(source);
    }
    const std::string program = request.sources.front().stem();
    const Words rest = fixed + sources + Words{"-o", program} + libraries;
    setup.programs = {program};
    const auto build_with = [&](const Words& command) {
        Json stage = Json::object({{"name", "build"},
                                   {"run", Json::array_of(command + Words{"{flags*}"} + as_templates(rest))},
                                   {"produces", as_template(program)}});
        protection.keep_read_only(stage);
        return stage;
    };
    setup.build = build_with(as_templates(compiler.command));
    plan_run_with_data(request, protection, setup);
    try_out(request, scratch, setup);
    add_other_compilers(setup, request, scratch, listener, [&](const Compiler& other) -> std::optional<std::string> {
        const auto result =
            scratch.run_stage(build_with(as_templates(other.command)), request.baseline_flags, scratch.fresh("trial"));
        return result.succeeded() ? std::nullopt : std::optional("the sources do not build with it");
    });
    if (!setup.other_compilers.empty()) {
        setup.build = build_with({"{compiler*}"});
    }
    return setup;
}

} // namespace lamarck::tools::flags
