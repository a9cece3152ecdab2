#include "tools/flags/program_setup.hpp"

#include "evaluator/cache/folder_state.hpp"
#include "evaluator/problem/resolved_problem.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using support::Json;

std::vector<Compiler> ProgramSetup::compilers() const
{
    std::vector<Compiler> all{compiler};
    all.insert(all.end(), other_compilers.begin(), other_compilers.end());
    return all;
}

void plan_inputs(ProgramSetup& setup, const Words& runs, const Words& arguments, const Words& proxy_arguments,
                 const Request& request)
{
    for (const std::string& run : runs) {
        for (const std::string& words : arguments.empty() ? Words(1) : arguments) {
            setup.inputs.emplace_back(support::trim(fmt::format("{} {}", run, words)));
        }
    }
    setup.run =
        with_line(Json::object({{"name", "run"}}),
                  setup.inputs.size() == 1 ? setup.inputs.front() : "(" + support::join(setup.inputs, ") && (") + ")");
    if (request.timeout) {
        setup.run.set("timeout", *request.timeout);
    }
    if (proxy_arguments.empty()) {
        return;
    }
    setup.proxies = proxy_arguments + arguments;
    const auto is_plain = [](const std::string& text) { return plain_words(text) == support::split_words(text); };
    if (arguments.size() != 1 || setup.run.find("run") == nullptr || !std::ranges::all_of(setup.proxies, is_plain)) {
        throw support::InputError("--proxy-args takes the place of --args; give one --args and at most one --run, "
                                  "all without quotes, redirections or other parts for a shell");
    }
}

Json with_line(Json stage, const std::string& line)
{
    stage.erase("run");
    stage.erase("shell");
    const auto words = plain_words(line);
    if (words && !words->empty() && !support::contains(words->front(), "=") && words->front() != "exec" &&
        std::none_of(words->begin(), words->end(), evaluator::is_shell_operator)) {
        stage.set("run", Json::array_of(as_templates(*words)));
    } else {
        stage.set("shell", as_template(line));
    }
    return stage;
}

void note_collisions(ProgramSetup& setup, ScratchDir& scratch, const std::filesystem::path& built)
{
    std::set<std::filesystem::path> written;
    for (const std::string& input : setup.inputs.size() > 1 ? setup.inputs : Words()) {
        const evaluator::FolderState before(built);
        scratch.run_stage(with_line(setup.run, input), "", built);
        for (const std::filesystem::path& name : before.written()) {
            if (std::filesystem::is_regular_file(built / name) && !written.insert(name).second) {
                setup.do_inputs_collide = true;
            }
        }
    }
}

std::filesystem::path make_copy(ScratchDir& scratch, const Json::Array& stages, const std::string& name)
{
    std::filesystem::path folder = scratch.fresh(name);
    for (const Json& stage : stages) {
        require_success(scratch.run_stage(stage, "", folder), "copying the files", "leave those out with --exclude");
    }
    return folder;
}

void note_library_calls(ProgramSetup& setup, const std::filesystem::path& built)
{
    const auto is_called = [&](const Words& functions) {
        return std::any_of(setup.programs.begin(), setup.programs.end(),
                           [&](const std::string& name) { return mentions(built / name, functions); });
    };
    setup.uses_openmp = is_called({"GOMP_parallel", "__kmpc_fork_call"});
    setup.uses_heap = is_called({"malloc", "calloc", "realloc", "memalign", "_Znwm", "_Znam"});
}

} // namespace lamarck::tools::flags
