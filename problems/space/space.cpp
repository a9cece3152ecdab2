#include "problems/space/space.hpp"

#include "problems/space/partial_configuration.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
namespace {

std::string invalid_value_message(const Parameter& parameter, Value value)
{
    if (value.is_none()) {
        return fmt::format("{} has no value; give it one of: {}", in_quotes(parameter.name),
                           parameter.domain.describe());
    }
    return fmt::format("{} cannot be {}; use one of its values ({}) or widen them", in_quotes(parameter.name),
                       value.json().dump(), parameter.domain.describe());
}

/// Sets one step from `values`. Returns what is wrong, or nothing.
std::optional<std::string> match_step(const Space& space, const Step& step, const Assignment& values,
                                      PartialConfiguration& partial)
{
    if (partial.open(step.slot)) {
        const Parameter& parameter = space.parameters()[step.slot];
        const Value value = values.get(parameter.name);
        const auto gene = parameter.domain.find(value);
        if (!gene) {
            return invalid_value_message(parameter, value);
        }
        partial.set(step.slot, *gene);
    }
    const Clause* violated = partial.first_violated(step);
    return violated == nullptr ? std::nullopt : std::optional(partial.explain(*violated));
}

} // namespace

Space::Space(SpaceDefinition definition)
    : m_definition(std::move(definition)), m_constants(parameters().size() + derived().size())
{
    Grouping grouping = find_groups(m_definition);
    m_groups = std::move(grouping.groups);
    m_results = std::move(grouping.results);
    for (const auto& [name, value] : fixed()) {
        m_constants.push_back(value);
    }
    for (const Slot slot : grouping.constants) {
        m_constants[slot] = derived()[slot - parameters().size()].formula.evaluate(m_constants).value;
    }
    for (const Clause& clause : grouping.constant_tests) {
        if (!clause.test.holds(m_constants)) {
            throw support::InputError(fmt::format("{}: {} is false whatever the parameters are; change it or the "
                                                  "fixed options",
                                                  clause.test.place(), in_quotes(clause.test.text())));
        }
    }
}

std::vector<std::string> Space::parameter_names() const
{
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters()) {
        names.push_back(parameter.name);
    }
    return names;
}

std::vector<std::string> Space::option_names() const
{
    std::vector<std::string> names = parameter_names();
    for (const DerivedOption& option : derived()) {
        names.push_back(option.name);
    }
    for (const auto& [name, value] : fixed()) {
        names.push_back(name);
    }
    return names;
}

std::optional<Slot> Space::find_parameter(std::string_view name) const
{
    const auto found = std::find_if(parameters().begin(), parameters().end(),
                                    [&](const Parameter& parameter) { return parameter.name == name; });
    return found == parameters().end() ? std::nullopt : std::optional(static_cast<Slot>(found - parameters().begin()));
}

Assignment Space::searched(const Configuration& configuration) const
{
    std::vector<Assignment::Entry> entries;
    entries.reserve(parameters().size());
    for (Slot slot = 0; slot < parameters().size(); ++slot) {
        if (configuration.genes[slot] != Gene::inactive) {
            entries.emplace_back(parameters()[slot].name, parameters()[slot].domain.value(configuration.genes[slot]));
        }
    }
    return Assignment(std::move(entries));
}

Assignment Space::options(const Configuration& configuration) const
{
    PartialConfiguration partial(*this);
    partial.load(configuration);
    for (const Slot slot : m_results) {
        partial.open(slot);
    }
    std::vector<std::string> names = option_names();
    std::vector<Assignment::Entry> entries;
    for (Slot slot = 0; slot < names.size(); ++slot) {
        if (!partial.values()[slot].is_none()) {
            entries.emplace_back(std::move(names[slot]), partial.values()[slot]);
        }
    }
    return Assignment(std::move(entries));
}

Space::Match Space::match(const Assignment& values) const
{
    PartialConfiguration partial(*this);
    for (const Group& group : m_groups) {
        for (const Step& step : group.steps) {
            if (auto complaint = match_step(*this, step, values, partial)) {
                return {std::nullopt, std::move(*complaint)};
            }
        }
    }
    return {partial.configuration(), {}};
}

Configuration Space::inherit(const Configuration& asked, const Assignment& repairs) const
{
    std::vector<Assignment::Entry> usable;
    for (const auto& [name, value] : repairs) {
        if (const auto slot = find_parameter(name); slot && parameters()[*slot].domain.find(value)) {
            usable.emplace_back(name, value);
        }
    }
    if (usable.empty()) {
        return asked;
    }
    Assignment values = searched(asked);
    values.set_all(Assignment(usable));
    if (auto together = match(values).configuration) {
        return *together;
    }
    Configuration result = asked;
    for (const auto& [name, value] : usable) {
        values = searched(result);
        values.set(name, value);
        result = match(values).configuration.value_or(result);
    }
    return result;
}

} // namespace lamarck::problems
