#include "problems/fixing/conflicts.hpp"

#include "problems/fixing/dependency_closure.hpp"
#include "problems/space/sampler.hpp"
#include "problems/space/solver.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
namespace {

// In the unit of PartialConfiguration::effort().
constexpr std::uint64_t k_quick_effort = 2'000;
constexpr std::uint64_t k_thorough_effort = 3'000'000;

/// Most conflicts lie in a single clause, however large its group is.
bool has_unsatisfiable_clause(const Space& space, const Group& group)
{
    for (const Step& step : group.steps) {
        for (const Clause& clause : step.clauses) {
            bool is_met = false;
            if (DependencyClosure(space, clause.test.slots()).each_setting([&](const PartialConfiguration&) {
                    is_met = true;
                }) &&
                !is_met) {
                return true;
            }
        }
    }
    return false;
}

bool has_valid_setting(const Space& space, const Group& group)
{
    support::Random random(0);
    PartialConfiguration partial(space);
    if (partial.draw_until_valid(group, random, k_quick_effort)) {
        return true;
    }
    if (has_unsatisfiable_clause(space, group)) {
        return false;
    }
    if (const auto listing = Listing::of(space, group)) {
        return listing->size() > 0;
    }
    return solve(group, partial, random, partial.effort() + k_thorough_effort) ||
           partial.draw_until_valid(group, random, k_thorough_effort);
}

/// Fixed parameters that cannot hold together, and the constraints that may be the cause.
struct UnsatisfiableSet {
    FixedParameters fixed_parameters;
    std::set<std::size_t> constraints;
};

std::optional<UnsatisfiableSet> find_unsatisfiable(const Space& space, const FixedParameters& fixed_parameters,
                                                   const FixedParameters& present)
{
    std::vector<FixedParameters::Entry> by_slot(space.constants().size());
    for (const FixedParameters::Entry& entry : fixed_parameters) {
        const Slot slot = find_fixable(space, entry.name).value();
        by_slot[slot] = entry;
        if (const Value constant = space.constants()[slot];
            !constant.is_none() && !fixed_parameters.allows(entry.name, constant)) {
            return UnsatisfiableSet{FixedParameters(entry)};
        }
    }
    const Space left = narrowed(space, fixed_parameters, present);
    for (const Group& group : left.groups()) {
        UnsatisfiableSet suspect;
        for (const Step& step : group.steps) {
            if (!by_slot[step.slot].name.empty()) {
                suspect.fixed_parameters.set(by_slot[step.slot]);
            }
            for (const Clause& clause : step.clauses) {
                suspect.constraints.insert(clause.constraint);
            }
        }
        if (!suspect.fixed_parameters.empty() && !has_valid_setting(left, group)) {
            // Higher indices are the constraints that narrowed() has added.
            std::erase_if(suspect.constraints, [&](std::size_t index) { return index >= space.constraints().size(); });
            return suspect;
        }
    }
    return std::nullopt;
}

bool persists_under(const std::set<std::size_t>& constraints, const Space& space,
                    const FixedParameters& fixed_parameters, const FixedParameters& present)
{
    SpaceDefinition definition{space.parameters(), space.derived(), space.fixed(), {}};
    for (const std::size_t index : constraints) {
        definition.constraints.push_back(space.constraints()[index]);
    }
    try {
        return find_unsatisfiable(Space(std::move(definition)), fixed_parameters, present).has_value();
    } catch (const support::InputError&) {
        // The missing constraint kept values of the wrong type from another.
        return false;
    }
}

UnsatisfiableSet minimize(const UnsatisfiableSet& unsatisfiable, const Space& space, const FixedParameters& present)
{
    UnsatisfiableSet least = unsatisfiable;
    for (const FixedParameters::Entry& entry : unsatisfiable.fixed_parameters) {
        if (FixedParameters fewer = least.fixed_parameters.without(entry.name);
            find_unsatisfiable(space, fewer, present)) {
            least.fixed_parameters = std::move(fewer);
        }
    }
    for (const std::size_t index : unsatisfiable.constraints) {
        least.constraints.erase(index);
        if (!persists_under(least.constraints, space, least.fixed_parameters, present)) {
            least.constraints.insert(index);
        }
    }
    return least;
}

Conflict conflict_from(const UnsatisfiableSet& unsatisfiable, const Space& space, const FixedParameters& present)
{
    Conflict conflict{unsatisfiable.fixed_parameters};
    std::vector<std::string> values;
    std::vector<std::string> rules;
    rules.reserve(unsatisfiable.constraints.size());
    for (const std::size_t index : unsatisfiable.constraints) {
        rules.push_back("the constraint " + in_quotes(space.constraints()[index].text()));
    }
    for (const FixedParameters::Entry& entry : unsatisfiable.fixed_parameters) {
        const std::string& name = entry.name;
        values.push_back(entry.str());
        const Slot slot = find_fixable(space, name).value();
        if (slot >= space.parameters().size()) {
            const Expression& formula = space.derived()[slot - space.parameters().size()].formula;
            rules.push_back(fmt::format("the formula of {}, {}", name, in_quotes(formula.text())));
        } else if (const auto& when = space.parameters()[slot].when; when && present.has(name)) {
            rules.push_back(fmt::format("the condition of {}, {}", name, in_quotes(when->text())));
            conflict.inactive = name;
        }
    }
    conflict.description = fmt::format("{} contradict{} {}", support::join(values, " and "),
                                       values.size() == 1 ? "s" : "", support::join(rules, ", with "));
    return conflict;
}

bool may_be_absent(const Space& space, const std::string& name)
{
    const auto slot = space.find_parameter(name);
    return !slot || space.parameters()[*slot].when;
}

/// Why the space cannot take these values; empty if it can.
std::string why_not_in_space(const Space& space, const FixedParameters::Entry& candidate, const FixedParameters& given)
{
    const std::string& name = candidate.name;
    const std::vector<Value>& values = candidate.values;
    if (!find_fixable(space, name)) {
        return "the problem does not search it";
    }
    if (std::none_of(values.begin(), values.end(), [&](Value value) { return given.allows(name, value); })) {
        const std::span<const Value> others = given.values_of(name);
        return "it is fixed at " + (others.size() == 1 ? others.front().str() : "other values");
    }
    const auto slot = space.find_parameter(name);
    const Domain* domain = slot ? &space.parameters()[*slot].domain : nullptr;
    return domain == nullptr ||
                   std::all_of(values.begin(), values.end(), [&](Value value) { return domain->find(value); })
               ? ""
               : fmt::format("it is not among the problem's values ({})", domain->describe());
}

/// Gives the parameters their preferred genes, if the configuration stays valid.
bool try_preferred(std::span<const Slot> slots, const Configuration& preferred, Configuration& configuration,
                   PartialConfiguration& partial, support::Random& random)
{
    Configuration candidate = configuration;
    for (const Slot slot : slots) {
        const Gene gene = preferred.genes[slot];
        if (gene != Gene::inactive && partial.space().parameters()[slot].domain.keeps(gene)) {
            candidate.genes[slot] = gene;
        }
    }
    if (candidate != configuration && !partial.settle(candidate, random)) {
        return false;
    }
    configuration = std::move(candidate);
    return true;
}

/// Where a list rules out the preferred gene, its first value takes that place.
Configuration preferred_within(const Space& left, const FixedParameters& fixed_parameters,
                               const std::optional<Configuration>& preferred)
{
    Configuration wanted = preferred.value_or(Configuration());
    for (Slot slot = 0; slot < wanted.genes.size(); ++slot) {
        const Parameter& parameter = left.parameters()[slot];
        if (const auto values = fixed_parameters.values_of(parameter.name);
            !values.empty() && !parameter.domain.keeps(wanted.genes[slot])) {
            wanted.genes[slot] = parameter.domain.find(values.front()).value_or(Gene::inactive);
        }
    }
    return wanted;
}

} // namespace

