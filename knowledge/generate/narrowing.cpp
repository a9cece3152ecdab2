#include "knowledge/generate/narrowing.hpp"

#include "problems/fixing/conflicts.hpp"
#include "problems/space/size.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::knowledge {
using problems::Configuration;
using problems::Gene;
using problems::Slot;
namespace {

/// For each scenario, the regret of each level.
using Scenarios = std::vector<std::vector<double>>;

/// A scenario starts from one source's profile. The optimum of an ordered parameter may move by some steps, and each
/// level's regret is uncertain.
Scenarios draw_scenarios(const FamilyModel& model, Slot slot, const NarrowingOptions& options)
{
    const FamilyModel::Parameter& parameter = model.parameters()[slot];
    const problems::Domain& domain = model.problem().space.parameters()[slot].domain;
    const auto levels = static_cast<std::int64_t>(domain.size());
    const bool is_ordered = domain.is_ordered() && levels > 2;
    const double disagreement = parameter.uncertainty * model.disagreements()[slot];
    const double usual_shift =
        is_ordered ? parameter.uncertainty * options.least_shift + options.shift_per_disagreement * disagreement : 0;
    const double correlation = is_ordered ? options.neighbour_correlation : 0;
    std::vector<double> chances;
    chances.reserve(parameter.shares.size());
    for (const double share : parameter.shares) {
        chances.push_back(share * share);
    }
    support::Random random(slot);
    Scenarios scenarios(options.scenarios);
    for (std::vector<double>& regrets : scenarios) {
        const std::size_t source = random.weighted(chances);
        const double transfer_deviation = std::hypot(
            options.least_deviation, options.dissimilarity_factor * std::sqrt(parameter.dissimilarities[source]),
            options.disagreement_factor * disagreement);
        const std::int64_t shift = std::llround(usual_shift * random.normal());
        double noise = random.normal();
        for (std::int64_t level = 0; level < levels; ++level) {
            const models::Normal& known =
                parameter.profiles[source][std::clamp<std::int64_t>(level + shift, 0, levels - 1)];
            noise = correlation * noise + std::sqrt(1 - correlation * correlation) * random.normal();
            regrets.push_back(known.mean +
                              std::hypot(transfer_deviation, options.source_factor * known.deviation) * noise);
        }
    }
    return scenarios;
}

/// One step of narrowing a parameter.
struct Removal {
    Slot slot = 0;
    std::size_t level = 0;
    double cost = 0;  ///< What it adds to the expected regret.
    double price = 0; ///< That, over the logarithm of the factor by which the space shrinks. It never falls.
};

/// For each allowed level: how much the scenarios in which it is the best would lose without it.
std::vector<double> costs_of_removal(const Scenarios& scenarios, const std::vector<std::size_t>& allowed)
{
    std::vector<double> costs(allowed.size());
    for (const std::vector<double>& regrets : scenarios) {
        std::size_t best = 0;
        double second = std::numeric_limits<double>::infinity();
        for (std::size_t index = 1; index < allowed.size(); ++index) {
            second = std::min(second, std::max(regrets[allowed[index]], regrets[allowed[best]]));
            best = regrets[allowed[index]] < regrets[allowed[best]] ? index : best;
        }
        costs[best] += (second - regrets[allowed[best]]) / static_cast<double>(scenarios.size());
    }
    return costs;
}

void add_removals(const Scenarios& scenarios, Slot slot, const std::vector<bool>& is_kept,
                  std::vector<Removal>& removals)
{
    std::vector<std::size_t> allowed(is_kept.size());
    std::iota(allowed.begin(), allowed.end(), 0);
    for (double price = 0; allowed.size() > 1;) {
        std::vector<double> costs = costs_of_removal(scenarios, allowed);
        for (std::size_t index = 0; index < allowed.size(); ++index) {
            costs[index] = is_kept[allowed[index]] ? std::numeric_limits<double>::infinity() : costs[index];
        }
        const auto cheapest = std::min_element(costs.begin(), costs.end());
        if (std::isinf(*cheapest)) {
            return;
        }
        const auto count = static_cast<double>(allowed.size());
        price = std::max(price, *cheapest / std::log(count / (count - 1)));
        const auto level = allowed.begin() + (cheapest - costs.begin());
        removals.push_back({slot, *level, *cheapest, price});
        allowed.erase(level);
    }
}

std::vector<bool> levels_to_keep(const FamilyModel& model, Slot slot, const std::optional<Configuration>& kept,
                                 const NarrowingOptions& options)
{
    std::vector<bool> is_kept(model.candidates().levels(slot).size());
    const auto keep = [&](const std::optional<Configuration>& configuration) {
        if (configuration && configuration->genes[slot] != Gene::inactive) {
            is_kept[model.candidates().level_of(slot, configuration->genes[slot])] = true;
        }
    };
    keep(model.top_configurations().front());
    keep(kept);
    for (std::size_t source = 0; source < model.sources().size(); ++source) {
        if (model.parameters()[slot].shares[source] >= options.share_of_near_source) {
            keep(model.sources().all()[source].winner);
        }
    }
    return is_kept;
}

/// Of the sources that a parameter follows. Rounded, since their shares need not add up to exactly 1.
double trials_behind(const FamilyModel& model, Slot slot)
{
    double trials = 0;
    for (std::size_t source = 0; source < model.sources().size(); ++source) {
        trials += model.parameters()[slot].shares[source] * static_cast<double>(model.sources().all()[source].trials);
    }
    return std::round(trials);
}

/// Whether some value is clearly worse than the best. Otherwise what looks better may be noise, or drift.
bool has_effect(const FamilyModel::Parameter& parameter)
{
    for (std::size_t level = 0; level < parameter.corrections.size(); ++level) {
        models::Normal regret{0, 0};
        for (std::size_t source = 0; source < parameter.profiles.size(); ++source) {
            if (const ValueProfile& profile = parameter.profiles[source]; !profile.empty()) {
                regret.mean += parameter.shares[source] * profile[level].mean;
                regret.deviation = std::hypot(regret.deviation, parameter.shares[source] * profile[level].deviation);
            }
        }
        if (is_clearly_worse(regret)) {
            return true;
        }
    }
    return false;
}

/// The recommended value first, and then the others in their order.
problems::FixedParameters::Entry entry_of(const FamilyModel& model, Slot slot, const std::vector<bool>& is_removed)
{
    const problems::Parameter& parameter = model.problem().space.parameters()[slot];
    problems::FixedParameters::Entry entry{parameter.name};
    for (std::size_t level = 0; level < is_removed.size(); ++level) {
        if (const Gene gene = parameter.domain.at(level); !is_removed[level]) {
            entry.values.insert(gene == model.top_configurations().front().genes[slot] ? entry.values.begin()
                                                                                       : entry.values.end(),
                                parameter.domain.value(gene));
        }
    }
    return entry;
}

Configuration nearest_to_baseline(const FamilyModel& model, const problems::FixedParameters& fixed_parameters)
{
    const problems::Space left = problems::narrowed(model.problem().space, fixed_parameters);
    const Configuration& recommended = model.top_configurations().front();
    Configuration wanted = model.problem().baseline.value_or(recommended);
    for (Slot slot = 0; slot < wanted.genes.size(); ++slot) {
        if (Gene& gene = wanted.genes[slot]; gene == Gene::inactive || !left.parameters()[slot].domain.keeps(gene)) {
            gene = recommended.genes[slot];
        }
    }
    support::Random random(1);
    return problems::complete(left, {}, wanted, random);
}

} // namespace

