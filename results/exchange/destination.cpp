#include "results/exchange/destination.hpp"

#include "problems/file/headings.hpp"
#include "problems/file/problem_file.hpp"
#include "results/exchange/known_rows.hpp"
#include "results/readings.hpp"
#include "results/selection.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Problem;
namespace {

/// `A100` is what a person calls `NVIDIA A100-PCIE-40GB`, but `A10` is not. An empty name fits any.
bool are_one_device(const std::string& a, const std::string& b)
{
    const auto spaced = [](std::string name) {
        std::replace_if(
            name.begin(), name.end(), [](char c) { return c == '_' || !support::is_name_part(c); }, ' ');
        return " " + support::join(support::split_words(support::to_lower(name)), " ") + " ";
    };
    return a.empty() || b.empty() || support::contains(spaced(a), spaced(b)) || support::contains(spaced(b), spaced(a));
}

std::size_t count_among(const std::vector<std::string>& wanted, const std::vector<std::string>& names)
{
    return std::count_if(wanted.begin(), wanted.end(), [&](const std::string& n) { return find_name(names, n); });
}

/// In status, and in every metric that both have.
bool agree(const problems::Outcome& a, const problems::Outcome& b)
{
    for (const auto& [name, value] : a.samples.empty() || b.samples.empty() ? problems::Metrics() : a.samples.front()) {
        if (const auto other = b.samples.front().find(name);
            other != b.samples.front().end() && other->second != value) {
            return false;
        }
    }
    return a.status == b.status;
}

std::vector<NamedObjective> objectives_of(const problems::Goal& goal)
{
    std::vector<NamedObjective> objectives{{goal.objective.direction, goal.objective.formula.text()}};
    if (goal.second) {
        objectives.push_back({goal.second->direction, goal.second->formula.text()});
    }
    return objectives;
}

class DestinationFinder {
public:
    DestinationFinder(const Reader& reader, const ResultFile& file, const ImportHints& hints)
        : m_reader(reader), m_file(file), m_facts(file.facts()), m_hints(hints)
    {
        for (const Revision& revision : reader.revisions()) {
            m_stored.push_back(select_revision(reader, revision));
        }
    }

    Destination named(const std::string& problem, const problems::Aspects& variant) const
    {
        std::error_code ignored;
        const bool is_stored = std::any_of(m_stored.begin(), m_stored.end(),
                                           [&](const Selection& one) { return one.revision.name == problem; });
        if (m_stored.empty() || std::filesystem::is_regular_file(problem, ignored) ||
            (!is_stored && (problem.ends_with(".json") || std::filesystem::exists(problem, ignored)))) {
            return declared(problems::read_problem(problems::load_definition(problem, variant)), true);
        }
        const auto fitting = std::find_if(m_stored.begin(), m_stored.end(), [&](const Selection& one) {
            return one.revision.name == problem && is_inferred(one) && suits_platform(one);
        });
        const Selection chosen =
            fitting != m_stored.end() ? *fitting : select(m_reader, {.problem = problem, .variant = variant});
        return is_inferred(chosen) ? continued(chosen) : declared(chosen.problem, false);
    }

    Destination unnamed() const
    {
        if (m_hints.name.empty() && m_hints.parameters.empty() && m_hints.metrics.empty()) {
            if (const auto problem = declared_candidate()) {
                return declared(*problem, false);
            }
            for (const Selection& stored : m_stored) {
                const std::vector<std::string> names = stored.problem.space.parameter_names();
                if (count_among(names, m_facts.names) == names.size() && starts_like(stored.problem, stored)) {
                    if (is_later_state(stored)) {
                        return is_inferred(stored) ? continued(stored) : declared(stored.problem, false);
                    }
                }
            }
        }
        return inferred();
    }

private:
    DestinationFinder(const DestinationFinder& other, const ImportHints& hints)
        : m_reader(other.m_reader), m_file(other.m_file), m_facts(other.m_facts), m_hints(hints)
    {
    }

    static bool is_inferred(const Selection& stored) { return results::is_inferred(stored.problem.definition); }

