#include "results/tables/recording.hpp"

#include "problems/expressions/tokens.hpp"
#include "problems/file/headings.hpp"
#include "problems/space/gene_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Problem;
using problems::Value;
using support::in_quotes;
namespace {

/// Turns the rows of a recording into configurations and outcomes of one problem.
class RowMatcher {
public:
    RowMatcher(const Recording& recording, const Problem& problem, const RowChoice& choice)
        : m_recording(recording), m_problem(problem), m_options(problem.space.option_names())
    {
        for (const std::string& name : recording.parameters) {
            const auto slot = find_name(m_options, name);
            // `N` is not taken for `n` where the file has both.
            const bool is_taken =
                slot && m_options[*slot] != name &&
                std::count(recording.parameters.begin(), recording.parameters.end(), m_options[*slot]) > 0;
            const bool is_ignored = find_name(choice.ignored, name) && !problem.space.find_parameter(name);
            m_settings.push_back({is_taken || is_ignored ? std::nullopt : slot, is_ignored});
        }
        const problems::Units units = problems::known_units(problem);
        for (const std::string& name : recording.metrics) {
            if (!find_name(choice.ignored, name) && std::count(m_options.begin(), m_options.end(), name) == 0) {
                m_factors[name] = factor_of(name, units);
            }
        }
        const bool any_worked =
            std::any_of(recording.rows.begin(), recording.rows.end(),
                        [](const Recording::Row& row) { return row.status == problems::Status::ok; });
        for (const std::string& name : problem.goal.needed_metrics) {
            if (any_worked && !m_factors.contains(name)) {
                refuse(1, fmt::format("no result has the metric {}; name the objective with --minimize or --maximize, "
                                      "from: {}",
                                      in_quotes(name), support::printable(support::join(recording.metrics, ", "))));
            }
        }
    }

    TableRow convert(const Recording::Row& row)
    {
        TableRow result{row.line, configuration(row), {.status = row.status}};
        problems::Metrics sample;
        for (const auto& [name, value] : row.metrics) {
            if (const auto factor = m_factors.find(name); factor != m_factors.end()) {
                sample.emplace(name, value * factor->second);
            }
        }
        if (!sample.empty() || row.status == problems::Status::ok) {
            result.outcome.samples.push_back(std::move(sample));
        }
        m_problem.goal.validate(result.outcome, m_problem.goal_options(result.configuration));
        return result;
    }

    /// The file's parameters that the problem lacks.
    std::vector<std::string> left_out() const
    {
        std::vector<std::string> names;
        for (std::size_t i = 0; i < m_settings.size(); ++i) {
            if (!m_settings[i].slot) {
                names.push_back(m_recording.parameters[i]);
            }
        }
        return names;
    }

private:
    struct Setting {
        std::optional<problems::Slot> slot; ///< Among the problem's options.
        bool may_vary = false;
        std::optional<Value> first;
    };

    [[noreturn]] void refuse(std::size_t line, std::string_view message) const
    {
        throw support::InputError(fmt::format("{}:{}: {}", m_recording.facts.source, line, message));
    }

    double factor_of(const std::string& metric, const problems::Units& wanted) const
    {
        const auto from = m_recording.facts.units.find(metric);
        const auto to = wanted.find(metric);
        if (from == m_recording.facts.units.end() || to == wanted.end() || to->second.empty()) {
            return 1;
        }
        const auto factor = problems::unit_factor(from->second, to->second);
        if (!factor) {
            refuse(1, problems::unit_mismatch_message(metric, from->second, to->second));
        }
        return *factor;
    }

    /// Rows that differ only in what the problem lacks would pass for repeats of one configuration.
    void require_constant(const Recording::Row& row, std::size_t position, Value value)
    {
        Setting& setting = m_settings[position];
        setting.first = setting.first.value_or(value);
        if (!setting.may_vary && *setting.first != value) {
            refuse(row.line, fmt::format("{} is {} here and {} before, but it is no parameter of the problem; add it "
                                         "there, or leave it out with --ignore",
                                         in_quotes(m_recording.parameters[position]), in_quotes(value.str()),
                                         in_quotes(setting.first->str())));
        }
    }

    problems::Configuration configuration(const Recording::Row& row)
    {
        const std::vector<problems::Parameter>& parameters = m_problem.space.parameters();
        std::vector<problems::Assignment::Entry> values;
        values.reserve(parameters.size());
        for (const problems::Parameter& parameter : parameters) {
            const problems::Domain& domain = parameter.domain;
            const auto usual = domain.size() == 1 ? domain.at(0) : domain.find(m_empty_text);
            values.emplace_back(parameter.name, domain.value(usual.value_or(problems::Gene::inactive)));
        }
        for (const auto& [position, value] : row.values) {
            const auto slot = m_settings[position].slot;
            if (!slot) {
                require_constant(row, position, value);
            } else if (*slot < parameters.size() && !value.is_none()) {
                const problems::Domain& domain = parameters[*slot].domain;
                const auto gene =
                    domain.find(value) ? domain.find(value) : problems::gene_from_text(domain, value.str());
                values[*slot].second = gene ? domain.value(*gene) : value;
            } else if (const auto complaint = contradiction(m_problem.space, m_options[*slot], value.str())) {
                refuse(row.line, *complaint);
            }
        }
        problems::Space::Match match = m_problem.space.match(problems::Assignment(std::move(values)));
        if (!match.configuration) {
            refuse(row.line, match.complaint);
        }
        return std::move(*match.configuration);
    }

