#include "knowledge/transfer/agreement.hpp"

#include "knowledge/transfer/aspect_values.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <unordered_set>

namespace lamarck::knowledge {
namespace {

using SourceIndices = std::vector<std::size_t>;

std::size_t count_indifferent(const SourceIndices& sources, const std::vector<ValueProfile>& profiles)
{
    return std::ranges::count_if(sources, [&](std::size_t source) {
        return std::ranges::all_of(profiles[source], [](const models::Normal& regret) {
            return !is_known(regret) || regret.mean + regret.deviation <= k_negligible_regret;
        });
    });
}

bool is_opposed(std::size_t level, const SourceIndices& sources, const std::vector<ValueProfile>& profiles)
{
    return std::ranges::any_of(sources, [&](std::size_t source) { return is_clearly_worse(profiles[source][level]); });
}

double summed_regret(std::size_t level, const SourceIndices& sources, const std::vector<ValueProfile>& profiles)
{
    double sum = 0;
    for (const std::size_t source : sources) {
        sum += profiles[source][level].mean;
    }
    return sum;
}

/// Nothing if some source is clearly worse with every level.
std::optional<std::size_t> common_level(const SourceIndices& sources, const std::vector<ValueProfile>& profiles)
{
    std::optional<std::size_t> best;
    for (std::size_t level = 0; level < profiles[sources.front()].size(); ++level) {
        if (is_known(profiles[sources.front()][level]) && !is_opposed(level, sources, profiles) &&
            (!best || summed_regret(level, sources, profiles) < summed_regret(*best, sources, profiles))) {
            best = level;
        }
    }
    return best;
}

/// A level that suits all sources is kept, unless it is a compromise: each member is better with a level that others
/// oppose.
std::optional<std::size_t> level_of_group(const SourceIndices& members, const SourceIndices& able,
                                          const std::vector<ValueProfile>& profiles)
{
    const std::optional<std::size_t> own = common_level(members, profiles);
    const std::optional<std::size_t> for_all = common_level(able, profiles);
    if (!own || !for_all) {
        return own;
    }
    const bool is_compromise =
        is_opposed(*own, able, profiles) &&
        std::ranges::none_of(members, [&](std::size_t member) { return is_at_best(profiles[member][*for_all]); });
    return is_compromise ? own : for_all;
}

/// One group for each value of the aspect, and one for values that agree, which numbers must do as neighbours. Empty if
/// the sources of one value disagree.
std::vector<SourceGroup> split_by(const std::string& aspect, const std::vector<std::string>& values,
                                  const SourceIndices& able, const Sources& sources,
                                  const std::vector<ValueProfile>& profiles)
{
    const bool is_ordered =
        std::ranges::any_of(values, [](const std::string& value) { return as_numbers({value}).has_value(); });
    std::vector<SourceGroup> groups;
    for (const std::string& value : values) {
        SourceGroup group{{value}};
        std::ranges::copy_if(able, std::back_inserter(group.members), [&](std::size_t source) {
            return problems::has_aspects(sources.all()[source].position.aspects, {{aspect, value}});
        });
        if (group.members.empty()) {
            continue;
        }
        if (count_indifferent(group.members, profiles) < group.members.size()) {
            group.level = level_of_group(group.members, able, profiles);
            if (!group.level) {
                return {};
            }
        }
        const auto first = is_ordered && !groups.empty() ? groups.end() - 1 : groups.begin();
        if (const auto alike = std::ranges::find(first, groups.end(), group.level, &SourceGroup::level);
            alike != groups.end()) {
            alike->aspect_values.push_back(value);
            alike->members.insert(alike->members.end(), group.members.begin(), group.members.end());
        } else {
            groups.push_back(std::move(group));
        }
    }
    return groups;
}

VariantGrid grid_with_platforms(const Sources& sources)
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
    return grid;
}

/// By the aspect that needs the fewest groups, then gives the fewest indifferent sources a level, and then loses least.
Agreement best_split(const SourceIndices& able, const Sources& sources, const std::vector<ValueProfile>& profiles)
{
    Agreement best{able};
    std::tuple<std::size_t, std::size_t, double> lowest(SIZE_MAX, 0, 0);
    for (const auto& [aspect, values] : grid_with_platforms(sources)) {
        std::vector<SourceGroup> groups = split_by(aspect, values, able, sources, profiles);
        std::size_t indifferent = 0;
        double regret = 0;
        for (const SourceGroup& group : groups) {
            if (group.level) {
                indifferent += count_indifferent(group.members, profiles);
                regret += summed_regret(*group.level, group.members, profiles);
            }
        }
        if (const std::tuple cost(groups.size(), indifferent, regret); groups.size() > 1 && cost < lowest) {
            lowest = cost;
            best = {able, aspect, std::move(groups)};
        }
    }
    return best;
}

/// How many parameters were active, and how many values they had. Conditions and constraints make both differ between
/// variants.
std::pair<std::size_t, std::size_t> width_of(const RelatedProblem& problem)
{
    std::pair<std::size_t, std::size_t> width;
    if (problems::problem_of_proxy(problem.selection.revision.name)) {
        return width;
    }
    for (problems::Slot slot = 0; slot < problem.selection.problem.space.parameters().size(); ++slot) {
        std::unordered_set<problems::Gene> tried;
        for (const results::Reading& reading : problem.readings) {
            tried.insert(reading.configuration.genes[slot]);
        }
        tried.erase(problems::Gene::inactive);
        width.first += tried.empty() ? 0 : 1;
        width.second += tried.size();
    }
    return width;
}

} // namespace

