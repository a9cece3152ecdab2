#include "results/tables/outline.hpp"

#include "problems/expressions/tokens.hpp"
#include "problems/file/headings.hpp"
#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Problem;
using support::Json;
namespace {

Json objectives_json(const std::vector<NamedObjective>& objectives)
{
    Json::Array list;
    for (const NamedObjective& objective : objectives) {
        list.push_back(Json::object(
            {{objective.direction == problems::Direction::minimize ? "minimize" : "maximize", objective.formula}}));
    }
    return list.size() == 1 ? list.front() : Json(list);
}

void set_within(Json& document, std::string_view section, const std::string& key, const std::string& text)
{
    if (const Json* part = document.find(section); part == nullptr || part->is_null()) {
        document.set(section, Json::object());
    }
    document.find(section)->set(key, text);
}

void apply_hints(Json& document, const ImportHints& hints)
{
    if (!hints.name.empty()) {
        document.set("name", hints.name);
    }
    if (!hints.family.empty()) {
        document.set("family", hints.family);
    }
    for (const auto& [name, value] : hints.aspects) {
        set_within(document, "aspects", name, value);
    }
    for (const auto& [name, unit] : hints.units) {
        set_within(document, "units", name, support::unit_symbol(unit));
    }
    if (!hints.objectives.empty()) {
        document.set("objective", objectives_json(hints.objectives));
    }
}

} // namespace

Problem Outline::problem(const std::string& source) const
{
    Json document = Json::object();
    apply_hints(document, {.name = name, .family = family.empty() ? name : family, .aspects = aspects});
    document.set("parameters", inference.parameters());
    document.set("objective", objectives_json(objectives));
    // Also those without a unit, since an export follows this order.
    for (const std::string& metric : metrics) {
        set_within(document, "units", metric, units.contains(metric) ? support::unit_symbol(units.at(metric)) : "");
    }
    try {
        return problems::read_problem({std::move(document), {}});
    } catch (const support::InputError& error) {
        throw support::InputError(fmt::format("{}: no problem can be inferred: {}", source, error.what()));
    }
}

Problem with_hints(const Problem& problem, const ImportHints& hints)
{
    problems::Definition definition = problem.definition;
    apply_hints(definition.document, hints);
    return problems::read_problem(std::move(definition));
}

std::optional<std::size_t> find_name(const std::vector<std::string>& names, std::string_view meant)
{
    auto found = std::find(names.begin(), names.end(), meant);
    if (found == names.end()) {
        const std::string key = support::column_key(meant);
        found = std::find_if(names.begin(), names.end(), [&](const auto& n) { return support::column_key(n) == key; });
    }
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::vector<NamedObjective> resolve_objectives(std::vector<NamedObjective> objectives,
                                               const std::vector<std::string>& names, const std::string& source)
{
    for (NamedObjective& objective : objectives) {
        if (std::count(names.begin(), names.end(), objective.formula) > 0) {
            objective.formula = problems::spell_name(objective.formula);
        } else if (const auto column = find_name(names, problems::parse_heading(objective.formula).name)) {
            objective.formula = problems::spell_name(names[*column]);
        }
        const problems::MetricFormula formula(objective.formula, source + ": the objective", std::nullopt);
        for (const std::string& name : formula.names()) {
            if (std::count(names.begin(), names.end(), name) == 0) {
                throw support::InputError(fmt::format("{}: has no {} for the objective; {}", source,
                                                      support::in_quotes(name), support::suggest(name, names)));
            }
        }
    }
    return objectives;
}

} // namespace lamarck::results
