#include "tools/flags/project.hpp"

#include "evaluator/cache/folder_state.hpp"
#include "evaluator/problem/resolved_problem.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using project::Words;
using support::Json;

std::vector<project::Compiler> Project::compilers() const
{
    std::vector<project::Compiler> all{compiler};
    all.insert(all.end(), rivals.begin(), rivals.end());
    return all;
}

void plan_inputs(Project& project, const Words& runs, const Words& arguments, const Request& request)
{
    for (const std::string& run : runs) {
        for (const std::string& words : arguments.empty() ? Words(1) : arguments) {
            project.inputs.emplace_back(support::trim(fmt::format("{} {}", run, words)));
        }
    }
    project.run = with_line(Json::object({{"name", "run"}}), project.inputs.size() == 1
                                                                 ? project.inputs.front()
                                                                 : "(" + support::join(project.inputs, ") && (") + ")");
    if (request.timeout) {
        project.run.set("timeout", *request.timeout);
    }
}

Json with_line(Json stage, const std::string& line)
{
    stage.erase("run");
    stage.erase("shell");
    const auto words = project::plain_words(line);
    if (words && !words->empty() && !support::contains(words->front(), "=") && words->front() != "exec" &&
        std::none_of(words->begin(), words->end(), evaluator::is_shell_operator)) {
        stage.set("run", Json::array_of(project::as_templates(*words)));
    } else {
        stage.set("shell", project::as_template(line));
    }
    return stage;
}

void note_collisions(Project& project, project::ScratchDir& bench, const std::filesystem::path& built)
{
    std::set<std::filesystem::path> written;
    for (const std::string& input : project.inputs.size() > 1 ? project.inputs : Words()) {
        const evaluator::FolderState before(built);
        bench.run_stage(with_line(project.run, input), "", built);
        for (const std::filesystem::path& name : before.written()) {
            if (std::filesystem::is_regular_file(built / name) && !written.insert(name).second) {
                project.do_inputs_collide = true;
            }
        }
    }
}

std::filesystem::path make_copy(project::ScratchDir& bench, const Json::Array& stages, const std::string& name)
{
    std::filesystem::path folder = bench.fresh(name);
    for (const Json& stage : stages) {
        project::require_success(bench.run_stage(stage, "", folder), "copying the files",
                                 "leave those out with --exclude");
    }
    return folder;
}

void note_calls(Project& project, const std::filesystem::path& built)
{
    const auto is_called = [&](const Words& functions) {
        return std::any_of(project.programs.begin(), project.programs.end(),
                           [&](const std::string& name) { return project::mentions(built / name, functions); });
    };
    project.uses_openmp = is_called({"GOMP_parallel", "__kmpc_fork_call"});
    project.uses_heap = is_called({"malloc", "calloc", "realloc", "memalign", "_Znwm", "_Znam"});
}

} // namespace lamarck::tools::flags
