#include "knowledge/generate/carry_over.hpp"

#include "knowledge/transfer/agreement.hpp"

#include <algorithm>

namespace lamarck::knowledge {
namespace {

void add_parameter(CarryOver& result, const FamilyModel& model, problems::Slot slot)
{
    const problems::Parameter& parameter = model.problem().space.parameters()[slot];
    const std::vector<ValueProfile>& profiles = model.parameters()[slot].profiles;
    const Agreement agreement = agreement_on(slot, model);
    const auto is_used = [&](std::size_t source) {
        const problems::Configuration& best =
            model.sources().surrogate(source).translation().trials.front().configuration;
        return model.sources().all()[source].winner.value_or(best).genes[slot] != problems::Gene::inactive;
    };
    // A parameter that no winner uses matters only among configurations that lose. Without a winner, as after a search
    // with fixed values, the best trial stands in.
    if (std::ranges::none_of(agreement.sources, is_used)) {
        return;
    }
    const std::size_t before = result.findings.size();
    for (const SourceGroup& group : agreement.groups) {
        if (!group.level) {
            continue;
        }
        const std::size_t level = *group.level;
        if (const double gain = group.gain_with(level, profiles); gain > 0) {
            const std::size_t agreeing = std::ranges::count_if(
                group.members, [&](std::size_t member) { return shows_gain(profiles[member], level); });
            result.findings.push_back({parameter.name, parameter.domain.value(model.candidates().levels(slot)[level]),
                                       gain, agreement.aspect, group.aspect_values, agreeing, group.members.size()});
        }
    }
    if (result.findings.size() == before) {
        (agreement.groups.empty() ? result.disputed : result.without_effect).push_back(parameter.name);
    }
}

} // namespace

std::optional<CarryOver> carry_over(std::span<const RelatedProblem> related)
{
    const auto model = model_of_whole_family(related);
    if (!model) {
        return std::nullopt;
    }
    CarryOver result{.sources = model->sources().size()};
    for (problems::Slot slot = 0; slot < model->parameters().size(); ++slot) {
        add_parameter(result, *model, slot);
    }
    std::stable_sort(result.findings.begin(), result.findings.end(),
                     [](const auto& a, const auto& b) { return a.gain > b.gain; });
    return result;
}

} // namespace lamarck::knowledge
