#include "search/campaign/sweep.hpp"

#include "evaluator/problem/build_tiers.hpp"
#include "ga/sweep/sweep_order.hpp"
#include "problems/file/problem_file.hpp"

namespace lamarck::search {

SearchSummary sweep(SearchRequest request, std::optional<std::size_t> sample, SearchContext context)
{
    const evaluator::ResolvedProblem resolved =
        evaluator::resolve(problems::load_definition(request.problem, request.variant));
    evaluator::require_procedure(resolved);
    ga::Settings& settings = request.plan.settings;
    settings.use_sweep({.sample = sample, .seed = settings.seed, .tiers = evaluator::build_tiers(resolved)});
    // Refuse an impossible sweep here, before an empty search is stored.
    const ga::SweepOrder must_be_possible(resolved.problem, *settings.sweep);
    return tune(request, context);
}

} // namespace lamarck::search