    bool suits_platform(const Selection& stored) const
    {
        const std::string& platform = stored.revision.provenance.platform;
        if (m_hints.aspects.contains("platform")) {
            return platform == m_hints.aspects.at("platform");
        }
        return platform == problems::k_unknown_platform || are_one_device(platform, m_facts.device);
    }

    /// Whether the file's first row was imported there. This quick test rules out most stored problems.
    bool starts_like(const Problem& problem, const Selection& stored) const
    {
        bool is_there = false;
        const auto look_up = [&](TableRow&& row) {
            const auto trial = m_reader.find_trial(stored.revision.key, problem.space.searched(row.configuration));
            for (const Evaluation& one : trial ? m_reader.evaluations(trial->key) : std::vector<Evaluation>()) {
                is_there = is_there || agree(one.outcome, row.outcome);
            }
        };
        try {
            if (suits_platform(stored)) {
                m_file.read(problem, {m_hints.ignored, 1}, look_up);
            }
        } catch (const support::InputError&) {
            return false;
        }
        return is_there;
    }

    /// Whether the file is a copy or a later state of what was imported there: it repeats a measurement, and has
    /// all the others too, or nothing new to say about any stored configuration.
    bool continues(const Destination& destination, const Selection& stored) const
    {
        KnownRows known(m_reader, stored.revision.key, destination.problem);
        bool repeats = false;
        bool departs = false;
        try {
            m_file.read(destination.problem, {destination.ignored}, [&](TableRow&& row) {
                const bool is_known = known.take(row);
                repeats = repeats || (is_known && row.outcome.is_ok());
                departs = departs || (!is_known && known.trials.contains(row.configuration.digest()));
            });
        } catch (const support::InputError&) {
            return false;
        }
        return repeats && (!departs || known.has_taken_all());
    }

    /// Likewise, read as the stored rows were, whatever the user now says about objective and columns.
    bool is_later_state(const Selection& stored) const
    {
        const ImportHints hints{.aspects = m_hints.aspects, .ignored = m_hints.ignored};
        const DestinationFinder plain(*this, hints);
        return continues(is_inferred(stored) ? plain.continued(stored) : plain.declared(stored.problem, false), stored);
    }

    /// The database's only problem, or the one named like the file, if it came from a problem file and has at least
    /// half of its parameters in this one. What else is missing is more likely a mistake than another problem.
    std::optional<Problem> declared_candidate() const
    {
        const std::string name = bare_name(m_facts.source);
        const auto has_name = [](const std::string& wanted) {
            return [wanted](const Selection& one) { return one.revision.name == wanted; };
        };
        const bool is_alone = !m_stored.empty() &&
                              std::all_of(m_stored.begin(), m_stored.end(), has_name(m_stored.front().revision.name));
        if (!is_alone && std::none_of(m_stored.begin(), m_stored.end(), has_name(name))) {
            return std::nullopt;
        }
        Selection chosen = select(m_reader, {is_alone ? "" : name});
        const std::vector<std::string> names = chosen.problem.space.parameter_names();
        const bool fits = m_facts.names.empty() || 2 * count_among(names, m_facts.names) >= names.size();
        return fits && !is_inferred(chosen) ? std::optional(std::move(chosen.problem)) : std::nullopt;
    }

