#include "results/changes.hpp"

#include "evaluator/process/environment.hpp"
#include "problems/file/variants.hpp"
#include "problems/inputs/changes.hpp"
#include "problems/inputs/variables.hpp"
#include "results/nodes.hpp"
#include "support/error.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using evaluator::ResolvedProblem;

problems::InputRecord initial_record(const ResolvedProblem& resolved)
{
    std::error_code ignored;
    return {.problem_folder = std::filesystem::weakly_canonical(resolved.problem.definition.folder(), ignored),
            .variables = problems::inherited_variables(evaluator::current_environment(), resolved.procedure.stages,
                                                       problems::JobSize::counts)};
}

std::vector<std::string> record_changes(problems::InputRecord record, const ResolvedProblem& resolved)
{
    const problems::InputRecord now = initial_record(resolved);
    record.follow(now.problem_folder);
    std::vector<std::string> changes = describe(problems::file_changes(record), record);
    if (record.variables) {
        const std::vector<std::string> more = problems::variable_changes(*record.variables, *now.variables);
        changes.insert(changes.end(), more.begin(), more.end());
    }
    return changes;
}

std::vector<std::string> changes_since(const Search& search, const Revision& revision, problems::InputRecord record)
{
    try {
        ResolvedProblem now = evaluator::resolve(problems::reload_definition(search.definition));
        if (now.problem.name != revision.name) {
            // The file has been given to another problem.
            now = evaluator::resolve(search.definition);
        }
        if (was_on_nodes(search)) {
            now.provenance.platform = revision.provenance.platform;
        }
        if (was_on_nodes(search) && !evaluator::slurm_job()) {
            std::erase_if(record.files, [](const auto& file) { return problems::is_system_file(file.first); });
            record.variables.reset();
        }
        std::vector<std::string> changes = problems::differences(revision.provenance, now.provenance);
        // Other commands use other files.
        if (revision.provenance.recipe == now.provenance.recipe) {
            for (std::string& change : record_changes(std::move(record), now)) {
                if (std::find(changes.begin(), changes.end(), change) == changes.end()) {
                    changes.push_back(std::move(change));
                }
            }
        }
        return changes;
    } catch (const support::InputError& error) {
        return {fmt::format("the problem cannot be read any more ({})", error.what())};
    }
}

} // namespace lamarck::results