std::unique_ptr<FamilyModel> model_of_whole_family(std::span<const RelatedProblem> related)
{
    if (related.size() < 2) {
        return nullptr;
    }
    std::vector<std::pair<std::size_t, std::size_t>> widths;
    std::ranges::transform(related, std::back_inserter(widths), width_of);
    const results::Selection& widest = related[std::ranges::max_element(widths) - widths.begin()].selection;
    const FamilyModelOptions options{.sources = {.most_sources = k_most_sources_compared, .takes_own_proxies = false}};
    auto model = FamilyModel::of(widest.problem, widest.revision.provenance.platform, related, options);
    return model && model->sources().size() > 1 ? std::move(model) : nullptr;
}

double gain_of(const std::vector<ValueProfile>& profiles, std::span<const double> shares, std::size_t level)
{
    double gain = 0;
    double variance = 0;
    for (std::size_t source = 0; source < profiles.size(); ++source) {
        const ValueProfile& profile = profiles[source];
        const double share = shares[source];
        const auto others = static_cast<double>(std::ranges::count_if(profile, is_known)) - 1;
        for (std::size_t other = 0; other < profile.size() && others > 0; ++other) {
            if (other != level && is_known(profile[other])) {
                gain += share * (profile[other].mean - profile[level].mean) / others;
                variance += std::pow(share * profile[other].deviation, 2) / others;
            }
        }
    }
    return gain > std::max(k_negligible_regret, std::sqrt(variance)) ? gain : 0;
}

bool shows_gain(const ValueProfile& profile, std::size_t level)
{
    return is_at_best(profile[level]) && gain_of({profile}, std::array{1.0}, level) > 0;
}

double SourceGroup::gain_with(std::size_t chosen, const std::vector<ValueProfile>& profiles) const
{
    std::vector<double> shares(profiles.size());
    for (const std::size_t member : members) {
        shares[member] = 1 / static_cast<double>(members.size());
    }
    return is_opposed(chosen, members, profiles) ? 0 : gain_of(profiles, shares, chosen);
}

Agreement agreement_on(problems::Slot slot, const FamilyModel& model)
{
    const std::vector<ValueProfile>& profiles = model.parameters()[slot].profiles;
    SourceIndices able;
    for (std::size_t source = 0; source < profiles.size(); ++source) {
        if (!profiles[source].empty()) {
            able.push_back(source);
        }
    }
    if (able.empty()) {
        return {};
    }
    Agreement split = best_split(able, model.sources(), profiles);
    const std::optional<std::size_t> for_all = common_level(able, profiles);
    // Where one level suits all, a single boundary may still part the sources. More than one comes from a small gain
    // that shows in some and not in others.
    if (!for_all || split.groups.size() == 2) {
        return split;
    }
    return {able, "", {{{}, able, count_indifferent(able, profiles) < able.size() ? for_all : std::nullopt}}};
}

} // namespace lamarck::knowledge
