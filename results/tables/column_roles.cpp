#include "results/tables/column_roles.hpp"

#include "problems/expressions/tokens.hpp"
#include "results/tables/objective_choice.hpp"
#include "results/tables/verdicts.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace lamarck::results {
using problems::direction_by_name;
using problems::parse_heading;
using support::column_key;
namespace {

constexpr std::size_t k_most_cells_kept = 256;
constexpr std::size_t k_most_doubtful_columns = 50;

bool never_repeats(const TableColumn& column)
{
    return column.cells.size() == column.filled && column.filled > 1;
}

class RoleFinder {
public:
    RoleFinder(const support::Table& table, const StatedLayout* stated)
        : m_table(table), m_source(table.source()), m_stated(stated),
          m_columns(stated != nullptr ? stated->columns : columns_of(table))
    {
        for (const TableColumn& column : m_columns) {
            m_names.push_back(column_key(column.heading.name) == "time" ? "time" : column.heading.name);
        }
        profile();
    }

    TableRoles assign(const ImportHints& hints)
    {
        m_stated != nullptr ? apply_hints_to_stated(hints) : apply_hints(hints);
        TableRoles roles{{}, resolve_objectives(hints.objectives, m_names, m_source), ""};
        const std::size_t objective =
            roles.objectives.empty() ? infer_objectives(roles, hints) : last_read(roles.objectives);
        set_units_aside();
        const bool is_like_export = m_status && *m_status > 0 && objective > *m_status;
        if (!hints.parameters.empty()) {
            assign_open(0, is_like_export ? *m_status : m_columns.size(),
                        [](const TableColumn& column) { return is_bookkeeping(column) ? Role::ignored : Role::open; });
            assign_open(0, m_columns.size(), measured_or_remark);
        } else if (is_like_export) {
            assign_open(0, *m_status, [](const TableColumn& column) {
                return is_bookkeeping(column) && never_repeats(column) && column.filled >= 10 ? Role::ignored
                                                                                              : Role::parameter;
            });
            assign_open(*m_status, m_columns.size(), measured_or_remark);
        } else {
            guess_around(objective);
        }
        if (!has(Role::parameter)) {
            refuse("no column looks like a parameter; name them with --parameters");
        }
        std::set<std::string> names;
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            TableColumn& column = m_columns[i];
            column.name = !column.name.empty()          ? column.name
                          : column.role == Role::metric ? m_names[i]
                                                        : column.heading.label;
            if (column.role != Role::ignored && !names.insert(column.name).second) {
                refuse(fmt::format("two columns are both called {}; remove or rename one",
                                   support::in_quotes(column.name)));
            }
        }
        roles.columns = std::move(m_columns);
        return roles;
    }

private:
    [[noreturn]] void refuse(std::string_view message) const { m_table.refuse(m_table.header().line, message); }

    static Role measured_or_remark(const TableColumn& column)
    {
        return column.cells.empty() || is_numeric_column(column) ? Role::metric : Role::ignored;
    }

    bool has(Role role) const
    {
        return std::any_of(m_columns.begin(), m_columns.end(), [&](const TableColumn& c) { return c.role == role; });
    }

    void profile()
    {
        bool has_rows = false;
        m_table.each_row([&](const support::CsvRow& row) {
            has_rows = true;
            for (std::size_t i = 0; i < m_columns.size(); ++i) {
                TableColumn& column = m_columns[i];
                const std::string& cell = row.cells[i];
                if (cell.empty() || column.cells.size() == k_most_cells_kept || support::is_gap_word(cell)) {
                    continue;
                }
                ++column.filled;
                if (column.cells.insert(cell).second && support::DecimalMark::could_be_number(cell)) {
                    ++column.numbers;
                    const std::size_t mark = cell.find_last_of(".,");
                    column.fractions +=
                        mark < cell.size() && cell.find_first_not_of('0', mark + 1) < cell.size() ? 1 : 0;
                }
            }
        });
        if (!has_rows) {
            throw support::InputError(m_source + ": has a header but no rows; check that it is the right file");
        }
    }

