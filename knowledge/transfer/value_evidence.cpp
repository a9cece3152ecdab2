#include "knowledge/transfer/value_evidence.hpp"

#include "knowledge/transfer/agreement.hpp"
#include "problems/file/proxies.hpp"

#include <algorithm>

namespace lamarck::knowledge {
namespace {

constexpr double k_rounding_of_distances = 1e-9;

/// One value of a parameter, as a model numbers it.
struct ModelledValue {
    const FamilyModel& model;
    problems::Slot slot;
    std::size_t level;

    const FamilyModel::Parameter& parameter() const { return model.parameters()[slot]; }
};

std::optional<ModelledValue> find_value(const FamilyModel& model, const std::string& name, const problems::Value& value)
{
    const problems::Space& space = model.problem().space;
    const auto slot = space.find_parameter(name);
    const auto gene = slot ? space.parameters()[*slot].domain.find(value) : std::nullopt;
    if (!slot || !gene) {
        return std::nullopt;
    }
    const ModelledValue found{model, *slot, model.candidates().level_of(*slot, *gene)};
    const auto knows_it = [&](const ValueProfile& profile) {
        return !profile.empty() && is_known(profile[found.level]);
    };
    return std::ranges::any_of(found.parameter().profiles, knows_it) ? std::optional(found) : std::nullopt;
}

/// Null if it would leave out problems that the model may follow, or rank by another objective.
std::unique_ptr<FamilyModel> whole_family_of(const FamilyModel& model, std::span<const RelatedProblem> related)
{
    const std::size_t count = std::ranges::count_if(
        related, [](const RelatedProblem& one) { return !problems::problem_of_proxy(one.selection.revision.name); });
    auto whole = count <= k_most_sources_compared ? model_of_whole_family(related) : nullptr;
    return whole && has_objective(whole->problem(), model.problem().goal.objective) ? std::move(whole) : nullptr;
}

/// The group that is nearest to the model's problem in the agreement's aspect. Null if several are as near.
const SourceGroup* nearest_group(const Agreement& agreement, const Sources& grouped, const FamilyModel& model)
{
    if (agreement.groups.size() < 2) {
        return agreement.groups.empty() ? nullptr : &agreement.groups.front();
    }
    const AspectMetric& metric = model.sources().metric();
    const std::vector<std::string> aspects = metric.aspects();
    const std::size_t axis = std::ranges::find(aspects, agreement.aspect) - aspects.begin();
    const SourceGroup* nearest = nullptr;
    double least = std::numeric_limits<double>::infinity();
    for (const SourceGroup& group : agreement.groups) {
        for (const std::size_t member : group.members) {
            const double distance = metric.distances(model.position(), grouped.all()[member].position)[axis];
            if (distance < least - k_rounding_of_distances) {
                least = distance;
                nearest = &group;
            } else if (distance <= least + k_rounding_of_distances && nearest != &group) {
                nearest = nullptr;
            }
        }
    }
    return nearest;
}

void add_attribution(ValueEvidence& evidence, const ModelledValue& value, const FamilyModel& model)
{
    const std::vector<ValueProfile>& profiles = value.parameter().profiles;
    const Sources& sources = value.model.sources();
    const Agreement agreement = agreement_on(value.slot, value.model);
    const SourceGroup* group = nearest_group(agreement, sources, model);
    const bool holds = group != nullptr && group->level && group->gain_with(*group->level, profiles) > 0 &&
                       group->gain_with(value.level, profiles) > 0;
    if (holds) {
        evidence.gain = group->gain_with(value.level, profiles);
        evidence.aspect = agreement.aspect.empty()
                              ? Aspects()
                              : Aspects{{agreement.aspect, model.position().aspects.at(agreement.aspect)}};
    }
    for (const std::size_t source : holds ? group->members : agreement.sources) {
        ++evidence.able;
        if (shows_gain(profiles[source], value.level)) {
            evidence.agreeing.push_back(sources.all()[source].label);
        } else if (is_clearly_worse(profiles[source][value.level])) {
            evidence.opposing.push_back(sources.all()[source].label);
        }
    }
}

} // namespace

std::vector<ValueEvidence> evidence_for_values(const FamilyModel& model, std::span<const RelatedProblem> related)
{
    const auto whole = whole_family_of(model, related);
    std::vector<ValueEvidence> all;
    for (problems::Slot slot = 0; slot < model.parameters().size(); ++slot) {
        const problems::Gene gene = model.top_configurations().front().genes[slot];
        if (gene == problems::Gene::inactive) {
            continue;
        }
        const problems::Parameter& parameter = model.problem().space.parameters()[slot];
        const ModelledValue own{model, slot, model.candidates().level_of(slot, gene)};
        ValueEvidence evidence{parameter.name, parameter.domain.value(gene),
                               gain_of(own.parameter().profiles, own.parameter().shares, own.level)};
        add_attribution(evidence, whole ? find_value(*whole, evidence.name, evidence.value).value_or(own) : own, model);
        if (evidence.gain > 0) {
            all.push_back(std::move(evidence));
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.gain > b.gain; });
    return all;
}

} // namespace lamarck::knowledge
