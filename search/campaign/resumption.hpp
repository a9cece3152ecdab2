#pragma once

#include "search/campaign/campaign.hpp"
#include "search/executors/execution_target.hpp"

/// What `resume` continues, and on what terms. Each function throws InputError with the remedy.
namespace lamarck::search {

struct Resumable {
    results::Campaign campaign;      ///< A search that belongs to none, such as a merged one, is given one.
    std::optional<std::size_t> only; ///< The part that the request names.
};

/// Keeps a mistyped name from making a new database.
void require_database(const std::filesystem::path& database);

/// Where the request names a problem file, that part gets its place.
Resumable find_resumable(const results::Reader& reader, const ResumeRequest& request);

/// The problem as it was stored, at its site, with a note if its file has been edited since.
evaluator::ResolvedProblem resolve_as_stored(const problems::Definition& definition, const ExecutionTarget& target,
                                             SearchContext context);

/// The same for a search that has begun, which is refused if commands, inputs or platform have changed.
evaluator::ResolvedProblem resolve_again(const results::Reader& reader, const results::Search& search,
                                         ExecutionTarget target, SearchContext context);

/// Applies what the request says about how evaluations run to a part's plan.
void amend(results::Plan& plan, const ResumeRequest& request);

/// Copies what amend() can change from a part's plan to that of its search.
void take_amendments(results::Plan& plan, const results::Plan& amended);

} // namespace lamarck::search