    const Recording& m_recording;
    const Problem& m_problem;
    std::vector<std::string> m_options;
    std::vector<Setting> m_settings;         ///< By the recording's parameters.
    std::map<std::string, double> m_factors; ///< Of the metrics that are kept.
    Value m_empty_text{""};
};

class RecordingFile : public ResultFile {
public:
    explicit RecordingFile(Recording recording) : ResultFile(recording.facts), m_recording(std::move(recording))
    {
        m_facts.names = m_recording.parameters;
        m_facts.names.insert(m_facts.names.end(), m_recording.metrics.begin(), m_recording.metrics.end());
        std::erase_if(m_facts.units, [&](const auto& unit) { return !find_name(m_recording.metrics, unit.first); });
    }

    Outline outline(const ImportHints& hints) const override
    {
        if (!hints.metrics.empty()) {
            throw support::InputError(m_facts.source + ": says itself what its metrics are; leave out --metrics");
        }
        Outline outline{inference(hints), m_recording.name, m_recording.family, m_recording.aspects};
        outline.ignored = hints.ignored;
        outline.units = m_facts.units;
        std::copy_if(m_recording.metrics.begin(), m_recording.metrics.end(), std::back_inserter(outline.metrics),
                     [&](const std::string& name) { return !find_name(hints.ignored, name); });
        outline.objectives = resolve_objectives(hints.objectives, m_facts.names, m_facts.source);
        if (outline.objectives.empty()) {
            choose_objectives(outline);
        }
        return outline;
    }

    std::vector<std::string> read(const Problem& problem, const RowChoice& choice, const RowTaker& take) const override
    {
        RowMatcher matcher(m_recording, problem, choice);
        for (std::size_t i = 0; i < std::min(m_recording.rows.size(), choice.most_rows); ++i) {
            take(matcher.convert(m_recording.rows[i]));
        }
        return matcher.left_out();
    }

private:
    void choose_objectives(Outline& outline) const
    {
        std::vector<std::string> names = m_recording.objectives;
        outline.reason = names.empty() ? "as the file names no objective" : "as the file says";
        if (names.empty()) {
            names = {outline.metrics.empty() || find_name(outline.metrics, "time") ? "time" : outline.metrics.front()};
        }
        for (const std::string& name : names) {
            const auto stated = m_recording.directions.find(name);
            const bool is_stated = stated != m_recording.directions.end();
            outline.objectives.push_back(
                {is_stated ? stated->second : problems::direction_by_name(name).value_or(problems::Direction::minimize),
                 problems::spell_name(name)});
            if (!is_stated && !problems::names_run_time(name)) {
                outline.reason = "with the direction guessed from its name";
            }
        }
    }

    SpaceInference inference(const ImportHints& hints) const
    {
        std::vector<std::string> names = hints.parameters;
        if (names.empty()) {
            std::copy_if(m_recording.parameters.begin(), m_recording.parameters.end(), std::back_inserter(names),
                         [&](const std::string& name) { return !find_name(hints.ignored, name); });
        }
        SpaceInference inference(names, m_facts.source);
        // What is no parameter goes to a spare place at the end.
        std::vector<std::size_t> places(m_recording.parameters.size(), names.size());
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto position = find_name(m_recording.parameters, names[i]);
            if (!position) {
                throw support::InputError(fmt::format("{}: has no parameter {}; {}", m_facts.source,
                                                      in_quotes(names[i]),
                                                      support::suggest(names[i], m_recording.parameters)));
            }
            places[*position] = i;
            if (const auto listed = m_recording.declared.find(m_recording.parameters[*position]);
                listed != m_recording.declared.end()) {
                std::for_each(listed->second.begin(), listed->second.end(), [&](Value v) { inference.declare(i, v); });
            }
        }
        for (const Recording::Row& row : m_recording.rows) {
            std::vector<Value> values(names.size() + 1);
            for (const auto& [position, value] : row.values) {
                values[places[position]] = value;
            }
            inference.add(values);
        }
        return inference;
    }

    Recording m_recording;
};

} // namespace

std::unique_ptr<ResultFile> open_recording(Recording recording)
{
    if (recording.rows.empty() && !recording.facts.is_unstarted) {
        throw support::InputError(recording.facts.source + ": holds no results; check that it is the right file");
    }
    return std::make_unique<RecordingFile>(std::move(recording));
}

} // namespace lamarck::results
