#include "search/campaign/probes.hpp"

#include "knowledge/recommend/family_databases.hpp"

namespace lamarck::search {

std::optional<SearchSummary> probe(const evaluator::ResolvedProblem& resolved, const SearchRequest& request,
                                   const knowledge::Recommender& recommender, SearchContext context)
{
    SearchRequest search = request;
    if (search.plan.budget.value_or(0) == 0) {
        return std::nullopt;
    }
    evaluator::require_procedure(resolved);
    const auto plan = recommender.plan_probes(
        resolved, knowledge::FamilyDatabases(resolved, search.database, request.plan.knowledge).evidence(),
        search.plan);
    if (!plan) {
        context.listener.on_note(
            "Nothing is left to probe: the problem has results for all that its related problems have.");
        return std::nullopt;
    }
    search.plan = *plan;
    return tune(search, context);
}

} // namespace lamarck::search
