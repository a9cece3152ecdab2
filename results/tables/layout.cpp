#include "results/tables/layout.hpp"

#include "problems/file/headings.hpp"
#include "results/tables/outline.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Heading;
using problems::Problem;
using support::column_key;
using support::in_quotes;
namespace {

std::vector<std::string> required_columns(const Problem& problem)
{
    std::vector<std::string> names = problem.space.parameter_names();
    names.insert(names.end(), problem.goal.needed_metrics.begin(), problem.goal.needed_metrics.end());
    return names;
}

class LayoutFinder {
public:
    LayoutFinder(std::string_view text, const std::string& source, const Problem& problem)
        : m_source(source), m_problem(problem), m_units(problems::known_units(problem)), m_layout{locate(text)}
    {
        const std::vector<std::string> options = problem.space.option_names();
        m_own_names.insert(options.begin(), options.end());
        m_own_names.insert(problem.goal.needed_metrics.begin(), problem.goal.needed_metrics.end());
        m_own_names.emplace("status");
        for (const std::string& cell : m_layout.table.header.cells) {
            const Heading& heading = m_headings.emplace_back(problems::parse_heading(cell));
            m_keys.push_back(column_key(heading.label));
        }
    }

    TableLayout find(const std::vector<std::string>& ignored)
    {
        for (const problems::Parameter& parameter : m_problem.space.parameters()) {
            const auto column = take(find_column(parameter.name));
            m_layout.parameters.push_back(column);
            if (!column && parameter.domain.size() > 1) {
                refuse_missing(parameter.name);
            }
        }
        m_layout.status = take(find_column("status"));
        for (const std::string& name : m_problem.goal.needed_metrics) {
            add_metric(needed_column(name), name, true);
        }
        for (const auto& [name, value] : m_problem.space.fixed()) {
            if (const auto column = take(find_column(name)); column && !find_name(ignored, name)) {
                m_layout.fixed.emplace_back(*column, name);
            }
        }
        for (std::size_t column = 0; column < m_headings.size(); ++column) {
            const Heading& heading = m_headings[column];
            const bool is_derived = m_own_names.contains(heading.label);
            if (!m_taken.contains(column) && !m_keys[column].empty() && !is_derived &&
                !find_name(ignored, heading.label) && !find_name(ignored, heading.name)) {
                add_metric(column, name_of_metric(heading), false);
            }
        }
        return std::move(m_layout);
    }

private:
    [[noreturn]] void refuse(std::string_view message) const
    {
        throw support::InputError(fmt::format("{}:{}: {}", m_source, m_layout.table.header.line, message));
    }

    [[noreturn]] void refuse_duplicate(std::size_t first, std::size_t second, const std::string& name) const
    {
        refuse(fmt::format("columns {} and {} are both called {}; remove or rename one", std::min(first, second) + 1,
                           std::max(first, second) + 1, in_quotes(name)));
    }

    [[noreturn]] void refuse_missing(const std::string& name) const
    {
        // A unit after the name, as in `time (ms)`, is the commonest reason.
        const std::vector<std::string>& cells = m_layout.table.header.cells;
        const auto longer = std::find_if(cells.begin(), cells.end(), [&](const std::string& cell) {
            return column_key(cell.substr(0, cell.find_first_of("([/"))) == column_key(name);
        });
        const auto near = longer != cells.end() ? *longer : support::closest(name, cells);
        const bool has_unit = near && !problems::parse_heading(*near).unit.empty();
        refuse(fmt::format("the header has no column {}; {}{}", in_quotes(name),
                           near ? fmt::format("rename {} if that is the one", in_quotes(*near)) : "add it",
                           has_unit ? ", or give the problem \"units\", into which it is converted" : ""));
    }

    support::CsvTable locate(std::string_view text) const
    {
        support::require_text(text, m_source);
        const std::vector<std::string> wanted = required_columns(m_problem);
        auto table = support::find_table(text, wanted, m_source);
        if (!table) {
            throw support::InputError(
                fmt::format("{}:1: no header found; one of the first rows must name the columns {}", m_source,
                            support::join(wanted, ", ")));
        }
        support::require_few_cells(text, *table, m_source);
        return std::move(*table);
    }

    std::optional<std::size_t> take(std::optional<std::size_t> column)
    {
        if (column) {
            m_taken.insert(*column);
        }
        return column;
    }

    /// An exact name wins over one that differs in case or spacing, so `N` is never also taken for `n`.
    std::optional<std::size_t> find_column(const std::string& name) const
    {
        std::vector<std::size_t> exact;
        std::vector<std::size_t> loose;
        const std::string key = column_key(name);
        for (std::size_t column = 0; column < m_headings.size(); ++column) {
            const std::string& label = m_headings[column].label;
            if (label == name) {
                exact.push_back(column);
            } else if (m_keys[column] == key && !m_own_names.contains(label)) {
                loose.push_back(column);
            }
        }
        const std::vector<std::size_t>& found = exact.empty() ? loose : exact;
        if (found.size() > 1) {
            refuse_duplicate(found[0], found[1], name);
        }
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    /// By its name, by its name with a unit, or as the one column that is marked as the objective.
    std::size_t needed_column(const std::string& name) const
    {
        if (const auto column = find_column(name)) {
            return *column;
        }
        std::vector<std::size_t> marked;
        for (std::size_t column = 0; column < m_headings.size(); ++column) {
            if (!m_taken.contains(column) && name_of_metric(m_headings[column]) == name) {
                return column;
            }
            if (!m_taken.contains(column) && m_headings[column].direction) {
                marked.push_back(column);
            }
        }
        if (marked.size() != 1 || m_problem.goal.needed_metrics.size() != 1 ||
            m_headings[marked.front()].direction != m_problem.goal.objective.direction) {
            refuse_missing(name);
        }
        return marked.front();
    }

    /// The unit stays in the name, unless the problem says in which unit it has that metric.
    std::string name_of_metric(const Heading& heading) const
    {
        const std::string key = column_key(heading.name);
        for (const auto& [name, unit] : m_units) {
            if (name == heading.label) {
                return name;
            }
        }
        for (const auto& [name, unit] : m_units) {
            if (column_key(name) == key && (heading.unit.empty() || !unit.empty())) {
                return name;
            }
        }
        return column_key(heading.label) == "time" ? "time" : heading.label;
    }

    void add_metric(std::size_t column, const std::string& name, bool is_needed)
    {
        if (const auto [first, is_new] = m_metric_columns.emplace(name, column); !is_new) {
            refuse_duplicate(first->second, column, name);
        }
        const std::string& unit = m_headings[column].unit;
        const auto wanted = m_units.find(name);
        const bool converts =
            !unit.empty() && name != m_headings[column].label && wanted != m_units.end() && !wanted->second.empty();
        const auto factor = converts ? problems::unit_factor(unit, wanted->second) : 1;
        if (!factor) {
            refuse(problems::unit_mismatch_message(name, unit, wanted->second));
        }
        m_taken.insert(column);
        m_layout.metrics.push_back({column, name, is_needed, *factor});
    }

    const std::string& m_source;
    const Problem& m_problem;
    problems::Units m_units;
    TableLayout m_layout;
    std::set<std::string> m_own_names;
    std::vector<Heading> m_headings;
    std::vector<std::string> m_keys;
    std::set<std::size_t> m_taken;
    std::map<std::string, std::size_t> m_metric_columns;
};

} // namespace

TableLayout find_layout(std::string_view text, const std::string& source, const Problem& problem,
                        const std::vector<std::string>& ignored)
{
    return LayoutFinder(text, source, problem).find(ignored);
}

} // namespace lamarck::results
