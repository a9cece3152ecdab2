#include "problems/file/headings.hpp"
#include "results/exchange/export.hpp"
#include "results/tables/tool_layouts.hpp"
#include "support/error.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lamarck::results {
using problems::Objective;
using support::Json;
namespace {

/// In the order of problems::Status.
constexpr std::array<std::string_view, 6> k_invalidities{"correct", "compile", "runtime",
                                                         "timeout", "runtime", "correctness"};

class T4Writer {
public:
    T4Writer(const Reader& reader, const Selection& selection, const std::string& time_unit)
        : m_reader(reader), m_selection(selection), m_problem(selection.problem),
          m_units(problems::known_units(m_problem, reader.printed_units(selection.revision.key))),
          m_objectives{&m_problem.goal.objective}
    {
        if (m_problem.goal.second) {
            m_objectives.push_back(&*m_problem.goal.second);
        }
        std::string& unit = m_units["time"];
        if (!unit.empty() && !time_unit.empty() && support::unit_factor(unit, time_unit) != 1.0) {
            throw support::InputError(
                fmt::format("--time-unit: the times are known to be in {}; leave it out", support::in_quotes(unit)));
        }
        unit = support::unit_symbol(unit.empty() ? time_unit : unit);
        m_time_unit = unit == "ms" || unit == "µs" || unit == "ns" ? unit : "s";
        m_time_factor = support::unit_factor(unit, m_time_unit);
        m_has_unit = m_time_factor || !support::is_among("time", reader.metric_names(selection.revision.key));
    }

    bool has_unit() const { return m_has_unit; }

    Json metadata() const
    {
        Json directions = Json::object();
        for (const Objective* objective : m_objectives) {
            directions.set(title_of(*objective), objective->cost_of(1) > 0 ? "minimize" : "maximize");
        }
        const std::string& platform = m_selection.revision.provenance.platform;
        const std::string_view prefix = m_time_unit == "ms"   ? "milli"
                                        : m_time_unit == "µs" ? "micro"
                                        : m_time_unit == "ns" ? "nano"
                                                              : "";
        Json json = Json::object(
            {{"timeunit", std::string(prefix) + "seconds"},
             {"lamarck", Json::object({{"problem", m_problem.name},
                                       {"family", m_problem.family},
                                       {"platform", platform == problems::k_unknown_platform ? Json() : Json(platform)},
                                       {"aspects", Json::Object(m_problem.aspects.begin(), m_problem.aspects.end())},
                                       {"directions", std::move(directions)}})}});
        if (!m_has_unit) {
            json.erase("timeunit");
        }
        return json;
    }

    Json result(const Trial& trial) const
    {
        Json::Array names;
        Json::Array measurements;
        for (const auto& [name, value] : trial.metrics) {
            if (name != k_compile_time || !compile_time(trial)) {
                measurements.push_back(measurement(name, value, unit_for(name)));
            }
        }
        for (const Objective* objective : m_objectives) {
            const std::string name = title_of(*objective);
            names.emplace_back(name);
            if (const auto value = trial.metrics.contains(name) ? std::nullopt : value_of(*objective, trial)) {
                measurements.push_back(measurement(name, *value, unit_of(objective->formula, m_units)));
            }
        }
        const problems::Status status = trial.outcome.status;
        Json json = Json::object({{"configuration", trial.asked.json()},
                                  {"times", times(trial)},
                                  {"invalidity", k_invalidities.at(static_cast<std::size_t>(status))},
                                  {"correctness", trial.outcome.is_ok() ? 1 : 0},
                                  {"measurements", std::move(measurements)},
                                  {"objectives", std::move(names)}});
        in_order_of_problem(*json.find("configuration"));
        if (status == problems::Status::out_of_memory) {
            json.set("status", name_of(status));
        }
        return json;
    }

private:
    /// An objective must name a measurement, so a formula becomes one.
    static std::string title_of(const Objective& objective)
    {
        return support::replace_all(support::trim(objective.formula.text()), "`", "");
    }

    static Json measurement(const std::string& name, double value, const std::string& unit)
    {
        return Json::object({{"name", name}, {"value", value}, {"unit", unit}});
    }

    std::string unit_for(std::string_view metric) const
    {
        const auto found = m_units.find(metric);
        return found == m_units.end() ? "" : found->second;
    }

    /// Other tools take the values of a configuration in the order in which they stand.
    void in_order_of_problem(Json& configuration) const
    {
        Json::Object& members = *configuration.as<Json::Object>();
        std::stable_sort(members.begin(), members.end(), [&](const auto& a, const auto& b) {
            return m_problem.space.find_parameter(a.first) < m_problem.space.find_parameter(b.first);
        });
    }

    std::optional<double> value_of(const Objective& objective, const Trial& trial) const
    {
        const auto asked = trial.cost ? m_problem.space.match(trial.asked).configuration : std::nullopt;
        if (!asked || &objective == m_objectives.front()) {
            return trial.cost && &objective == m_objectives.front() ? std::optional(objective.cost_of(*trial.cost))
                                                                    : std::nullopt;
        }
        const std::vector<double> costs = objective.costs({trial.metrics}, m_problem.goal_options(*asked));
        return costs.empty() ? std::nullopt : std::optional(objective.cost_of(costs.front()));
    }

    std::optional<double> compile_time(const Trial& trial) const
    {
        const auto found = trial.metrics.find(k_compile_time);
        const auto factor = m_has_unit ? support::unit_factor(unit_for(k_compile_time), m_time_unit) : std::nullopt;
        return found != trial.metrics.end() && factor ? std::optional(found->second * *factor) : std::nullopt;
    }

    Json times(const Trial& trial) const
    {
        Json::Array runtimes;
        for (const problems::Metrics& sample : m_reader.samples(trial.same_as.value_or(trial.key))) {
            if (const auto time = sample.find("time"); time != sample.end()) {
                runtimes.emplace_back(time->second * m_time_factor.value_or(1));
            }
        }
        Json json = Json::object({{"runtimes", std::move(runtimes)}});
        if (const auto compilation = compile_time(trial)) {
            // The schema has one spelling, and the programs in use read the other.
            json.set("compilation_time", *compilation);
            json.set("compilation", *compilation);
        }
        return json;
    }

    const Reader& m_reader;
    const Selection& m_selection;
    const problems::Problem& m_problem;
    problems::Units m_units;
    std::vector<const Objective*> m_objectives;
    std::string m_time_unit;
    std::optional<double> m_time_factor;
    bool m_has_unit = true;
};

} // namespace

bool export_t4(const Reader& reader, const Selection& selection, const std::string& time_unit, const Sink& sink)
{
    const T4Writer writer(reader, selection, time_unit);
    const auto is_outside = outside_test(selection);
    sink(R"({"schema_version":"1.0.0","metadata":)" + writer.metadata().dump() + R"(,"results":[)");
    std::string_view separator = "\n";
    reader.each_trial(selection.revision.key, [&](const Trial& trial) {
        Json result = writer.result(trial);
        if (is_outside && is_outside(trial)) {
            result.set(k_outside_column, true);
        }
        sink(std::exchange(separator, ",\n"));
        sink(result.dump());
    });
    sink("\n]}\n");
    return writer.has_unit();
}

} // namespace lamarck::results
