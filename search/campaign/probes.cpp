#include "search/campaign/probes.hpp"

#include "knowledge/recommend/family_databases.hpp"

namespace lamarck::search {

std::optional<Conclusion> probe(const evaluator::Subject& subject, const SearchRequest& request,
                                const knowledge::Recommender& recommender, Audience audience)
{
    SearchRequest search = request;
    if (search.plan.budget.value_or(0) == 0) {
        return std::nullopt;
    }
    evaluator::require_procedure(subject);
    const auto plan = recommender.plan_probes(
        subject, knowledge::Archives(subject, search.database, request.plan.knowledge).evidence(), search.plan);
    if (!plan) {
        audience.listener.on_note("Nothing is left to probe: the problem has results for all that its siblings have.");
        return std::nullopt;
    }
    search.plan = *plan;
    return tune(search, audience);
}

} // namespace lamarck::search