    /// A problem file decides its platform. A stored problem's may be that of an earlier import.
    Destination declared(const Problem& given, bool is_from_file) const
    {
        if (!m_hints.parameters.empty() || !m_hints.metrics.empty()) {
            throw support::InputError("--parameters and --metrics say how to infer a problem; leave them out, or the "
                                      "--problem");
        }
        ImportHints hints = m_hints;
        hints.objectives = resolve_objectives(hints.objectives, m_facts.names, m_facts.source);
        const auto stated = given.aspects.find("platform");
        const bool has_platform = stated != given.aspects.end();
        if (!m_facts.device.empty() &&
            (!has_platform || (!is_from_file && !are_one_device(stated->second, m_facts.device)))) {
            hints.aspects.try_emplace("platform", m_facts.device);
        }
        adopt_units(given, hints);
        Destination destination{with_hints(given, hints), m_hints.ignored};
        for (const Selection& stored : has_platform&& is_from_file ? std::vector<Selection>() : m_stored) {
            const problems::Provenance own = outside_provenance(destination.problem);
            const problems::Provenance& other = stored.revision.provenance;
            if (stored.revision.name == destination.problem.name && other.recipe == own.recipe &&
                other.platform != own.platform && starts_like(destination.problem, stored) &&
                continues(destination, stored)) {
                hints.aspects["platform"] = other.platform;
                return {with_hints(given, hints), m_hints.ignored};
            }
        }
        return destination;
    }

    /// Where the problem has no unit, it takes that of its stored results, or else the file's.
    void adopt_units(const Problem& given, ImportHints& hints) const
    {
        const problems::Units own = problems::known_units(given);
        const auto adopt = [&](const problems::Units& units) {
            for (const auto& [name, unit] : units) {
                if (!unit.empty() && (!own.contains(name) || own.at(name).empty())) {
                    hints.units.try_emplace(name, unit);
                }
            }
        };
        for (const Selection& stored : m_stored) {
            if (stored.revision.name == given.name) {
                adopt(problems::declared_units(support::JsonField(stored.problem.definition.document)));
            }
        }
        adopt(m_facts.units);
        // The file's objective may stand for the problem's under another name.
        if (const std::vector<std::string>& needed = given.goal.needed_metrics;
            needed.size() == 1 && !find_name(m_facts.names, needed.front())) {
            adopt({{needed.front(), m_facts.objective_unit}});
        }
    }

    Destination inferred() const
    {
        Outline outline = m_file.outline(m_hints);
        outline.name = !m_hints.name.empty()   ? m_hints.name
                       : !outline.name.empty() ? outline.name
                                               : bare_name(m_facts.source);
        const std::vector<std::string> names = outline.inference.names();
        bool has_namesake = false;
        bool is_correction = false;
        for (const Selection& stored : m_stored) {
            if (stored.revision.name == outline.name && !is_inferred(stored)) {
                throw support::InputError(fmt::format(
                    "{0}: the database has a problem {1} from a problem file; import into it with --problem {1}, or "
                    "choose another --name",
                    m_facts.source, support::in_quotes(outline.name)));
            }
            const std::vector<std::string> own = stored.problem.space.parameter_names();
            if (stored.revision.name != outline.name || !suits_platform(stored)) {
                continue;
            }
            const bool is_meant =
                !m_hints.name.empty() || (starts_like(stored.problem, stored) && is_later_state(stored));
            if (is_meant && own.size() == names.size() && count_among(own, names) == own.size()) {
                return continued(stored);
            }
            has_namesake = true;
            is_correction = is_correction || is_meant;
        }
        if (has_namesake && !is_correction) {
            const std::string name = support::shell_quote(outline.name);
            throw support::InputError(
                fmt::format("{0}: the database has other results under the name {1}; say what these are:\n"
                            "  {2} --name NAME        # another program\n"
                            "  {2} --platform NAME    # the same program on another machine\n"
                            "  {2} --problem {1}    # more of the same",
                            m_facts.source, support::printable(name), m_hints.command));
        }
        if (!m_facts.device.empty()) {
            outline.aspects["platform"] = m_facts.device;
        }
        return {labelled(outline), outline.ignored, m_hints.objectives.empty() ? outline.reason : ""};
    }

