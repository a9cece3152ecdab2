#pragma once

#include "evaluator/plan/plan.hpp"
#include "evaluator/problem/resolved_problem.hpp"
#include "search/context.hpp"
#include "support/flag.hpp"

/// Checks a problem before a search is started. Nothing is stored.
namespace lamarck::search {

/// The baseline, or a drawn configuration where there is none, changed by `settings`. Each of those is
/// `NAME=VALUE,...`, a JSON object, or a file that holds one. Throws InputError, also if the space has no valid
/// configuration.
problems::Configuration choose_configuration(const problems::Problem& problem,
                                             const std::vector<std::string>& settings);

/// What an evaluation in `folder` would write and run. `resolved` must outlive the plans.
std::vector<evaluator::StagePlan> plan_evaluation(const evaluator::ResolvedProblem& resolved,
                                                  const problems::Configuration& configuration,
                                                  const std::filesystem::path& folder);

/// The parameters that reach no command, file or variable, neither directly nor through other options.
std::vector<std::string> unused_parameters(const evaluator::ResolvedProblem& resolved);

struct Attempt {
    problems::Outcome outcome;
    std::optional<std::filesystem::path> folder; ///< Kept only if it failed.
};

/// Evaluates once, in a folder below `work_dir`. Throws like evaluator::Evaluator::evaluate.
Attempt attempt(const evaluator::ResolvedProblem& resolved, const problems::Configuration& configuration,
                const std::filesystem::path& work_dir, SearchContext context);

} // namespace lamarck::search
