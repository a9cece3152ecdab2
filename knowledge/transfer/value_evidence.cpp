#include "knowledge/transfer/value_evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamarck::knowledge {
namespace {

/// True also if the parameter makes no difference to the source.
bool speaks_against(const ValueProfile& profile, std::size_t level)
{
    return !profile.empty() && (is_clearly_worse(profile[level]) ||
                                std::all_of(profile.begin(), profile.end(), [](const models::Normal& one) {
                                    return one.mean + one.deviation <= k_negligible_regret;
                                }));
}

/// Of the aspects in which every opposing source is further from the problem than some agreeing one, the one along
/// which the parameter's profile changes most; with the distance from which sources are set apart.
std::optional<std::pair<std::size_t, double>> separating_aspect(const FamilyModel::Parameter& parameter,
                                                                std::size_t level,
                                                                const std::vector<std::vector<double>>& distances)
{
    std::optional<std::pair<std::size_t, double>> found;
    for (std::size_t aspect = 0; aspect + 1 < parameter.slopes.size(); ++aspect) {
        double agreeing = std::numeric_limits<double>::infinity();
        double opposing = agreeing;
        for (std::size_t source = 0; source < distances.size(); ++source) {
            if (const ValueProfile& profile = parameter.profiles[source]; !profile.empty()) {
                agreeing = is_at_best(profile[level]) && !speaks_against(profile, level)
                               ? std::min(agreeing, distances[source][aspect])
                               : agreeing;
                opposing = speaks_against(profile, level) ? std::min(opposing, distances[source][aspect]) : opposing;
            }
        }
        if (agreeing < opposing && std::isfinite(opposing) &&
            (!found || parameter.slopes[aspect] > parameter.slopes[found->first])) {
            found.emplace(aspect, opposing);
        }
    }
    return found;
}

void add_sources(ValueEvidence& evidence, const FamilyModel& model, const FamilyModel::Parameter& parameter,
                 std::size_t level)
{
    const Sources& sources = model.sources();
    std::vector<std::vector<double>> distances;
    for (const Source& source : sources.all()) {
        distances.push_back(sources.metric().distances(model.position(), source.position));
    }
    const bool is_opposed =
        std::any_of(parameter.profiles.begin(), parameter.profiles.end(),
                    [&](const ValueProfile& one) { return !one.empty() && is_clearly_worse(one[level]); });
    const auto separating = separating_aspect(parameter, level, distances);
    if (!is_opposed && !separating) {
        evidence.aspect.emplace();
    } else if (separating) {
        const std::string name = sources.metric().aspects()[separating->first];
        const auto own = model.position().aspects.find(name);
        evidence.aspect = Aspects{
            {name, own == model.position().aspects.end() ? std::string(problems::k_unknown_platform) : own->second}};
    }
    for (std::size_t source = 0; source < sources.size(); ++source) {
        const ValueProfile& profile = parameter.profiles[source];
        if (profile.empty() || (separating && distances[source][separating->first] >= separating->second)) {
            continue;
        }
        ++evidence.able;
        if (shows_gain(profile, level)) {
            evidence.agreeing.push_back(sources.all()[source].label);
        } else if (is_clearly_worse(profile[level])) {
            evidence.opposing.push_back(sources.all()[source].label);
        }
    }
}

} // namespace

double gain_of(const std::vector<ValueProfile>& profiles, std::span<const double> shares, std::size_t level)
{
    double gain = 0;
    double variance = 0;
    for (std::size_t source = 0; source < profiles.size(); ++source) {
        const ValueProfile& profile = profiles[source];
        const double share = shares[source];
        for (std::size_t other = 0; other < profile.size() && profile.size() > 1; ++other) {
            const auto others = static_cast<double>(profile.size() - 1);
            gain += share * (profile[other].mean - profile[level].mean) / others;
            variance += other == level ? 0 : std::pow(share * profile[other].deviation, 2) / others;
        }
    }
    return gain > std::max(k_negligible_regret, std::sqrt(variance)) ? gain : 0;
}

bool shows_gain(const ValueProfile& profile, std::size_t level)
{
    return is_at_best(profile[level]) && gain_of({profile}, std::array{1.0}, level) > 0;
}

std::vector<ValueEvidence> evidence_for_values(const FamilyModel& model)
{
    std::vector<ValueEvidence> all;
    for (problems::Slot slot = 0; slot < model.parameters().size(); ++slot) {
        const problems::Gene gene = model.top_configurations().front().genes[slot];
        if (gene == problems::Gene::inactive) {
            continue;
        }
        const std::size_t level = model.candidates().level_of(slot, gene);
        if (const double gain = gain_of(model.parameters()[slot].profiles, model.parameters()[slot].shares, level);
            gain > 0) {
            const problems::Parameter& parameter = model.problem().space.parameters()[slot];
            add_sources(all.emplace_back(ValueEvidence{parameter.name, parameter.domain.value(gene), gain}), model,
                        model.parameters()[slot], level);
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.gain > b.gain; });
    return all;
}

} // namespace lamarck::knowledge
