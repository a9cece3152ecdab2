#include "tools/flags/request.hpp"

#include "problems/placement.hpp"
#include "results/output_guard/guard.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "tools/flags/problem_text.hpp"
#include "tools/flags/profile_guided.hpp"
#include "tools/flags/starts.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using search::SearchRequest;
namespace fs = std::filesystem;
using support::contains;
using support::InputError;
namespace {

void validate(const Request& request)
{
    const auto require = [](bool holds, std::string_view remedy) {
        if (!holds) {
            throw InputError(std::string(remedy));
        }
    };
    const bool is_built = !request.build.empty();
    require(is_built == request.sources.empty(),
            "name either source files, as in `lamarck flags kernel.c`, or a build, as in "
            "`lamarck flags --build 'make CFLAGS={flags}' --run ./app`");
    require(!is_built || !support::trim(request.run_text()).empty(), "--build needs --run with the command to time");
    require(!is_built || contains(request.build, "{flags}") || contains(request.build, "{flags*}"),
            "--build does not mention {flags}; write it where the flags go, as in 'make CFLAGS={flags}'");
    require(!is_built || (request.libraries.empty() && request.data.empty()),
            "--libs and --data go with source files; --build links the program itself, in a copy of the whole tree");
    require(is_built || request.run_text().empty() ||
                contains(request.run_text(), request.sources.front().stem().native()),
            "--run does not name the program, which is called like the first source file without its ending");
    const Words given = option_words("--baseline-flags", request.baseline_flags);
    require(given == support::split_words(request.baseline_flags),
            "--baseline-flags are split at spaces and cannot hold quotes; give such flags to --fixed-flags or --build");
    require(!is_built ||
                option_words("--fixed-flags", request.fixed_flags) == support::split_words(request.fixed_flags) ||
                !contains(build_template(request.build), "{flags*}"),
            "--fixed-flags with quotes cannot be split into arguments; write them into --build");
    require(!contains(" " + request.fixed_flags, " -O"),
            "the level is searched; move -O from --fixed-flags to --baseline-flags");
    require(fs::is_directory(request.tree), request.tree.string() + ": no such folder; give --tree the project's");
}

std::string name_of(const Request& request)
{
    if (!request.sources.empty()) {
        return request.sources.front().stem();
    }
    const Words words = support::split_words(request.run_text());
    auto local = std::find_if(words.begin(), words.end(), [](const auto& word) { return word.starts_with("./"); });
    if (local == words.end() && !words.empty() && contains(words[0], "/") &&
        words[0].find_first_of("=$") == std::string::npos && fs::path(words[0]).is_relative()) {
        local = words.begin();
    }
    std::string name = (local != words.end() ? fs::path(*local) : request.tree).filename();
    return name.empty() || !support::is_plain_shell_word(name) ? "program" : name;
}

std::string short_digest(std::string_view text)
{
    return support::digest_of(text).hex().substr(0, 8);
}

/// The default folder for results. It lies outside the tree, and each program of each tree has its own.
fs::path state_folder(const Request& request, const std::string& name)
{
    const evaluator::Environment environment = evaluator::current_environment();
    fs::path base = evaluator::get_variable(environment, "XDG_STATE_HOME").value_or("");
    if (!base.is_absolute()) {
        base = fs::path(evaluator::get_variable(environment, "HOME").value_or("")) / ".local/state";
    }
    if (!base.is_absolute()) {
        throw InputError("HOME is not set, so results have no place; give --db and --work-dir");
    }
    const fs::path origin =
        request.sources.empty() ? request.tree : fs::weakly_canonical(fs::absolute(request.sources[0]));
    return base / "lamarck" / (name + "-" + short_digest(origin.native()));
}

void resolve_paths(Request& request, const std::string& name)
{
    SearchRequest& search = request.search;
    if (search.work_dir.empty()) {
        search.work_dir = state_folder(request, name) / "work";
    }
    if (search.database.empty()) {
        search.database = state_folder(request, name) / "lamarck.db";
        std::error_code ignored; // Opening the database reports it.
        fs::create_directories(search.database.parent_path(), ignored);
    }
    for (fs::path* path : {&search.work_dir, &search.database, &search.problem}) {
        *path = path->empty() ? *path : fs::weakly_canonical(fs::absolute(*path / "").parent_path());
    }
    // A run writes to the copy, also by the tree's absolute path.
    if (const fs::path file = request.comparison.file;
        file.is_absolute() && support::lies_within(fs::weakly_canonical(file), request.tree)) {
        request.comparison.file = fs::weakly_canonical(file).lexically_relative(request.tree);
    }
    if (!request.build.empty() && request.tree == search.work_dir) {
        throw InputError("--work-dir is the tree itself, which is copied; give a folder of its own");
    }
    if (fs::is_regular_file(search.problem) && !mentions(search.problem, {std::string(k_heading)})) {
        throw InputError(search.problem.string() + ": is a file of yours; give --write-problem another name");
    }
    results::guard_output({"--write-problem", search.problem, results::OutputKind::problem},
                          {.databases = {search.database}});
}

/// The launcher or variable by which the run command places threads itself, if there is one.
std::optional<std::string> placement_word(const Request& request)
{
    for (const std::string& word : support::split_words(request.run_text())) {
        std::string name = fs::path(word.substr(0, word.find('='))).filename();
        if (support::is_among(name, problems::placement_variables() +
                                        Words{"mpirun", "mpiexec", "srun", "taskset", "numactl"})) {
            return name;
        }
    }
    return std::nullopt;
}

} // namespace

TreeSpec Request::tree_spec() const
{
    TreeSpec spec{tree, search.database, {search.work_dir, search.problem}, excluded};
    if (!comparison.file.empty()) {
        spec.own_paths.push_back((tree / comparison.file).lexically_normal());
    }
    return spec;
}

std::string Request::run_text() const
{
    return support::join(runs, " ");
}

SearchRequest prepare(Request request, search::SearchContext context)
{
    validate(request);
    request.tree = fs::canonical(request.tree);
    std::string name = name_of(request);
    resolve_paths(request, name);

    ScratchDir scratch(request.search.work_dir, context.interrupt);
    const Protection protection(request.tree, request.search.work_dir, request.is_unconfined);
    scratch.confine(protection);
    ProgramSetup setup = request.sources.empty() ? inspect_build(request, protection, scratch, context.listener)
                                                 : inspect_sources(request, protection, scratch, context.listener);
    SearchSpace space;
    add_compiler_flags(space, request, setup, scratch, context.listener);
    add_profile_guidance(space, setup, scratch, context.listener);
    add_allocators(space, setup, scratch);
    if (setup.uses_openmp && !request.leaves_threads) {
        if (const auto word = placement_word(request)) {
            context.listener.on_note(fmt::format("Threads are not tuned, since --run uses {}.", *word));
        } else {
            add_threads(space, setup.run);
        }
    }
    add_huge_pages(space, setup.run);

    const std::string text = problem_text(name, request, setup, space);
    SearchRequest& search = request.search;
    if (search.start_files.empty()) {
        search.suggested_starts = expert_starts(space, setup);
    }
    if (search.problem.empty()) {
        // Named by content, so that a search with other options leaves this one's file for `resume`.
        search.problem = search.work_dir / fmt::format("{}-{}.json", name, short_digest(text));
    }
    support::write_atomically(search.problem, text);
    context.listener.on_note("The problem is " + search.problem.string());
    return search;
}

} // namespace lamarck::tools::flags
