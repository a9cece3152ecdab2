#include "problems/units.hpp"

#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <cmath>

namespace lamarck::problems {
namespace {

std::string measured_unit(const MetricSource& metric)
{
    if (metric.scale != 1) {
        return "";
    }
    if (const auto* usage = std::get_if<MetricSource::Usage>(&metric.from)) {
        return *usage == MetricSource::Usage::peak_memory ? "bytes" : "s";
    }
    if (const auto* energy = std::get_if<MetricSource::Energy>(&metric.from)) {
        return energy->is_mean_power ? "W" : "J";
    }
    return std::holds_alternative<MetricSource::WallTime>(metric.from) ? "s" : "";
}

/// Milliseconds with a scale of 0.001 are seconds.
std::string scaled_unit(const std::string& name, double scale)
{
    const auto unit = support::find_unit(name);
    return scale == 1 ? name : unit && std::abs(unit->factor / scale - 1) < 1e-9 ? unit->dimension : "";
}

} // namespace

Units declared_units(const support::JsonField& root)
{
    Units units;
    for (const support::JsonField& field : root.members_of("units")) {
        if (!field.json().is_null()) {
            units[field.key()] = field.text();
        }
    }
    return units;
}

Units units_of(const Problem& problem, const Procedure& procedure, const Units& printed)
{
    Units units;
    if (procedure.exastencils) {
        units["time"] = "s";
        for (const std::string& name : problem.goal.needed_metrics) {
            if (name.starts_with("timer_")) {
                units[name] = "s";
            }
        }
    }
    for (const Stage& stage : procedure.stages) {
        for (const MetricSource& metric : stage.metrics) {
            const auto found = printed.find(metric.name);
            units[metric.name] =
                found != printed.end() ? scaled_unit(found->second, metric.scale) : measured_unit(metric);
        }
    }
    Units declared = declared_units(support::JsonField(problem.definition.document));
    declared.merge(units);
    return declared;
}

std::string unit_of(const MetricFormula& formula, const Units& units)
{
    const auto look_up = [&](std::string_view name) {
        const auto found = units.find(support::trim(name));
        return found == units.end() ? std::string() : found->second;
    };
    std::string_view rest = formula.text();
    if (std::string whole = look_up(support::replace_all(rest, "`", "")); !whole.empty()) {
        return whole;
    }
    for (std::string product;;) {
        const std::size_t end = rest.find_first_of("*/");
        const std::string unit = look_up(rest.substr(0, end));
        if (unit.empty()) {
            return "";
        }
        product += !product.empty() && support::contains(unit, "/") ? "(" + unit + ")" : unit;
        if (end == std::string_view::npos) {
            return product;
        }
        product += rest[end] == '*' ? "·" : "/";
        rest.remove_prefix(end + 1);
    }
}

} // namespace lamarck::problems
