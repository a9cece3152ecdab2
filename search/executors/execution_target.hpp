#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "search/context.hpp"

/// Where a problem's stages run: on this machine, or on the nodes of the Slurm allocation that we are in.
namespace lamarck::search {

struct ExecutionTarget {
    results::NodeUse use;
    std::filesystem::path work_dir;
    std::string platform; ///< Among unlike nodes, those to take. By default it is the commonest kind.
};

/// Makes sure that the stages can be run and measured there. In an allocation the problem gets its nodes, and their
/// machine and platform; nodes that do not answer or are of another platform are left out, with a note.
/// Throws InputError, Failure and Cancelled.
void choose_target(evaluator::ResolvedProblem& resolved, const ExecutionTarget& request, SearchContext context);

/// Throws the InputError with which choose_target() would refuse a batch job of that many nodes.
void require_fit(const evaluator::ResolvedProblem& resolved, const results::NodeUse& use, std::size_t job_nodes);

/// Gives the plan a job for each slot of the problem's nodes, unless the user has chosen their number.
void fit_jobs(results::Plan& plan, const evaluator::ResolvedProblem& resolved);

} // namespace lamarck::search
