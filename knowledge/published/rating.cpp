#include "knowledge/published/rating.hpp"

#include "results/exchange/metric_columns.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::knowledge::published {
using problems::Slot;
using problems::Value;
namespace {

constexpr double k_unrated = std::numeric_limits<double>::quiet_NaN();

/// An expression with its names bound to one problem's options and metrics.
class BoundRating {
public:
    BoundRating(const std::string& text, const RelatedProblem& stored, const results::Reader& reader)
        : m_stored(stored), m_options(stored.selection.problem.space.option_names()),
          m_expression(text, "--rating", [this](const std::string& name) { return slot_of(name); }),
          m_columns(results::metric_columns(reader, stored.selection, stored.readings, m_metrics))
    {
    }

    /// A name that is neither an option nor a metric of any trial.
    std::optional<std::string> unknown_name() const
    {
        for (std::size_t metric = 0; metric < m_metrics.size(); ++metric) {
            if (std::all_of(m_columns[metric].begin(), m_columns[metric].end(),
                            [](double v) { return std::isnan(v); })) {
                return m_metrics[metric];
            }
        }
        return std::nullopt;
    }

    std::vector<double> values() const
    {
        std::vector<Value> named(m_options.size() + m_metrics.size());
        const std::vector<Slot> slots = m_expression.slots();
        std::vector<double> values(m_stored.readings.size(), k_unrated);
        for (std::size_t reading = 0; reading < values.size(); ++reading) {
            if (!m_stored.readings[reading].cost) {
                continue;
            }
            for (const Slot slot : slots) {
                named[slot] = value_at(slot, reading);
            }
            const Value value = m_expression.evaluate(named).value;
            if (!value.is_none() && !value.is_text() && std::isfinite(value.real())) {
                values[reading] = value.real();
            }
        }
        return values;
    }

private:
    /// The options have their slots in the space, and the metrics follow.
    Slot slot_of(const std::string& name)
    {
        if (const auto option = std::find(m_options.begin(), m_options.end(), name); option != m_options.end()) {
            return option - m_options.begin();
        }
        m_metrics.push_back(name);
        return m_options.size() + m_metrics.size() - 1;
    }

    Value value_at(Slot slot, std::size_t reading) const
    {
        if (slot >= m_options.size()) {
            const double metric = m_columns[slot - m_options.size()][reading];
            return std::isnan(metric) ? Value() : Value(metric);
        }
        const problems::Space& space = m_stored.selection.problem.space;
        const problems::Configuration& configuration = m_stored.readings[reading].configuration;
        if (slot < configuration.genes.size()) {
            return space.parameters()[slot].domain.value(configuration.genes[slot]);
        }
        const Value constant = space.constants()[slot];
        return constant.is_none() ? space.options(configuration).get(m_options[slot]) : constant;
    }

    const RelatedProblem& m_stored;
    std::vector<std::string> m_options;
    std::vector<std::string> m_metrics;
    problems::Expression m_expression;
    std::vector<std::vector<double>> m_columns; ///< By metric, then by reading.
};

RatedTrials trials_by_expression(const std::string& text, const RelatedProblem& stored, const results::Reader& reader)
{
    const BoundRating rating(text, stored, reader);
    RatedTrials trials{rating.values()};
    if (std::any_of(trials.values.begin(), trials.values.end(), [](double value) { return !std::isnan(value); }) ||
        std::none_of(stored.readings.begin(), stored.readings.end(), [](const auto& one) { return one.cost; })) {
        return trials;
    }
    trials.fault = fmt::format("{} is no number in any of its trials", support::in_quotes(text));
    if (const auto name = rating.unknown_name()) {
        std::vector<std::string> known = reader.metric_names(stored.selection.revision.key);
        const std::vector<std::string> options = stored.selection.problem.space.option_names();
        known.insert(known.end(), options.begin(), options.end());
        trials.fault =
            fmt::format("it has no metric or option {}; {}", support::in_quotes(*name), support::suggest(*name, known));
    }
    return trials;
}

RatedTrials trials_by_cost(const RelatedProblem& stored)
{
    RatedTrials trials;
    for (const results::Reading& reading : stored.readings) {
        trials.values.push_back(reading.cost ? stored.selection.problem.goal.cost_of(*reading.cost) : k_unrated);
    }
    return trials;
}

/// Ratings are performances, so a time becomes a speed. Values that cannot be scaled as they are start at zero.
RatingTransform transform_for(const std::vector<double>& values, bool is_minimized, Scale scale)
{
    RatingTransform transform;
    transform.is_reciprocal =
        is_minimized && std::none_of(values.begin(), values.end(), [](double v) { return v <= 0; });
    transform.sign = is_minimized ? -1 : 1;
    double least = 0;
    for (const double value : values) {
        least = std::fmin(least, transform.rating_of(value));
    }
    transform.shift = scale == Scale::none ? 0 : least;
    return transform;
}

} // namespace

const std::vector<std::string>& scale_names()
{
    static const std::vector<std::string> names{"common", "baseline", "none"};
    return names;
}

std::optional<double> RatingTransform::value_of(double rating) const
{
    const double unscaled = rating / factor + shift;
    if (is_reciprocal && unscaled <= 0) {
        return std::nullopt;
    }
    return is_reciprocal ? 1 / unscaled : sign * unscaled;
}

RatedTrials rate_trials(const Evidence& evidence, const RelatedProblem& stored, const RatingRule& rule)
{
    const problems::Objective& objective = evidence.problem.goal.objective;
    const bool is_objective = rule.expression.empty();
    const std::string& text = is_objective ? objective.formula.text() : rule.expression;
    RatedTrials trials = is_objective && stored.selection.problem.goal.objective.formula.text() == text
                             ? trials_by_cost(stored)
                             : trials_by_expression(text, stored, *stored.reader);
    trials.transform =
        transform_for(trials.values, is_objective && objective.direction == problems::Direction::minimize, rule.scale);
    return trials;
}

} // namespace lamarck::knowledge::published
