#include "search/campaign/sweep.hpp"

#include "evaluator/problem/build_tiers.hpp"
#include "ga/sweep/sweep_order.hpp"
#include "problems/file/problem_file.hpp"

namespace lamarck::search {

Conclusion sweep(SearchRequest request, std::optional<std::size_t> sample, Audience audience)
{
    const evaluator::Subject subject = evaluator::examine(problems::load_definition(request.problem));
    evaluator::require_procedure(subject);
    ga::Settings& settings = request.plan.settings;
    settings.follow({.sample = sample, .seed = settings.seed, .tiers = evaluator::build_tiers(subject)});
    // A route that cannot be taken is refused here, where it leaves no empty search behind.
    const ga::Tour trial_run(subject.problem, *settings.route);
    return tune(request, audience);
}

} // namespace lamarck::search