    TableColumn& column_called(const std::string& name)
    {
        std::vector<std::string> labels(m_columns.size());
        std::transform(m_columns.begin(), m_columns.end(), labels.begin(),
                       [](const auto& c) { return c.heading.label; });
        const auto labelled = find_name(labels, parse_heading(name).label);
        const auto found = labelled ? labelled : find_name(m_names, name);
        if (!found) {
            refuse(fmt::format("the header has no column {}; {}", support::in_quotes(name),
                               support::suggest(name, labels)));
        }
        return m_columns[*found];
    }

    void apply_hints(const ImportHints& hints)
    {
        for (const std::string& name : hints.parameters) {
            TableColumn& column = column_called(name);
            column.role = Role::parameter;
            column.name = name;
        }
        for (const std::string& name : hints.metrics) {
            column_called(name).role = Role::metric;
        }
        for (const std::string& name : hints.ignored) {
            column_called(name).role = Role::ignored;
        }
        const auto status = find_name(m_table.headings(), "status");
        if (status && m_columns[*status].role == Role::open) {
            m_status = status;
            m_columns[*status].role = Role::status;
        }
        const auto is_objective = [&](std::size_t column) {
            return std::any_of(hints.objectives.begin(), hints.objectives.end(), [&](const NamedObjective& one) {
                return support::contains(one.formula, m_names[column]);
            });
        };
        for (const std::size_t column : m_status ? std::vector<std::size_t>() : verdict_columns(m_table)) {
            assign_open(column, column + 1,
                        [&](const TableColumn&) { return is_objective(column) ? Role::open : Role::status; });
        }
        const bool is_marked = std::any_of(m_columns.begin(), m_columns.end(), [](const TableColumn& column) {
            return column.heading.direction.has_value();
        });
        assign_open(0, m_columns.size(), [&](const TableColumn& column) {
            // The root of SPL Conqueror's feature model is part of every configuration.
            const bool is_root = column_key(column.heading.label) == "root" && column.cells.size() == 1 && is_marked;
            return column.heading.label.empty() || column.heading.label == k_outside_column || is_root ? Role::ignored
                   : column.heading.direction                                                          ? Role::metric
                   : is_marked && hints.parameters.empty()                                             ? Role::parameter
                                                                                                       : Role::open;
        });
    }

    /// A parameter that is not listed loses its name, so that it is not ignored, and must be constant.
    void apply_hints_to_stated(const ImportHints& hints)
    {
        if (!hints.metrics.empty()) {
            throw support::InputError(m_source + ": says itself what its metrics are; leave out --metrics");
        }
        for (const std::string& name : hints.parameters) {
            TableColumn& column = column_called(name);
            column.role = Role::parameter;
            column.name = name;
        }
        for (TableColumn& column : m_columns) {
            const bool is_unlisted = column.role == Role::parameter && !hints.parameters.empty() && column.name.empty();
            if (find_name(hints.ignored, column.heading.label)) {
                column.role = Role::ignored;
            } else if (is_unlisted || column.role == Role::status) {
                column = {.role = Role::ignored};
            }
        }
    }

