#include "problems/fixing/fixed_parameters.hpp"

#include "problems/fixing/dependency_closure.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

/// Built without the parser, since not every value has a spelling in an expression.
Expression fixing_constraint(const Assignment::Entry& entry, Slot slot, bool must_be_present)
{
    Tree tree{fmt::format("{} == {}", entry.first, entry.second.json().dump()), "the fixed values"};
    tree.nodes = {{.op = Operator::name, .slot = slot}, {.constant = entry.second}, {.constant = Value()}};
    tree.nodes.push_back({.op = Operator::among, .operands = {0, 1, 2}});
    tree.nodes.back().operands.resize(must_be_present ? 2 : 3);
    tree.root = tree.nodes.size() - 1;
    return Expression(std::move(tree));
}

/// Narrows the parameters that a fixed derived option reads to the values that can meet it, so that fewer samples and
/// offspring are rejected.
void narrow_causes(const Space& constrained, Slot derived, std::vector<Parameter>& parameters)
{
    const DependencyClosure closure(constrained, {derived});
    std::map<Slot, std::set<Gene>> usable;
    closure.each_setting([&](const PartialConfiguration& partial) {
        for (const Slot slot : closure.parameters()) {
            const Gene gene = partial.configuration().genes[slot];
            if (gene != Gene::inactive && parameters[slot].domain.keeps(gene)) {
                usable[slot].insert(gene);
            }
        }
    });
    for (const auto& [slot, genes] : usable) {
        if (Domain& domain = parameters[slot].domain; genes.size() < domain.size()) {
            domain = domain.only({genes.begin(), genes.end()});
        }
    }
}

} // namespace

std::optional<Slot> find_fixable(const Space& space, std::string_view name)
{
    const auto derived = std::find_if(space.derived().begin(), space.derived().end(),
                                      [&](const DerivedOption& option) { return option.name == name; });
    return derived == space.derived().end()
               ? space.find_parameter(name)
               : space.parameters().size() + static_cast<Slot>(derived - space.derived().begin());
}

Space narrowed(const Space& space, const Assignment& fixed_parameters, const Assignment& present)
{
    SpaceDefinition definition{space.parameters(), space.derived(), space.fixed(), space.constraints()};
    std::vector<Slot> derived;
    for (const Assignment::Entry& entry : fixed_parameters) {
        const auto slot = find_fixable(space, entry.first);
        Parameter* parameter = slot && *slot < definition.parameters.size() ? &definition.parameters[*slot] : nullptr;
        const auto gene = parameter != nullptr ? parameter->domain.find(entry.second) : std::nullopt;
        if (!slot || (parameter != nullptr && !gene)) {
            throw support::InputError(fmt::format("the problem has no {} to fix", Assignment({entry}).str()));
        }
        const bool must_be_present = !present.get(entry.first).is_none();
        if (parameter == nullptr) {
            derived.push_back(*slot);
            definition.constraints.push_back(fixing_constraint(entry, *slot, must_be_present));
            continue;
        }
        parameter->domain = parameter->domain.only({*gene});
        if (parameter->when && must_be_present) {
            definition.constraints.push_back(
                fixing_constraint({entry.first, parameter->domain.value(*gene)}, *slot, true));
        }
    }
    if (!derived.empty()) {
        const Space constrained(definition);
        for (const Slot slot : derived) {
            narrow_causes(constrained, slot, definition.parameters);
        }
    }
    return Space(std::move(definition));
}

bool lies_in(const Space& space, const Configuration& configuration)
{
    for (Slot slot = 0; slot < configuration.genes.size(); ++slot) {
        const Gene gene = configuration.genes[slot];
        if (gene != Gene::inactive && !space.parameters()[slot].domain.keeps(gene)) {
            return false;
        }
    }
    PartialConfiguration partial(space);
    partial.load(configuration);
    return std::all_of(space.groups().begin(), space.groups().end(), [&](const Group& group) {
        return std::all_of(group.steps.begin(), group.steps.end(),
                           [&](const Step& step) { return partial.first_violated(step) == nullptr; });
    });
}

Assignment derived_from(const Space& space, const Assignment& fixed_parameters)
{
    const Space left = narrowed(space, fixed_parameters);
    const auto is_narrowed = [&](Slot slot) {
        return left.parameters()[slot].domain.size() < space.parameters()[slot].domain.size();
    };
    Assignment decided;
    for (std::size_t index = 0; index < space.derived().size(); ++index) {
        const std::string& name = space.derived()[index].name;
        const Slot slot = space.parameters().size() + index;
        const DependencyClosure closure(left, {slot});
        Value only = fixed_parameters.get(name);
        bool varies = false;
        if (only.is_none() && std::any_of(closure.parameters().begin(), closure.parameters().end(), is_narrowed)) {
            closure.each_setting([&](const PartialConfiguration& partial) {
                if (const Value value = partial.values()[slot]; !value.is_none()) {
                    varies = varies || (!only.is_none() && only != value);
                    only = value;
                }
            });
        }
        if (!only.is_none() && !varies) {
            decided.set(name, only);
        }
    }
    return decided;
}

} // namespace lamarck::problems
