#include "knowledge/recommend/published.hpp"

#include "evaluator/problem/build_tiers.hpp"

namespace lamarck::knowledge {

std::optional<results::Plan> PublishedRecommender::plan_probes(const evaluator::ResolvedProblem& resolved,
                                                               const Evidence& evidence, results::Plan plan) const
{
    ga::SweepPlan sweep{.seed = plan.settings.seed, .tiers = evaluator::build_tiers(resolved)};
    for (const auto& configuration : published::draw_probes(evidence, m_method, plan.budget.value(), sweep.seed)) {
        sweep.listed.push_back(resolved.problem.space.searched(configuration));
    }
    if (sweep.listed.empty()) {
        return std::nullopt;
    }
    plan.settings.use_sweep(std::move(sweep));
    return plan;
}

Recommendation PublishedRecommender::recommend(const Evidence& evidence) const
{
    const published::Advice advice = published::advise(evidence, m_method);
    return {advice.choice.configuration, advice};
}

published::Composition PublishedRecommender::compose(const Evidence& evidence) const
{
    return published::compose(
        published::gather_base(evidence, m_method.rating, m_method.uses_feedback, m_method.options));
}

} // namespace lamarck::knowledge
