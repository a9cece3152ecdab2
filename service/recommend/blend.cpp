#include "service/recommend/blend.hpp"

namespace lamarck::service {

std::optional<results::Plan> BlendRecommender::plan_probes(const Subject& subject, const knowledge::Evidence& evidence,
                                                           results::Plan plan) const
{
    knowledge::require_inheritance(evidence);
    plan.only_probes = true;
    plan.skips_baseline = !subject.procedure.protocol.output;
    return plan;
}

Recommendation BlendRecommender::recommend(const knowledge::Evidence& evidence) const
{
    const knowledge::Suggestion suggestion = knowledge::suggest(evidence, m_asked);
    return {suggestion.choice.configuration, suggestion};
}

} // namespace lamarck::service
