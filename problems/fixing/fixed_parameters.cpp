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
Expression pin_as_constraint(const Assignment::Entry& pin, Slot slot, bool must_be_present)
{
    Tree tree{fmt::format("{} == {}", pin.first, pin.second.json().dump()), "the fixed values"};
    tree.nodes = {{.op = Operator::name, .slot = slot}, {.constant = pin.second}, {.constant = Value()}};
    tree.nodes.push_back({.op = Operator::among, .operands = {0, 1, 2}});
    tree.nodes.back().operands.resize(must_be_present ? 2 : 3);
    tree.root = tree.nodes.size() - 1;
    return Expression(std::move(tree));
}

/// Leaves the parameters behind a pinned derived option the values that can meet it, which spares draws and children
/// their rejection.
void narrow_causes(const Space& constrained, Slot derived, std::vector<Parameter>& parameters)
{
    const Cone cone(constrained, {derived});
    std::map<Slot, std::set<Gene>> usable;
    cone.each_setting([&](const Draft& draft) {
        for (const Slot slot : cone.parameters()) {
            const Gene gene = draft.configuration().genes[slot];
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

std::optional<Slot> find_pinnable(const Space& space, std::string_view name)
{
    const auto derived = std::find_if(space.derived().begin(), space.derived().end(),
                                      [&](const DerivedOption& option) { return option.name == name; });
    return derived == space.derived().end()
               ? space.find_parameter(name)
               : space.parameters().size() + static_cast<Slot>(derived - space.derived().begin());
}

Space narrowed(const Space& space, const Assignment& pins, const Assignment& present)
{
    SpaceDefinition definition{space.parameters(), space.derived(), space.fixed(), space.constraints()};
    std::vector<Slot> derived;
    for (const Assignment::Entry& pin : pins) {
        const auto slot = find_pinnable(space, pin.first);
        Parameter* parameter = slot && *slot < definition.parameters.size() ? &definition.parameters[*slot] : nullptr;
        const auto gene = parameter != nullptr ? parameter->domain.find(pin.second) : std::nullopt;
        if (!slot || (parameter != nullptr && !gene)) {
            throw support::InputError(fmt::format("the problem has no {} to fix", Assignment({pin}).str()));
        }
        const bool must_be_present = !present.get(pin.first).is_none();
        if (parameter == nullptr) {
            derived.push_back(*slot);
            definition.constraints.push_back(pin_as_constraint(pin, *slot, must_be_present));
            continue;
        }
        parameter->domain = parameter->domain.only({*gene});
        if (parameter->when && must_be_present) {
            definition.constraints.push_back(
                pin_as_constraint({pin.first, parameter->domain.value(*gene)}, *slot, true));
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
    Draft draft(space);
    draft.load(configuration);
    return std::all_of(space.groups().begin(), space.groups().end(), [&](const Group& group) {
        return std::all_of(group.steps.begin(), group.steps.end(),
                           [&](const Step& step) { return draft.first_violated(step) == nullptr; });
    });
}

Assignment derived_from(const Space& space, const Assignment& pins)
{
    const Space left = narrowed(space, pins);
    const auto is_narrowed = [&](Slot slot) {
        return left.parameters()[slot].domain.size() < space.parameters()[slot].domain.size();
    };
    Assignment decided;
    for (std::size_t index = 0; index < space.derived().size(); ++index) {
        const std::string& name = space.derived()[index].name;
        const Slot slot = space.parameters().size() + index;
        const Cone cone(left, {slot});
        Value only = pins.get(name);
        bool varies = false;
        if (only.is_none() && std::any_of(cone.parameters().begin(), cone.parameters().end(), is_narrowed)) {
            cone.each_setting([&](const Draft& draft) {
                if (const Value value = draft.values()[slot]; !value.is_none()) {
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
