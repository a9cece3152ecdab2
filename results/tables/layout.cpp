#include "results/tables/layout.hpp"

#include "problems/file/headings.hpp"
#include "results/tables/outline.hpp"
#include "results/tables/tool_layouts.hpp"
#include "results/tables/verdicts.hpp"
#include "support/quantity.hpp"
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

class LayoutFinder {
public:
    LayoutFinder(const support::Table& table, const StatedLayout* stated, const Problem& problem)
        : m_table(table), m_stated(stated), m_problem(problem),
          m_units(problems::known_units(problem)), m_layout{stated != nullptr ? stated->columns : columns_of(table)}
    {
        const std::vector<std::string> options = problem.space.option_names();
        m_own_names.insert(options.begin(), options.end());
        m_own_names.insert(problem.goal.needed_metrics.begin(), problem.goal.needed_metrics.end());
        m_own_names.emplace("status");
        for (const TableColumn& column : m_layout.columns) {
            m_headings.push_back(column.heading);
            m_keys.push_back(column_key(column.heading.label));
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
        m_layout.status = take(m_stated != nullptr ? 0 : find_column("status"));
        m_layout.outside = take(find_column(std::string(k_outside_column)));
        for (const std::string& name : m_problem.goal.needed_metrics) {
            if (const auto column = needed_column(name)) {
                add_metric(*column, name, true);
            }
        }
        for (const std::size_t column : m_layout.status ? std::vector<std::size_t>() : verdict_columns(m_table)) {
            const std::string& label = m_headings[column].label;
            if (!m_own_names.contains(label) && !find_name(ignored, label) && m_taken.insert(column).second) {
                m_layout.verdicts.push_back(column);
            }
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
                const Role role = m_layout.columns[column].role;
                if (role == Role::parameter) {
                    m_layout.constants.push_back(column);
                } else if (role != Role::ignored) {
                    add_metric(column, name_of_metric(heading), false);
                }
            }
        }
        return std::move(m_layout);
    }

private:
    [[noreturn]] void refuse(std::string_view message) const { m_table.refuse(m_table.header().line, message); }

    [[noreturn]] void refuse_duplicate(std::size_t first, std::size_t second, const std::string& name) const
    {
        refuse(fmt::format("columns {} and {} are both called {}; remove or rename one", std::min(first, second) + 1,
                           std::max(first, second) + 1, in_quotes(name)));
    }

    [[noreturn]] void refuse_missing(const std::string& name) const
    {
        // A unit after the name, as in `time (ms)`, is the commonest reason.
        const std::vector<std::string>& cells = m_table.headings();
        const auto longer = std::find_if(cells.begin(), cells.end(), [&](const std::string& cell) {
            return column_key(cell.substr(0, cell.find_first_of("([/"))) == column_key(name);
        });
        const auto near = longer != cells.end() ? *longer : support::closest(name, cells);
        const bool has_unit = near && !problems::parse_heading(*near).unit.empty();
        refuse(fmt::format("the header has no column {}; {}{}", in_quotes(name),
                           near ? fmt::format("rename {} if that is the one", in_quotes(*near)) : "add it",
                           has_unit ? ", or give the problem \"units\", into which it is converted" : ""));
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
        // The first column of another tool's table is the status that lamarck has made.
        for (std::size_t column = m_stated != nullptr ? 1 : 0; column < m_headings.size(); ++column) {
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
    /// Nothing if no result has worked, so that the other tool has written no metric.
    std::optional<std::size_t> needed_column(const std::string& name) const
    {
        if (const auto column = find_column(name)) {
            return *column;
        }
        std::vector<std::size_t> marked;
        for (std::size_t column = 0; column < m_headings.size(); ++column) {
            if (!m_taken.contains(column) && name_of_metric(m_headings[column]) == name) {
                return column;
            }
            const bool is_stated =
                m_stated != nullptr && support::is_among(m_headings[column].label, m_stated->objectives);
            if (!m_taken.contains(column) &&
                (m_stated != nullptr ? is_stated : m_headings[column].direction.has_value())) {
                marked.push_back(column);
            }
        }
        const problems::Direction direction = m_problem.goal.objective.direction;
        if (marked.size() == 1 && m_problem.goal.needed_metrics.size() == 1 &&
            can_stand_for(m_headings[marked.front()], name, direction)) {
            return marked.front();
        }
        if (m_stated == nullptr) {
            refuse_missing(name);
        }
        std::vector<std::string> metrics;
        for (const TableColumn& column : m_layout.columns) {
            if (column.role == Role::metric && column.heading.label != k_compile_time) {
                metrics.push_back(column.heading.label);
            }
        }
        if (!metrics.empty()) {
            refuse(
                fmt::format("no result has the metric {}; name the objective with --minimize or --maximize, from: {}",
                            in_quotes(name), support::printable(support::join(metrics, ", "))));
        }
        return std::nullopt;
    }

    /// Optuna's `value` may be anything, but hyperfine's `mean` is no energy.
    bool can_stand_for(const Heading& heading, const std::string& name, problems::Direction direction) const
    {
        const bool is_time = support::unit_factor(heading.unit, "s") || problems::names_time(heading.name);
        const bool is_anonymous = heading.unit.empty() && !problems::direction_by_name(heading.name);
        return heading.direction.value_or(direction) == direction &&
               (m_stated == nullptr || is_anonymous || (is_time && problems::names_time(name)));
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
        const Heading& heading = m_headings[column];
        const auto known = m_units.find(name);
        const std::string wanted = known != m_units.end() ? known->second : "";
        const bool has_unit_in_name = name == heading.label && name != heading.name;
        const auto factor =
            heading.unit.empty() || wanted.empty() || has_unit_in_name ? 1 : support::unit_factor(heading.unit, wanted);
        if (!factor) {
            refuse(problems::unit_mismatch_message(name, heading.unit, wanted));
        }
        const auto units = unit_column_of(m_table, m_layout.columns, column);
        const bool has_units = units && !m_own_names.contains(m_headings[*units].label);
        m_taken.insert({column, has_units ? *units : column});
        m_layout.metrics.push_back({column, name, is_needed, wanted, *factor, has_units ? units : std::nullopt});
    }

    const support::Table& m_table;
    const StatedLayout* m_stated;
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

TableLayout find_layout(const support::Table& table, const StatedLayout* stated, const Problem& problem,
                        const std::vector<std::string>& ignored)
{
    return LayoutFinder(table, stated, problem).find(ignored);
}

} // namespace lamarck::results
