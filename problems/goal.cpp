#include "problems/goal.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::problems {
using support::in_quotes;
namespace {

std::string values_read(const MetricFormula& formula, const Metrics& sample, const Assignment& options)
{
    std::vector<std::string> parts;
    for (const std::string& name : formula.names()) {
        if (const auto metric = sample.find(name); metric != sample.end()) {
            parts.push_back(fmt::format("{} = {}", name, metric->second));
        } else if (options.get(name).is_none()) {
            parts.push_back("no value for " + name);
        }
    }
    return support::join(parts, ", ");
}

bool passes(const MetricFormula& check, const Metrics& sample, const Assignment& options)
{
    // NaN fails by rule, not by luck: `not error > 1e-6` would let it through.
    const bool is_finite = std::all_of(check.names().begin(), check.names().end(), [&](const std::string& name) {
        const auto metric = sample.find(name);
        return metric == sample.end() || std::isfinite(metric->second);
    });
    const Expression::Result result = check.evaluate(sample, options);
    return is_finite && result.value.truth();
}

void validate_sample(const Goal& goal, const Metrics& sample, const Assignment& options, Outcome& outcome)
{
    for (const std::string& name : goal.needed_metrics) {
        if (!sample.contains(name)) {
            return outcome.fail(Status::run_failed, fmt::format("the metric {} is missing", in_quotes(name)));
        }
    }
    for (const MetricFormula& check : goal.checks) {
        if (!passes(check, sample, options)) {
            return outcome.fail(Status::wrong_output, fmt::format("the check {} fails with {}", in_quotes(check.text()),
                                                                  values_read(check, sample, options)));
        }
    }
    for (const auto& [name, value] : sample) {
        if (!std::isfinite(value) || (name == "time" && value <= 0)) {
            return outcome.fail(Status::run_failed,
                                fmt::format("the metric {} is {}, which is no measurement", in_quotes(name), value));
        }
    }
    for (const Objective* objective : {&goal.objective, goal.second ? &*goal.second : &goal.objective}) {
        if (objective->costs({sample}, options).empty()) {
            return outcome.fail(Status::run_failed, fmt::format("the objective {} is no number with {}",
                                                                in_quotes(objective->formula.text()),
                                                                values_read(objective->formula, sample, options)));
        }
    }
}

} // namespace

MetricFormula::MetricFormula(const std::string& text, const std::string& place,
                             const std::optional<std::vector<std::string>>& allowed)
    : m_expression(text, place, [&](const std::string& name) { return add_name(name, allowed); })
{
}

Slot MetricFormula::add_name(const std::string& name, const std::optional<std::vector<std::string>>& allowed)
{
    const auto admits = [&](std::string_view entry) {
        return entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1)) : name == entry;
    };
    if (allowed && std::none_of(allowed->begin(), allowed->end(), admits)) {
        throw support::InputError(fmt::format("no stage measures {}; add it to a stage's \"metrics\", or {}",
                                              in_quotes(name), support::suggest(name, *allowed)));
    }
    const auto slot = static_cast<Slot>(std::find(m_names.begin(), m_names.end(), name) - m_names.begin());
    if (slot == m_names.size()) {
        m_names.push_back(name);
    }
    return slot;
}

Expression::Result MetricFormula::evaluate(const Metrics& sample, const Assignment& options) const
{
    std::vector<Value> values;
    for (const std::string& name : m_names) {
        const auto metric = sample.find(name);
        values.push_back(metric != sample.end() ? Value(metric->second) : options.get(name));
    }
    return m_expression.evaluate(values);
}

bool MetricFormula::reads(std::string_view name) const
{
    return std::find(m_names.begin(), m_names.end(), name) != m_names.end();
}

std::vector<double> Objective::costs(const std::vector<Metrics>& samples, const Assignment& options) const
{
    std::vector<double> result;
    for (const Metrics& sample : samples) {
        const Value value = formula.evaluate(sample, options).value;
        if (!value.is_none() && !value.is_text() && std::isfinite(value.real())) {
            result.push_back(cost_of(value.real()));
        }
    }
    return result;
}

bool Goal::worsens_with(const std::string& metric) const
{
    std::vector<Metrics> samples(2);
    for (const std::string& name : objective.formula.names()) {
        samples[0][name] = 1;
        samples[1][name] = name == metric ? 2 : 1;
    }
    try {
        const std::vector<double> both = costs(samples, {});
        return both.size() == 2 && both[1] > both[0];
    } catch (const support::InputError&) {
        // It reads an option that is a text.
        return false;
    }
}

std::optional<double> Goal::gain(double cost, double baseline_cost) const
{
    if (!(cost_of(cost) > 0 && cost_of(baseline_cost) > 0)) {
        return std::nullopt;
    }
    return objective.direction == Direction::minimize ? baseline_cost / cost : cost / baseline_cost;
}

void Goal::validate(Outcome& outcome, const Assignment& options) const
{
    for (auto sample = outcome.samples.begin(); sample != outcome.samples.end() && outcome.is_ok(); ++sample) {
        validate_sample(*this, *sample, options, outcome);
    }
}

} // namespace lamarck::problems
