#include "knowledge/recommend/blend.hpp"

namespace lamarck::knowledge {

std::optional<results::Plan> BlendRecommender::plan_probes(const evaluator::ResolvedProblem& resolved,
                                                           const Evidence& evidence, results::Plan plan) const
{
    require_family_model(evidence);
    plan.only_probes = true;
    plan.skips_baseline = !resolved.procedure.protocol.output;
    return plan;
}

Recommendation BlendRecommender::recommend(const Evidence& evidence) const
{
    const Suggestion suggestion = suggest(evidence, m_asked);
    return {suggestion.choice.configuration, suggestion};
}

} // namespace lamarck::knowledge
