#include "problems/fixing/conflicts.hpp"

#include "problems/fixing/dependency_closure.hpp"
#include "problems/fixing/fixed_parameters.hpp"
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

Assignment without_entry(const Assignment& fixed_parameters, std::string_view name)
{
    std::vector<Assignment::Entry> rest;
    std::copy_if(fixed_parameters.begin(), fixed_parameters.end(), std::back_inserter(rest),
                 [&](const auto& entry) { return entry.first != name; });
    return Assignment(std::move(rest));
}

/// Fixed parameters that cannot hold together, and the constraints that may be the cause.
struct UnsatisfiableSet {
    Assignment fixed_parameters;
    std::set<std::size_t> constraints;
};

std::optional<UnsatisfiableSet> find_unsatisfiable(const Space& space, const Assignment& fixed_parameters,
                                                   const Assignment& present)
{
    std::vector<Assignment::Entry> by_slot(space.constants().size());
    for (const Assignment::Entry& entry : fixed_parameters) {
        const Slot slot = find_fixable(space, entry.first).value();
        by_slot[slot] = entry;
        if (const Value constant = space.constants()[slot]; !constant.is_none() && constant != entry.second) {
            return UnsatisfiableSet{Assignment({entry})};
        }
    }
    const Space left = narrowed(space, fixed_parameters, present);
    for (const Group& group : left.groups()) {
        UnsatisfiableSet suspect;
        for (const Step& step : group.steps) {
            if (const auto& [name, value] = by_slot[step.slot]; !name.empty()) {
                suspect.fixed_parameters.set(name, value);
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

bool persists_under(const std::set<std::size_t>& constraints, const Space& space, const Assignment& fixed_parameters,
                    const Assignment& present)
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

UnsatisfiableSet minimize(const UnsatisfiableSet& unsatisfiable, const Space& space, const Assignment& present)
{
    UnsatisfiableSet least = unsatisfiable;
    for (const Assignment::Entry& entry : unsatisfiable.fixed_parameters) {
        if (Assignment fewer = without_entry(least.fixed_parameters, entry.first);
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

Conflict conflict_from(const UnsatisfiableSet& unsatisfiable, const Space& space, const Assignment& present)
{
    Conflict conflict{unsatisfiable.fixed_parameters};
    std::vector<std::string> values;
    std::vector<std::string> rules;
    rules.reserve(unsatisfiable.constraints.size());
    for (const std::size_t index : unsatisfiable.constraints) {
        rules.push_back("the constraint " + in_quotes(space.constraints()[index].text()));
    }
    for (const auto& [name, value] : unsatisfiable.fixed_parameters) {
        values.push_back(Assignment({{name, value}}).str());
        const Slot slot = find_fixable(space, name).value();
        if (slot >= space.parameters().size()) {
            const Expression& formula = space.derived()[slot - space.parameters().size()].formula;
            rules.push_back(fmt::format("the formula of {}, {}", name, in_quotes(formula.text())));
        } else if (const auto& when = space.parameters()[slot].when; when && !present.get(name).is_none()) {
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

/// Why the space cannot take this value; empty if it can.
std::string why_not_in_space(const Space& space, const Assignment::Entry& candidate, const Assignment& given)
{
    const auto& [name, value] = candidate;
    if (!find_fixable(space, name)) {
        return "the problem does not search it";
    }
    if (const Value other = given.get(name); !other.is_none() && other != value) {
        return "it is fixed at " + other.str();
    }
    const auto slot = space.find_parameter(name);
    return !slot || space.parameters()[*slot].domain.find(value)
               ? ""
               : fmt::format("it is not among the problem's values ({})", space.parameters()[*slot].domain.describe());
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

} // namespace

std::optional<Conflict> find_conflict(const Space& space, const Assignment& fixed_parameters)
{
    if (!find_unsatisfiable(space, fixed_parameters, fixed_parameters)) {
        return std::nullopt;
    }
    std::vector<Assignment> required_sets(1);
    for (const Assignment::Entry& entry : fixed_parameters) {
        if (may_be_absent(space, entry.first)) {
            required_sets.emplace_back(std::vector{entry});
        }
    }
    for (const Assignment& present : required_sets) {
        if (const auto unsatisfiable = find_unsatisfiable(space, fixed_parameters, present)) {
            return conflict_from(minimize(*unsatisfiable, space, present), space, present);
        }
    }
    return std::nullopt;
}

ConsistentValues keep_consistent(const Space& space, const Assignment& candidates, const Assignment& given)
{
    ConsistentValues result;
    Assignment in_space;
    for (const Assignment::Entry& candidate : candidates) {
        if (std::string reason = why_not_in_space(space, candidate, given); reason.empty()) {
            in_space.set(candidate.first, candidate.second);
        } else {
            result.omitted.push_back({candidate.first, candidate.second, std::move(reason)});
        }
    }
    const auto conflict_with = [&](const Assignment& more) {
        Assignment all = given;
        all.set_all(more);
        return find_conflict(space, all);
    };
    const bool is_consistent = !conflict_with(in_space);
    for (const auto& [name, value] : in_space) {
        result.kept.set(name, value);
        if (auto conflict = is_consistent ? std::nullopt : conflict_with(result.kept)) {
            result.kept = without_entry(result.kept, name);
            result.omitted.push_back({name, value, std::move(conflict->description)});
        }
    }
    return result;
}

Configuration complete(const Space& space, const Assignment& fixed_parameters,
                       const std::optional<Configuration>& preferred, support::Random& random)
{
    Assignment present = fixed_parameters;
    if (find_unsatisfiable(space, fixed_parameters, present)) {
        present = {};
        for (const auto& [name, value] : fixed_parameters) {
            present.set(name, value);
            if (may_be_absent(space, name) && find_unsatisfiable(space, fixed_parameters, present)) {
                present = without_entry(present, name);
            }
        }
    }
    const Space left = narrowed(space, fixed_parameters, present);
    Configuration configuration = Sampler(left).draw(random);
    PartialConfiguration partial(left);
    for (const Group& group : left.groups()) {
        if (!preferred || try_preferred(group.parameters, *preferred, configuration, partial, random)) {
            continue;
        }
        // A change that is refused at first may become valid through a later one.
        for (std::size_t turn = 0; turn < 2 * group.parameters.size(); ++turn) {
            const Slot slot = group.parameters[turn % group.parameters.size()];
            try_preferred(std::span(&slot, 1), *preferred, configuration, partial, random);
        }
    }
    return configuration;
}

} // namespace lamarck::problems
