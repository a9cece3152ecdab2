#include "analysis/findings/findings.hpp"

#include "analysis/relevance/scoring.hpp"

namespace lamarck::analysis {
namespace {

std::vector<EffectSupport> supports_of(const Effects& effects)
{
    std::vector<EffectSupport> supports(effects.parameters.size());
    for (const ParameterEffect& effect : effects.parameters) {
        supports[effect.slot] = {effect.influence == Influence::matters     ? EffectSupport::Kind::full
                                 : effect.influence == Influence::entangled ? EffectSupport::Kind::shared
                                                                            : EffectSupport::Kind::none,
                                 effect.size};
        if (effect.influence == Influence::matters && effect.best) {
            supports[effect.slot].best = effect.levels[*effect.best].level.gene;
        }
    }
    return supports;
}

} // namespace

Findings analyze(const Evidence& evidence, problems::Direction direction, int classes, std::uint64_t seed)
{
    Findings findings{evidence.trials.size(), evidence.working.size(), published_relevance(evidence, classes)};
    findings.relevance = findings.published;
    findings.failure_rules = find_failure_rules(evidence);
    if (!findings.published.shortage) {
        findings.effects = estimate_effects(evidence, direction, seed);
        findings.relevance = score_assignments(evidence, classes, supports_of(*findings.effects));
    }
    return findings;
}

Findings analyze(const results::Selection& selection, std::span<const results::Reading> readings, int classes,
                 std::uint64_t seed)
{
    return analyze(gather_evidence(selection.problem.space, readings, selection.searches),
                   selection.problem.goal.objective.direction, classes, seed);
}

Relevance relevance_of(const results::Selection& selection, std::span<const results::Reading> readings, int classes)
{
    return analyze(selection, readings, classes).relevance;
}

} // namespace lamarck::analysis