    /// A metric takes the unit that its column of units starts with.
    void set_units_aside()
    {
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            const bool is_measure =
                m_columns[i].role == Role::metric || (m_columns[i].role == Role::open && direction_by_name(m_names[i]));
            const auto units = is_measure ? unit_column_of(m_table, m_columns, i) : std::nullopt;
            if (units && m_columns[*units].role != Role::parameter && !m_columns[*units].cells.empty()) {
                m_columns[*units].role = Role::ignored;
                m_table.each_row([&](const support::CsvRow& row) {
                    std::string& unit = m_columns[i].heading.unit;
                    unit = unit.empty() ? support::unit_symbol(row.cells[*units]) : unit;
                });
            }
        }
    }

    void assign_open(std::size_t begin, std::size_t end, const std::function<Role(const TableColumn&)>& role_of)
    {
        for (std::size_t i = begin; i < end; ++i) {
            m_columns[i].role = m_columns[i].role == Role::open ? role_of(m_columns[i]) : m_columns[i].role;
        }
    }

    /// The last column that the objectives read. A formula may also read parameters, such as the number of cores.
    std::size_t last_read(const std::vector<NamedObjective>& objectives)
    {
        std::size_t last = 0;
        for (const NamedObjective& objective : objectives) {
            const problems::MetricFormula formula(objective.formula, m_source, std::nullopt);
            for (const std::string& name : formula.names()) {
                const std::size_t i = find_name(m_names, name).value();
                const bool is_measure = formula.names().size() == 1 || direction_by_name(name);
                assign_open(i, i + 1, [&](const TableColumn&) { return is_measure ? Role::metric : Role::open; });
                last = std::max(last, i);
            }
        }
        return last;
    }

    /// Returns the column of the first objective.
    std::size_t infer_objectives(TableRoles& roles, const ImportHints& hints)
    {
        const ObjectiveChoice choice = choose_objectives(
            m_table, m_columns, m_stated != nullptr ? m_stated->objectives : std::vector<std::string>(), hints.command);
        for (const auto& [column, direction] : choice.objectives) {
            roles.objectives.push_back({direction, problems::spell_name(m_names[column])});
            m_columns[column].role = Role::metric;
        }
        roles.reason = choice.reason;
        return choice.objectives.front().first;
    }

    /// Parameters usually stand before the objective, and further metrics after it.
    void guess_around(std::size_t objective)
    {
        assign_open(0, m_columns.size(), [](const TableColumn& column) {
            return column.cells.empty() || is_bookkeeping(column) ? Role::ignored : Role::open;
        });
        assign_open(0, objective, [](const TableColumn& column) {
            if (!is_numeric_column(column)) {
                return never_repeats(column) && column.filled >= 20 ? Role::open : Role::parameter;
            }
            return direction_by_name(column.heading.name) && seldom_repeats(column) && !is_switch(column)
                       ? Role::metric
                       : Role::parameter;
        });
        const bool is_first = !has(Role::parameter);
        assign_open(objective, m_columns.size(), [&](const TableColumn& column) {
            const bool is_measured = direction_by_name(column.heading.name) ||
                                     column.cells.size() == k_most_cells_kept ||
                                     (column.fractions > 0 && seldom_repeats(column));
            return is_numeric_column(column) && is_measured ? Role::metric : is_first ? Role::parameter : Role::open;
        });
        for (std::size_t i = 0, tested = 0; i < m_columns.size() && tested < k_most_doubtful_columns; ++i) {
            assign_open(i, i + 1, [&](const TableColumn& column) {
                ++tested;
                return distinguishes_rows(i) ? Role::parameter : measured_or_remark(column);
            });
        }
        assign_open(0, m_columns.size(), measured_or_remark);
    }

    /// Whether two rows that agree in all parameters so far differ in this column.
    bool distinguishes_rows(std::size_t column) const
    {
        std::unordered_map<std::uint64_t, std::uint64_t> seen;
        bool differs = false;
        m_table.each_row([&](const support::CsvRow& row) {
            std::string settings;
            for (std::size_t i = 0; i < m_columns.size() && !differs; ++i) {
                settings += m_columns[i].role == Role::parameter ? row.cells[i] + '\n' : "";
            }
            const std::uint64_t cell = support::digest_of(row.cells[column]).low;
            differs = differs || seen.try_emplace(support::digest_of(settings).low, cell).first->second != cell;
        });
        return differs;
    }

    const support::Table& m_table;
    const std::string& m_source;
    const StatedLayout* m_stated;
    std::vector<TableColumn> m_columns;
    std::vector<std::string> m_names; ///< What each column is called if it is a metric.
    std::optional<std::size_t> m_status;
};

} // namespace

TableRoles assign_roles(const support::Table& table, const StatedLayout* stated, const ImportHints& hints)
{
    return RoleFinder(table, stated).assign(hints);
}

} // namespace lamarck::results