Narrowing narrow(const FamilyModel& model, const std::optional<Configuration>& kept, const NarrowingOptions& options)
{
    const problems::Space& space = model.problem().space;
    const double enough_trials =
        std::min(options.fewest_trials, options.enough_coverage * std::pow(10, problems::measure_size(space).log10));
    std::vector<Removal> removals;
    std::vector<std::vector<bool>> is_removed(space.parameters().size());
    for (Slot slot = 0; slot < is_removed.size(); ++slot) {
        if (model.parameters()[slot].corrections.size() == space.parameters()[slot].domain.size() &&
            trials_behind(model, slot) >= enough_trials && has_effect(model.parameters()[slot])) {
            is_removed[slot].resize(space.parameters()[slot].domain.size());
            add_removals(draw_scenarios(model, slot, options), slot, levels_to_keep(model, slot, kept, options),
                         removals);
        }
    }
    std::stable_sort(removals.begin(), removals.end(),
                     [](const Removal& a, const Removal& b) { return a.price < b.price; });
    Narrowing narrowing;
    for (const Removal& removal : removals) {
        if (narrowing.expected_cost + removal.cost > options.largest_cost) {
            break;
        }
        narrowing.expected_cost += removal.cost;
        is_removed[removal.slot][removal.level] = true;
    }
    problems::FixedParameters candidates;
    for (Slot slot = 0; slot < is_removed.size(); ++slot) {
        if (std::count(is_removed[slot].begin(), is_removed[slot].end(), true) > 0) {
            candidates.set(entry_of(model, slot, is_removed[slot]));
        }
    }
    // A parameter that the others switch off needs no entry, and `--fix` would refuse one.
    const problems::Assignment active = space.searched(model.top_configurations().front());
    problems::FixedParameters conditional;
    for (const problems::FixedParameters::Entry& entry : candidates) {
        (active.get(entry.name).is_none() ? conditional : narrowing.fixed_parameters).set(entry);
    }
    narrowing.fixed_parameters.set_all(problems::keep_consistent(space, conditional, narrowing.fixed_parameters).kept);
    narrowing.configuration = nearest_to_baseline(model, narrowing.fixed_parameters);
    return narrowing;
}

} // namespace lamarck::knowledge
