#include "knowledge/generate/carry_over.hpp"

#include "knowledge/generate/variant_grid.hpp"
#include "knowledge/transfer/value_evidence.hpp"
#include "problems/file/variants.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lamarck::knowledge {
namespace {

constexpr std::size_t k_most_sources_compared = 64;

/// Sources that have varied a parameter, with the level at which they lose least.
struct SourceGroup {
    std::vector<std::string> aspect_values;
    std::vector<std::size_t> members;
    std::size_t level = 0;
    double regret = 0; ///< Summed.
};

/// False if some member is clearly worse with every level.
bool choose_level(SourceGroup& group, const std::vector<ValueProfile>& profiles)
{
    bool is_found = false;
    for (std::size_t level = 0; level < profiles[group.members.front()].size(); ++level) {
        double regret = 0;
        bool is_opposed = false;
        for (const std::size_t member : group.members) {
            regret += profiles[member][level].mean;
            is_opposed = is_opposed || is_clearly_worse(profiles[member][level]);
        }
        if (!is_opposed && (!is_found || regret < group.regret)) {
            group.level = level;
            group.regret = regret;
            is_found = true;
        }
    }
    return is_found;
}

/// One group for each value of the aspect, and one for neighbours that agree. Empty if a group has no level.
std::vector<SourceGroup> split_by(const std::string& aspect, const std::vector<std::string>& values,
                                  const SourceGroup& all, const Sources& sources,
                                  const std::vector<ValueProfile>& profiles)
{
    std::vector<SourceGroup> groups;
    for (const std::string& value : values) {
        SourceGroup group{{value}};
        std::copy_if(all.members.begin(), all.members.end(), std::back_inserter(group.members),
                     [&](std::size_t source) {
                         return problems::has_aspects(sources.all()[source].position.aspects, {{aspect, value}});
                     });
        if (group.members.empty()) {
            continue;
        }
        if (!choose_level(group, profiles)) {
            return {};
        }
        if (groups.empty() || groups.back().level != group.level) {
            groups.push_back(std::move(group));
            continue;
        }
        groups.back().aspect_values.push_back(value);
        groups.back().members.insert(groups.back().members.end(), group.members.begin(), group.members.end());
        groups.back().regret += group.regret;
    }
    return groups;
}

/// The aspect that needs the fewest groups, and of those the one that loses least. No groups if none explains it.
std::pair<std::string, std::vector<SourceGroup>> best_split(const SourceGroup& all, const Sources& sources,
                                                            const std::vector<ValueProfile>& profiles)
{
    std::vector<Aspects> aspects;
    for (const Source& source : sources.all()) {
        aspects.push_back(source.position.aspects);
    }
    VariantGrid grid = grid_of(aspects);
    for (const Aspects& one : aspects) {
        if (const auto platform = one.find("platform");
            platform != one.end() && !support::is_among(platform->second, grid["platform"])) {
            grid["platform"].push_back(platform->second);
        }
    }
    std::pair<std::string, std::vector<SourceGroup>> best;
    std::pair<std::size_t, double> lowest(SIZE_MAX, 0);
    for (const auto& [aspect, values] : grid) {
        std::vector<SourceGroup> groups = split_by(aspect, values, all, sources, profiles);
        std::pair cost(groups.size(), 0.0);
        for (const SourceGroup& group : groups) {
            cost.second += group.regret;
        }
        if (groups.size() > 1 && cost < lowest) {
            lowest = cost;
            best = {aspect, std::move(groups)};
        }
    }
    return best;
}

void add_parameter(CarryOver& result, const FamilyModel& model, problems::Slot slot)
{
    const problems::Parameter& parameter = model.problem().space.parameters()[slot];
    const std::vector<ValueProfile>& profiles = model.parameters()[slot].profiles;
    SourceGroup all;
    for (std::size_t source = 0; source < profiles.size(); ++source) {
        if (!profiles[source].empty()) {
            all.members.push_back(source);
        }
    }
    const auto is_used = [&](const Source& source) {
        return source.winner && source.winner->genes[slot] != problems::Gene::inactive;
    };
    // A parameter that no winner uses matters only among configurations that lose.
    if (all.members.empty() || std::none_of(model.sources().all().begin(), model.sources().all().end(), is_used)) {
        return;
    }
    const auto [aspect, groups] = choose_level(all, profiles) ? std::pair(std::string(), std::vector{all})
                                                              : best_split(all, model.sources(), profiles);
    const std::size_t before = result.findings.size();
    for (const SourceGroup& group : groups) {
        std::vector<double> shares(profiles.size());
        std::size_t agreeing = 0;
        for (const std::size_t member : group.members) {
            shares[member] = 1 / static_cast<double>(group.members.size());
            agreeing += shows_gain(profiles[member], group.level) ? 1 : 0;
        }
        if (const double gain = gain_of(profiles, shares, group.level); gain > 0) {
            result.findings.push_back({parameter.name,
                                       parameter.domain.value(model.candidates().levels(slot)[group.level]), gain,
                                       aspect, group.aspect_values, agreeing, group.members.size()});
        }
    }
    if (result.findings.size() == before) {
        (groups.empty() ? result.disputed : result.without_effect).push_back(parameter.name);
    }
}

/// Some parameters are active only in some variants.
std::size_t active_parameters(const RelatedProblem& problem)
{
    std::vector<bool> is_active(problem.selection.problem.space.parameters().size());
    for (const results::Reading& reading : problem.readings) {
        for (problems::Slot slot = 0; slot < is_active.size(); ++slot) {
            is_active[slot] = is_active[slot] || reading.configuration.genes[slot] != problems::Gene::inactive;
        }
    }
    return std::count(is_active.begin(), is_active.end(), true);
}

} // namespace

std::optional<CarryOver> carry_over(std::span<const RelatedProblem> related)
{
    if (related.size() < 2) {
        return std::nullopt;
    }
    const results::Selection& widest = std::ranges::max_element(related, {}, active_parameters)->selection;
    FamilyModelOptions options;
    options.sources.most_sources = k_most_sources_compared;
    const auto model = FamilyModel::of(widest.problem, widest.revision.provenance.platform, related, options);
    if (!model || model->sources().size() < 2) {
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
