#include "evaluator/inputs.hpp"

#include "problems/inputs/file_state.hpp"
#include "support/files.hpp"

#include <algorithm>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// Relative where it can be, so that a project keeps its results when it is moved.
std::string input_name(const fs::path& file, const fs::path& problem_folder)
{
    const fs::path relative = file.lexically_normal().lexically_relative(problem_folder);
    const auto ups = std::count(relative.begin(), relative.end(), "..");
    const bool is_near = !relative.empty() && ups + 1 < std::distance(problem_folder.begin(), problem_folder.end());
    return is_near ? relative : file.lexically_normal();
}

} // namespace

std::set<std::string> input_names(const problems::Problem& problem, const problems::Procedure& procedure,
                                  const problems::Stage& stage)
{
    std::vector<fs::path> files = procedure.exastencils ? procedure.exastencils->sources : std::vector<fs::path>();
    for (const std::string& pattern : stage.inputs.value_or(std::vector<std::string>())) {
        const std::vector<fs::path> matches = support::glob_files(pattern);
        files.insert(files.end(), matches.begin(), matches.end());
    }
    for (const problems::FileTemplate& file : stage.files) {
        if (file.source) {
            files.push_back(*file.source);
        }
    }
    const fs::path folder = problem.definition.folder();
    std::set<std::string> names;
    for (const fs::path& file : files) {
        names.insert(input_name(file, folder));
    }
    return names;
}

std::vector<problems::Input> find_inputs(const problems::Problem& problem, const problems::Procedure& procedure)
{
    const fs::path folder = problem.definition.folder();
    std::set<std::string> names;
    for (const problems::Stage& stage : procedure.stages) {
        names.merge(input_names(problem, procedure, stage));
    }
    if (procedure.table) {
        names.insert(input_name(*procedure.table, folder));
    }
    std::vector<problems::Input> inputs;
    for (const std::string& name : names) {
        if (const auto state = problems::state_of(folder / name); state.kind == problems::FileState::Kind::file) {
            inputs.push_back({name, state.content});
        }
    }
    return inputs;
}

} // namespace lamarck::evaluator
