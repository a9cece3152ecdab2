#include "analysis/findings/verification.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lamarck::analysis {
using problems::Assignment;
namespace {

constexpr double k_measurable_harm = 0.1;
constexpr double k_least_verified_change = 0.01;

bool covers(const Level& level, problems::Value value)
{
    return level.kind == Level::Kind::band && value.is_number()
               ? level.low.real() <= value.real() && value.real() <= level.high.real()
               : level.value == value;
}

/// Other levels, in the order of preference: those that work, and of them the mildest that is plainly worse, or else
/// the worst.
std::vector<const LevelEffect*> replacements_for(const ParameterEffect& effect, problems::Value value, bool is_relative)
{
    const double plain = is_relative ? std::min(k_measurable_harm, effect.size / 2) : effect.size / 2;
    const auto preference = [&](const LevelEffect* level) {
        const bool is_harmful = level->change && level->against == effect.best;
        const double harm = is_harmful ? std::abs(level->change->interval.estimate) : 0;
        const bool is_plain = is_harmful && level->change->is_supported && harm >= plain;
        return std::tuple(2 * level->failures > level->trials, !is_plain, is_plain ? harm : -harm);
    };
    std::vector<const LevelEffect*> levels;
    for (const LevelEffect& level : effect.levels) {
        if (!covers(level.level, value)) {
            levels.push_back(&level);
        }
    }
    std::stable_sort(levels.begin(), levels.end(), [&](auto a, auto b) { return preference(a) < preference(b); });
    return levels;
}

/// Whether most trials with some of these values failed.
bool matches_failure_rule(const Assignment& values, std::span<const FailureRule> failure_rules)
{
    return std::any_of(failure_rules.begin(), failure_rules.end(), [&](const FailureRule& failure_rule) {
        return 2 * failure_rule.failures > failure_rule.trials &&
               std::all_of(failure_rule.parts.begin(), failure_rule.parts.end(),
                           [&](const FailureRule::Part& part) { return covers(part.level, values.get(part.name)); });
    });
}

/// `best`, with values for its inactive parameters too.
Assignment with_spare_values(const problems::Space& space, const problems::Configuration& best, const Effects& effects)
{
    Assignment values;
    for (const ParameterEffect& effect : effects.parameters) {
        const problems::Domain& domain = space.parameters()[effect.slot].domain;
        values.set(effect.name, effect.levels.empty() ? domain.value(domain.at(0))
                                                      : effect.levels[effect.best.value_or(0)].level.value);
    }
    values.set_all(space.searched(best));
    return values;
}

} // namespace

std::vector<Variant> plan_variants(const problems::Space& space, const problems::Configuration& best,
                                   const Findings& findings, std::size_t count)
{
    const Effects& effects = *findings.effects;
    const Assignment start = with_spare_values(space, best, effects);
    std::vector<Variant> variants;
    for (const Score& score : findings.relevance.scores) {
        const ParameterEffect& effect = effects.of(score.name);
        if (variants.size() == count || effect.influence > Influence::undecided ||
            best.genes[effect.slot] == problems::Gene::inactive) {
            continue;
        }
        Variant& variant = variants.emplace_back(Variant{effect.name, start.get(effect.name)});
        for (const LevelEffect* level : replacements_for(effect, variant.value, effects.is_relative)) {
            Assignment values = start;
            values.set(effect.name, level->level.value);
            const auto changed = space.match(values).configuration;
            const bool is_safe = changed && !matches_failure_rule(space.searched(*changed), findings.failure_rules);
            if (is_safe || (changed && !variant.values)) {
                variant.replacement = level->level.value;
                variant.values = space.searched(*changed);
            }
            if (is_safe) {
                break;
            }
        }
    }
    return variants;
}

const std::string& name_of(VariantConclusion conclusion)
{
    static const std::vector<std::string> names{"confirmed", "refuted", "no_difference", "fails", "untestable"};
    return names[static_cast<std::size_t>(conclusion)];
}

VariantResult compare_variant(std::span<const double> best, std::span<const double> variant,
                              problems::Direction direction, std::size_t tests)
{
    const double sign = direction == problems::Direction::minimize ? 1 : -1;
    const auto is_positive = [&](double cost) { return sign * cost > 0; };
    const bool is_relative =
        std::all_of(best.begin(), best.end(), is_positive) && std::all_of(variant.begin(), variant.end(), is_positive);
    const auto scaled = [&](std::span<const double> costs) {
        std::vector<double> values;
        for (const double cost : costs) {
            values.push_back(is_relative ? std::log(sign * cost) : sign * cost);
        }
        return values;
    };
    models::Interval change = models::shift_between(scaled(best), scaled(variant), 0.05 / static_cast<double>(tests));
    if (best.size() == 1 && variant.size() == 1) {
        change.low = change.high = change.estimate;
    }
    if (is_relative) {
        change = {std::expm1(change.estimate), std::expm1(change.low), std::expm1(change.high)};
    }
    const bool differs =
        (change.low > 0 || change.high < 0) && (!is_relative || std::abs(change.estimate) >= k_least_verified_change);
    return {!differs                     ? VariantConclusion::no_difference
            : sign * change.estimate > 0 ? VariantConclusion::confirmed
                                         : VariantConclusion::refuted,
            change, is_relative};
}

} // namespace lamarck::analysis
