#pragma once

#include "search/campaign/campaign.hpp"
#include "search/executors/execution_target.hpp"

/// Finds what `resume` continues, and checks that it may. Each function throws InputError that says what to do.
namespace lamarck::search {

struct Resumable {
    results::Campaign campaign;      ///< A search that belongs to none, such as a merged one, is given one.
    std::optional<std::size_t> only; ///< The part that the request names.
};

/// Keeps a mistyped name from making a new database.
void require_database(const std::filesystem::path& database);

/// If the request names a problem file, its path replaces the stored one.
Resumable find_resumable(const results::Reader& reader, const ResumeRequest& request);

/// Resolves the stored definition for the target, with a note if the problem file has been edited since.
evaluator::ResolvedProblem resolve_as_stored(const problems::Definition& definition, const ExecutionTarget& target,
                                             SearchContext context);

/// The same for a search that has begun, which is refused if commands, inputs or platform have changed.
evaluator::ResolvedProblem resolve_again(const results::Reader& reader, const results::Search& search,
                                         ExecutionTarget target, SearchContext context);

/// Applies the request's number of jobs and use of Slurm to a part's plan.
void apply_overrides(results::Plan& plan, const ResumeRequest& request);

/// Copies the members that apply_overrides() can change.
void copy_overrides(results::Plan& plan, const results::Plan& source);

} // namespace lamarck::search
