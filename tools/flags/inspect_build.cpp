#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/flags/other_compilers.hpp"
#include "tools/flags/trial_build.hpp"
#include "tools/project/compiler_wrappers.hpp"
#include "tools/project/stage_json.hpp"
#include "tools/project/tree_copy.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using search::Listener;
namespace fs = std::filesystem;
using support::contains;
using support::InputError;
using support::Json;
namespace {

/// These change the machine code of any program, even if the build puts its own -O behind them.
constexpr std::string_view k_contrast_flags = " -O0 -fstack-protector-all -fno-omit-frame-pointer";

constexpr std::string_view k_copy_folder = "{work_dir}";

void require_unconfigured(const Request& request)
{
    if (fs::exists(request.tree / "CMakeCache.txt")) {
        throw InputError(fmt::format("{}: CMake has configured this folder, and refuses to use a copy of it; give "
                                     "clean sources to --tree, and run cmake in --build",
                                     request.tree.string()));
    }
}

/// What looks left from an earlier build: objects that have a source, and the programs that --run names.
std::set<fs::path> leftovers(const Request& request, const Listing& listing)
{
    std::set<fs::path> stems;
    for (const fs::path file : listing.files) {
        if (language_of(file)) {
            stems.insert({file.stem(), file.filename()});
        }
    }
    std::set<fs::path> named;
    for (const std::string& word : support::split_words(request.run_text())) {
        named.insert(fs::path(word).lexically_normal());
    }
    std::set<fs::path> found;
    for (const fs::path file : listing.files) {
        if ((file.extension() == ".o" && stems.contains(file.stem())) ||
            (named.contains(file) && kind_of(listing.root / file) == FileKind::program)) {
            found.insert(file);
        }
    }
    return found;
}

/// The programs and shared libraries that a build wrote.
struct Products {
    Words programs;
    bool flags_matter = false;
};

Products compare(const TrialBuild& baseline, const TrialBuild& contrast)
{
    Products products;
    for (const auto& [name, file] : baseline.written) {
        const auto other = contrast.written.find(name);
        const bool is_same = other != contrast.written.end() && other->second.content == file.content;
        if (file.kind == FileKind::program && !is_build_system_probe(name)) {
            products.programs.push_back(name);
            products.flags_matter = products.flags_matter || !is_same;
        }
    }
    return products;
}

void require_effect(const Products& products, const std::vector<CompilerLog::Call>& calls)
{
    if (products.programs.empty()) {
        throw InputError("--build wrote no program or shared library in the copy of the tree, so flags have no effect; "
                         "name the target, or start the command with `make clean &&` if it takes all for up to date");
    }
    // Different bytes prove nothing if a program embeds its build time, so the calls are checked too.
    const bool are_lost =
        !calls.empty() && std::none_of(calls.begin(), calls.end(), [](const auto& call) { return call.has_flags; });
    if (!products.flags_matter || are_lost) {
        throw InputError(fmt::format("the flags have no effect on {}; put {{flags}} into the variable that the build "
                                     "hands to the compiler (CFLAGS, CXXFLAGS, FFLAGS or its own), and write it behind "
                                     "`make`, where it overrides the Makefile",
                                     support::join(products.programs, ", ")));
    }
}

/// A program that the build leaves alone may still load a library that it makes. Otherwise it is just an old one.
void require_rebuilt(const Request& request, const std::set<fs::path>& old, const Products& products)
{
    const auto is_used = [&](const std::string& name) {
        return contains(name, ".so") || contains(request.run_text(), name);
    };
    for (const fs::path& file : old) {
        if (file.extension() != ".o" && std::none_of(products.programs.begin(), products.programs.end(), is_used)) {
            throw InputError(fmt::format("the flags have no effect on {}, since --build makes only {}; name the target",
                                         file.string(), support::join(products.programs, ", ")));
        }
    }
}

Compiler find_compiler(const Request& request, ScratchDir& scratch, const std::vector<CompilerLog::Call>& calls)
{
    const auto call = std::find_if(calls.begin(), calls.end(), [](const auto& one) { return one.has_flags; });
    if (const Words named = option_words("--compiler", request.compilers.empty() ? "" : request.compilers.front());
        !named.empty()) {
        const Language guess = contains(named.back(), "++") ? Language::cpp : Language::c;
        return identify(scratch, named, call != calls.end() ? call->language : guess);
    }
    if (call == calls.end()) {
        throw InputError("cannot tell which compiler --build calls; name it with --compiler");
    }
    return identify(scratch, {call->compiler}, call->language);
}

/// The build's own libraries come before those that are installed.
void set_library_path(ProgramSetup& setup)
{
    Words folders;
    for (const fs::path program : setup.programs) {
        const std::string folder = "{work_dir}/" + as_template(program.parent_path().native());
        if (contains(program.filename().native(), ".so") && !support::is_among(folder, folders)) {
            folders.push_back(folder);
        }
    }
    const std::string rest = evaluator::get_variable(evaluator::current_environment(), "LD_LIBRARY_PATH").value_or("");
    if (!folders.empty()) {
        const std::string path = support::join(folders, ":") + (rest.empty() ? "" : ":" + as_template(rest));
        set_stage_variable(setup.run, "LD_LIBRARY_PATH", path);
    }
}

/// The compiled files that a build writes. Old versions of them must not be copied. A folder that the tree lacks is
/// listed in place of its content.
std::set<fs::path> own_files(const TrialBuild& build, const Listing& listing)
{
    const std::set<fs::path> folders(listing.folders.begin(), listing.folders.end());
    std::set<fs::path> paths;
    for (const auto& [name, file] : build.written) {
        fs::path path = name;
        if (file.kind != FileKind::other || path.extension() == ".d") {
            while (path.has_parent_path() && !folders.contains(path.parent_path())) {
                path = path.parent_path();
            }
            paths.insert(path);
        }
    }
    return paths;
}

/// Two builds with different flags.
struct TrialBuilds {
    Json stage;
    TrialBuild baseline;
    Products products;
    std::vector<CompilerLog::Call> calls;
    bool links_with_flags = true;
};

TrialBuilds try_builds(const Request& request, ScratchDir& scratch, const Listing& listing, const Json& copy,
                       Json stage)
{
    const std::string flags = request.baseline_flags + " " + request.fixed_flags;
    const CompilerLog log(scratch.fresh("watch"));
    const TrialBuild contrast =
        try_build(scratch, listing, copy, stage, fmt::format("{}{} {}", flags, k_contrast_flags, CompilerLog::k_mark),
                  log.folder());
    std::vector<CompilerLog::Call> calls = log.calls();
    const bool links_with_flags = !log.links_without_flags();
    const auto shown = calls_in(contrast.result.out);
    calls.insert(calls.end(), shown.begin(), shown.end());
    TrialBuild baseline = try_build(scratch, listing, copy, stage, flags, log.folder());
    Products products = compare(baseline, contrast);
    return {std::move(stage), std::move(baseline), std::move(products), std::move(calls), links_with_flags};
}

/// A build is shown the excluded files only if it fails without them, since they may be what must not be compiled.
TrialBuilds find_working_build(const Request& request, const Protection& protection, ScratchDir& scratch,
                               const Listing& listing, const Json& copy)
{
    const auto try_showing = [&](const Words& shown) {
        Json stage = Json::object({{"name", "build"}, {"shell", build_template(request.build)}});
        protection.redirect(stage, k_copy_folder, shown);
        return try_builds(request, scratch, listing, copy, std::move(stage));
    };
    TrialBuilds builds = try_showing({});
    if (!builds.baseline.result.succeeded() && !request.excluded.empty()) {
        builds = try_showing(plain_patterns(request.excluded));
    }
    require_success(builds.baseline.result, "--build",
                    "it runs in a copy of the tree, which --tree can widen. Flags that {flags} displaces from the "
                    "Makefile go to --fixed-flags" +
                        protection.hint());
    return builds;
}

/// A run is shown the excluded files unless it fails with them, since they are mostly its input data.
void find_working_run(const Request& request, const Protection& protection, ScratchDir& scratch, const fs::path& built,
                      ProgramSetup& setup)
{
    protection.redirect(setup.run, k_copy_folder, plain_patterns(request.excluded));
    if (request.is_dry_run) {
        return;
    }
    const evaluator::ProcessResult result = scratch.run_stage(setup.run, "", built);
    if (result.end == evaluator::ProcessResult::End::exited && result.code != 0 && !request.excluded.empty()) {
        protection.redirect(setup.run, k_copy_folder, {});
        if (scratch.run_stage(setup.run, "", built).succeeded()) {
            return;
        }
    }
    require_success(result, "--run",
                    fmt::format("it starts in a copy of the tree, where --build made {}{}",
                                support::join(setup.programs, ", "), protection.hint()));
}

void note_openmp(ProgramSetup& setup, const Listing& listing, const fs::path& built, Listener& listener)
{
    note_library_calls(setup, built);
    const auto is_parallel = [&](const fs::path& file) {
        return language_of(file) && asks_for_openmp(listing.root / file);
    };
    if (!setup.uses_openmp && std::any_of(listing.files.begin(), listing.files.end(), is_parallel)) {
        listener.on_note(
            "Warning: the sources use OpenMP, but the program is built without it. If {flags} has displaced "
            "it from the Makefile, add --fixed-flags=-fopenmp.");
    }
}

void note_later_level(ProgramSetup& setup, const std::vector<CompilerLog::Call>& calls, Listener& listener)
{
    const auto is_overridden = [](const CompilerLog::Call& call) { return !call.later_level.empty(); };
    const auto overridden = std::find_if(calls.begin(), calls.end(), is_overridden);
    if (overridden == calls.end()) {
        return;
    }
    // CMake also tries the compiler, without its build type's flags.
    const auto count = std::count_if(calls.begin(), calls.end(), is_overridden);
    const bool is_general =
        2 * count >= std::count_if(calls.begin(), calls.end(), [](const auto& call) { return call.has_flags; });
    setup.later_level = is_general ? overridden->later_level : "";
    listener.on_note(
        fmt::format("Warning: the build puts {} behind {{flags}}{}. Put {{flags}} last to have the level searched "
                    "throughout; with CMake, into CMAKE_<LANG>_FLAGS_RELEASE.",
                    overridden->later_level, is_general ? ", which overrides any other level" : " for some files"));
}

/// The stage with the other compiler: in its line if that names the baseline's compiler, or else in its variables.
Json with_other_compiler(Json stage, const Compiler& own, const Compiler& other)
{
    if (const auto line =
            with_compiler(*stage.find("shell")->as<std::string>(), own.name(), as_template(other.name()))) {
        stage.set("shell", *line);
        return stage;
    }
    for (const auto& [name, value] : variables_for(other)) {
        set_stage_variable(stage, name, as_template(value));
    }
    return stage;
}

void find_other_compilers(ProgramSetup& setup, const Request& request, ScratchDir& scratch, const Listing& listing,
                          Listener& listener)
{
    add_other_compilers(setup, request, scratch, listener, [&](const Compiler& other) -> std::optional<std::string> {
        const CompilerLog log(scratch.fresh("watch"));
        const TrialBuild build = try_build(
            scratch, listing, setup.copy.front(), with_other_compiler(setup.build, setup.compiler, other),
            fmt::format("{} {} {}", request.baseline_flags, request.fixed_flags, CompilerLog::k_mark), log.folder());
        const auto variables = variables_for(other);
        for (const CompilerLog::Call& call : log.calls()) {
            const auto is_it = [&](const auto& variable) {
                return fs::path(support::split_words(variable.second).back()).filename() == call.compiler;
            };
            if (call.has_flags && std::none_of(variables.begin(), variables.end(), is_it)) {
                return fmt::format("--build calls {} whatever CC, CXX and FC say", call.compiler);
            }
        }
        return build.result.succeeded() ? std::nullopt : std::optional("--build fails with it");
    });
    if (const auto line =
            with_compiler(*setup.build.find("shell")->as<std::string>(), setup.compiler.name(), "{compiler*}");
        line && !setup.other_compilers.empty()) {
        setup.build.set("shell", *line);
    }
}

} // namespace

