#include "problems/fixing/fixed_parameters.hpp"

#include "problems/fixing/dependency_closure.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

/// Built without the parser, since not every value has a spelling in an expression.
Expression fixing_constraint(const FixedParameters::Entry& entry, Slot slot, bool must_be_present)
{
    Tree tree{fmt::format("{} {} {}", entry.name, entry.values.size() == 1 ? "==" : "in", entry.json().dump()),
              "the fixed values"};
    tree.nodes = {{.op = Operator::name, .slot = slot}};
    for (const Value value : entry.values) {
        tree.nodes.push_back({.constant = value});
    }
    if (!must_be_present) {
        tree.nodes.push_back({.constant = Value()});
    }
    tree.root = tree.nodes.size();
    tree.nodes.push_back({.op = Operator::among});
    tree.nodes.back().operands.resize(tree.root);
    std::iota(tree.nodes.back().operands.begin(), tree.nodes.back().operands.end(), 0);
    return Expression(std::move(tree));
}

/// Keeps the entry's values of a parameter, and returns them as its domain spells them.
FixedParameters::Entry narrow_domain(Domain& domain, FixedParameters::Entry entry)
{
    std::set<Gene> genes;
    for (Value& value : entry.values) {
        const auto gene = domain.find(value);
        if (!gene) {
            throw support::InputError(
                fmt::format("the problem has no {} to fix", Assignment({{entry.name, value}}).str()));
        }
        genes.insert(*gene);
        value = domain.value(*gene);
    }
    domain = domain.only({genes.begin(), genes.end()});
    return entry;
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

std::string FixedParameters::Entry::str() const
{
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (const Value value : values) {
        parts.push_back(support::shell_quote(value.str()));
    }
    const std::string list = support::join(parts, ", ");
    return support::printable(name + "=" + (values.size() == 1 ? list : "[" + list + "]"));
}

support::Json FixedParameters::Entry::json() const
{
    support::Json::Array list;
    for (const Value value : values) {
        list.push_back(value.json());
    }
    return list.size() == 1 ? list.front() : support::Json(list);
}

FixedParameters::FixedParameters(const Assignment& values)
{
    for (const auto& [name, value] : values) {
        m_entries.push_back({name, {value}});
    }
}

FixedParameters FixedParameters::from_json(const support::JsonField& object)
{
    FixedParameters read;
    for (const support::JsonField& member : object.members()) {
        Entry& entry = read.m_entries.emplace_back(Entry{member.key()});
        for (const support::JsonField& item : member.one_or_more()) {
            entry.values.push_back(Value::from_json(item));
        }
    }
    return read;
}

std::span<const Value> FixedParameters::values_of(std::string_view name) const
{
    const auto found = std::find_if(begin(), end(), [&](const Entry& entry) { return entry.name == name; });
    return found == end() ? std::span<const Value>() : found->values;
}

bool FixedParameters::allows(std::string_view name, Value value) const
{
    const std::span<const Value> values = values_of(name);
    return values.empty() || std::find(values.begin(), values.end(), value) != values.end();
}

Assignment FixedParameters::single_values() const
{
    FixedParameters single = *this;
    std::erase_if(single.m_entries, [](const Entry& entry) { return entry.values.size() > 1; });
    return single.preferred_values();
}

Assignment FixedParameters::preferred_values() const
{
    std::vector<Assignment::Entry> entries;
    entries.reserve(size());
    for (const Entry& entry : m_entries) {
        entries.emplace_back(entry.name, entry.values.front());
    }
    return Assignment(std::move(entries));
}

void FixedParameters::set(Entry entry)
{
    const auto found =
        std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& one) { return one.name == entry.name; });
    (found == m_entries.end() ? m_entries.emplace_back() : *found) = std::move(entry);
}

void FixedParameters::set_all(const FixedParameters& other)
{
    for (const Entry& entry : other) {
        set(entry);
    }
}

FixedParameters FixedParameters::without(std::string_view name) const
{
    FixedParameters rest = *this;
    std::erase_if(rest.m_entries, [&](const Entry& entry) { return entry.name == name; });
    return rest;
}

std::string FixedParameters::str() const
{
    std::vector<std::string> parts;
    parts.reserve(size());
    for (const Entry& entry : m_entries) {
        parts.push_back(entry.str());
    }
    return support::join(parts, " ");
}

support::Json FixedParameters::json() const
{
    support::Json::Object members;
    for (const Entry& entry : m_entries) {
        members.emplace_back(entry.name, entry.json());
    }
    return members;
}

std::optional<Slot> find_fixable(const Space& space, std::string_view name)
{
    const auto derived = std::find_if(space.derived().begin(), space.derived().end(),
                                      [&](const DerivedOption& option) { return option.name == name; });
    return derived == space.derived().end()
               ? space.find_parameter(name)
               : space.parameters().size() + static_cast<Slot>(derived - space.derived().begin());
}

Space narrowed(const Space& space, const FixedParameters& fixed_parameters, const FixedParameters& present)
{
    SpaceDefinition definition{space.parameters(), space.derived(), space.fixed(), space.constraints()};
    std::vector<Slot> derived;
    for (const FixedParameters::Entry& entry : fixed_parameters) {
        const auto slot = find_fixable(space, entry.name);
        if (!slot) {
            throw support::InputError(fmt::format("the problem has no {} to fix", entry.str()));
        }
        if (*slot >= definition.parameters.size()) {
            derived.push_back(*slot);
            definition.constraints.push_back(fixing_constraint(entry, *slot, present.has(entry.name)));
            continue;
        }
        Parameter& parameter = definition.parameters[*slot];
        const FixedParameters::Entry kept = narrow_domain(parameter.domain, entry);
        if (parameter.when && present.has(entry.name)) {
            definition.constraints.push_back(fixing_constraint(kept, *slot, true));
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

Assignment derived_from(const Space& space, const FixedParameters& fixed_parameters)
{
    const Space left = narrowed(space, fixed_parameters);
    const auto is_narrowed = [&](Slot slot) {
        return left.parameters()[slot].domain.size() < space.parameters()[slot].domain.size();
    };
    const Assignment single_values = fixed_parameters.single_values();
    Assignment decided;
    for (std::size_t index = 0; index < space.derived().size(); ++index) {
        const std::string& name = space.derived()[index].name;
        const Slot slot = space.parameters().size() + index;
        const DependencyClosure closure(left, {slot});
        Value only = single_values.get(name);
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