    /// The stored problem, with what the file adds to its values and metrics.
    Destination continued(const Selection& stored) const
    {
        const Problem& old = stored.problem;
        ImportHints hints = m_hints;
        hints.parameters = old.space.parameter_names();
        hints.objectives = hints.objectives.empty() ? objectives_of(old.goal) : hints.objectives;
        Outline outline = m_file.outline(hints);
        outline.name = old.name;
        outline.family = old.family;
        outline.aspects = old.aspects;
        if (!suits_platform(stored) && !m_facts.device.empty()) {
            outline.aspects["platform"] = m_facts.device;
        }
        outline.objectives = m_hints.objectives.empty() ? hints.objectives : outline.objectives;
        keep_metrics(old, outline);
        // A column like `id` may have been made a metric before.
        std::erase_if(outline.ignored, [&](const std::string& name) {
            return find_name(outline.metrics, name) && !find_name(m_hints.ignored, name);
        });
        add_trials(stored, outline.inference);
        return {labelled(outline), outline.ignored};
    }

    static void keep_metrics(const Problem& old, Outline& outline)
    {
        std::vector<std::string> metrics;
        for (const support::JsonField& unit : support::JsonField(old.definition.document).members_of("units")) {
            metrics.push_back(unit.key());
            const auto same = find_name(outline.metrics, unit.key());
            const std::string offered = same ? outline.units[outline.metrics[*same]] : "";
            outline.units[unit.key()] = unit.text().empty() ? offered : unit.text();
        }
        const std::vector<std::string> kept = metrics;
        std::copy_if(outline.metrics.begin(), outline.metrics.end(), std::back_inserter(metrics),
                     [&](const std::string& name) { return !find_name(kept, name); });
        outline.metrics = std::move(metrics);
    }

    void add_trials(const Selection& stored, SpaceInference& inference) const
    {
        const problems::Space& space = stored.problem.space;
        std::vector<problems::Slot> slots;
        for (const std::string& name : inference.names()) {
            slots.push_back(space.find_parameter(name).value());
        }
        std::vector<problems::Value> values(slots.size());
        for (const Reading& reading : readings_of(m_reader, stored)) {
            std::transform(slots.begin(), slots.end(), values.begin(), [&](problems::Slot slot) {
                return space.parameters()[slot].domain.value(reading.configuration.genes[slot]);
            });
            inference.add(values);
        }
        // A cache lists values that no trial has.
        for (std::size_t i = 0; i < slots.size(); ++i) {
            const problems::Domain& domain = space.parameters()[slots[i]].domain;
            for (std::size_t rank = 0; rank < domain.size() && domain.size() <= k_max_inferred_values; ++rank) {
                if (const problems::Value value = domain.value(domain.at(rank)); !value.is_text() || value.truth()) {
                    inference.declare(i, value);
                }
            }
        }
    }

    Problem labelled(const Outline& outline) const
    {
        ImportHints labels{.family = m_hints.family, .aspects = m_hints.aspects};
        for (const auto& [name, unit] : m_hints.units) {
            const auto metric = find_name(outline.metrics, name);
            if (!metric) {
                throw support::InputError(fmt::format("--unit: {} is no metric of {}; {}", support::in_quotes(name),
                                                      m_facts.source, support::suggest(name, outline.metrics)));
            }
            labels.units[outline.metrics[*metric]] = unit;
        }
        return with_hints(outline.problem(m_facts.source), labels);
    }

    const Reader& m_reader;
    const ResultFile& m_file;
    const ResultFile::Facts& m_facts;
    const ImportHints& m_hints;
    std::vector<Selection> m_stored; ///< The one used last comes first.
};

} // namespace

Destination find_destination(const Reader& reader, const ResultFile& file, const ImportRequest& request)
{
    const DestinationFinder finder(reader, file, request.hints);
    Destination destination = request.problem.empty() && request.variant.empty()
                                  ? finder.unnamed()
                                  : finder.named(request.problem, request.variant);
    const std::string& machines = file.facts().machine_column;
    if (!machines.empty() && !find_name(destination.problem.space.option_names(), machines) &&
        !find_name(request.hints.ignored, machines)) {
        throw support::InputError(fmt::format(
            "{}: column {} names several machines, whose results would be mixed; import each one's rows from a file "
            "of its own, or if the machines are alike:\n  {} --ignore {}",
            file.facts().source, support::in_quotes(machines), request.hints.command, support::shell_quote(machines)));
    }
    return destination;
}

} // namespace lamarck::results