ProgramSetup inspect_build(const Request& request, const Protection& protection, ScratchDir& scratch,
                           Listener& listener)
{
    require_unconfigured(request);
    const Listing listing = list_tree(request.tree_spec(), [](const fs::path&) { return false; });
    const auto copy_without = [&](std::set<fs::path> paths) {
        paths.insert(listing.skipped.begin(), listing.skipped.end());
        return copy_stage(request.tree_spec(), protection, {"."}, paths);
    };
    if (!protection.is_enforced()) {
        listener.on_note(std::string(k_unconfined_warning));
    }
    const std::set<fs::path> old = leftovers(request, listing);
    TrialBuilds builds = find_working_build(request, protection, scratch, listing, copy_without(old));
    // A user who names the compiler may know of calls that cannot be seen.
    require_effect(builds.products, request.compilers.empty() ? builds.calls : std::vector<CompilerLog::Call>());
    require_rebuilt(request, old, builds.products);
    if (builds.calls.empty()) {
        builds.calls = calls_in(support::replace_all(request.build, "{flags}", CompilerLog::k_mark));
    }

    // Only now is it known which compiled files are the build's own, and which come with the project.
    ProgramSetup setup{find_compiler(request, scratch, builds.calls),
                       {copy_without(own_files(builds.baseline, listing))},
                       builds.stage,
                       {},
                       builds.products.programs};
    setup.links_with_flags = builds.links_with_flags;
    plan_inputs(setup, request.runs, request.arguments, request.proxy_arguments, request);
    note_later_level(setup, builds.calls, listener);
    setup.build.set("produces", Json::array_of(as_templates(setup.programs)));
    set_library_path(setup);
    note_openmp(setup, listing, builds.baseline.folder, listener);
    find_working_run(request, protection, scratch, builds.baseline.folder, setup);
    if (!request.is_dry_run) {
        note_collisions(setup, scratch, builds.baseline.folder);
    }
    find_other_compilers(setup, request, scratch, listing, listener);
    return setup;
}

} // namespace lamarck::tools::flags
