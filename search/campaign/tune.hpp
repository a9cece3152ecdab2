#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/records.hpp"
#include "search/context.hpp"
#include "search/request.hpp"

#include <functional>

namespace lamarck::results {
class Writer;
}

/// Starting and continuing searches. Each function throws InputError or Failure, and has stored every result by then.
namespace lamarck::search {

struct SearchUsage {
    std::size_t trials = 0; ///< Of its budget.
    double seconds = 0;     ///< Under a cost budget, those that were reported.
};

struct SearchSummary {
    results::SearchKey search{};
    results::RevisionKey revision{};
    results::StopReason stop_reason{};
    std::optional<std::filesystem::path> work_folder;   ///< Where failed evaluations are kept.
    std::optional<std::filesystem::path> winner_folder; ///< Where this search's best was built.
    std::filesystem::path database{};                   ///< Where it was when the campaign ended.
    SearchUsage usage{};
};

/// A campaign of one problem.
SearchSummary tune(const SearchRequest& request, SearchContext context);

/// Asks on the standard output, and is told on the standard input.
SearchSummary ask_tell(const SearchRequest& request, SearchContext context);

// The steps of a search, from which a campaign is made.

/// The request's plan for this problem, after every check that needs no evaluation, no database and no site.
results::Plan plan_search(const SearchRequest& request, const evaluator::ResolvedProblem& resolved, Listener& listener);

/// Stores a new search. `also` is called in the same transaction.
results::Search begin_search(results::Writer& writer, results::SearchKind kind,
                             const evaluator::ResolvedProblem& resolved, results::Plan plan, Listener& listener,
                             const std::function<void(results::SearchKey)>& also = {});

/// Runs a stored search from where it stands, a new one with its proxies. A full disk is one of its endings.
SearchSummary run_search(results::Writer& writer, const results::Search& search,
                         const evaluator::ResolvedProblem& resolved, SearchContext context);

} // namespace lamarck::search
