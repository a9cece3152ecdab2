#include "service/sweep.hpp"

#include "ga/sweep/tour.hpp"
#include "problems/file/problem_file.hpp"
#include "service/build_tiers.hpp"

namespace lamarck::service {

Conclusion sweep(SearchRequest request, std::optional<std::size_t> sample, Audience audience)
{
    const Subject subject = examine(problems::load_definition(request.problem));
    require_procedure(subject);
    ga::Settings& settings = request.plan.settings;
    settings.follow({.sample = sample, .seed = settings.seed, .tiers = build_tiers(subject)});
    // A route that cannot be taken is refused here, where it leaves no empty search behind.
    const ga::Tour trial_run(subject.problem, *settings.route);
    return tune(request, audience);
}

} // namespace lamarck::service