std::optional<Conflict> find_conflict(const Space& space, const FixedParameters& fixed_parameters)
{
    if (!find_unsatisfiable(space, fixed_parameters, fixed_parameters)) {
        return std::nullopt;
    }
    std::vector<FixedParameters> required_sets(1);
    for (const FixedParameters::Entry& entry : fixed_parameters) {
        if (may_be_absent(space, entry.name)) {
            required_sets.emplace_back(entry);
        }
    }
    for (const FixedParameters& present : required_sets) {
        if (const auto unsatisfiable = find_unsatisfiable(space, fixed_parameters, present)) {
            return conflict_from(minimize(*unsatisfiable, space, present), space, present);
        }
    }
    return std::nullopt;
}

ConsistentValues keep_consistent(const Space& space, const FixedParameters& candidates, const FixedParameters& given)
{
    ConsistentValues result;
    FixedParameters in_space;
    for (FixedParameters::Entry candidate : candidates) {
        if (std::string reason = why_not_in_space(space, candidate, given); reason.empty()) {
            std::erase_if(candidate.values, [&](Value value) { return !given.allows(candidate.name, value); });
            in_space.set(std::move(candidate));
        } else {
            result.omitted.push_back({std::move(candidate), std::move(reason)});
        }
    }
    const auto conflict_with = [&](const FixedParameters& more) {
        FixedParameters all = given;
        all.set_all(more);
        return find_conflict(space, all);
    };
    const bool is_consistent = !conflict_with(in_space);
    for (const FixedParameters::Entry& entry : in_space) {
        result.kept.set(entry);
        if (auto conflict = is_consistent ? std::nullopt : conflict_with(result.kept)) {
            result.kept = result.kept.without(entry.name);
            result.omitted.push_back({entry, std::move(conflict->description)});
        }
    }
    return result;
}

Configuration complete(const Space& space, const FixedParameters& fixed_parameters,
                       const std::optional<Configuration>& preferred, support::Random& random)
{
    FixedParameters present = fixed_parameters;
    if (find_unsatisfiable(space, fixed_parameters, present)) {
        present = {};
        for (const FixedParameters::Entry& entry : fixed_parameters) {
            present.set(entry);
            if (may_be_absent(space, entry.name) && find_unsatisfiable(space, fixed_parameters, present)) {
                present = present.without(entry.name);
            }
        }
    }
    const Space left = narrowed(space, fixed_parameters, present);
    Configuration configuration = Sampler(left).draw(random);
    PartialConfiguration partial(left);
    const Configuration wanted = preferred_within(left, fixed_parameters, preferred);
    for (const Group& group : left.groups()) {
        if (!preferred || try_preferred(group.parameters, wanted, configuration, partial, random)) {
            continue;
        }
        // A change that is refused at first may become valid through a later one.
        for (std::size_t turn = 0; turn < 2 * group.parameters.size(); ++turn) {
            const Slot slot = group.parameters[turn % group.parameters.size()];
            try_preferred(std::span(&slot, 1), wanted, configuration, partial, random);
        }
    }
    return configuration;
}

} // namespace lamarck::problems
