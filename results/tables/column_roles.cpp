#include "results/tables/column_roles.hpp"

#include "problems/expressions/tokens.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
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

constexpr std::string_view k_counter_names = " id index nr no row run rep repeat repetition trial sample unnamed:_0 ";
constexpr std::string_view k_remark_names = " timestamp date datetime comment comments note notes remark remarks host "
                                            "hostname node slurm_node ";

bool is_numeric_column(const TableColumn& column)
{
    return column.numbers * 2 > column.cells.size() || (column.numbers > 0 && column.cells.size() == 2);
}

bool seldom_repeats(const TableColumn& column)
{
    return column.cells.size() * 2 > column.filled;
}

bool never_repeats(const TableColumn& column)
{
    return column.cells.size() == column.filled && column.filled > 1;
}

bool is_bookkeeping(const TableColumn& column)
{
    const std::string key = " " + column_key(column.heading.label) + " ";
    return support::contains(k_remark_names, key) || (support::contains(k_counter_names, key) && column.numbers > 0);
}

class RoleFinder {
public:
    RoleFinder(const support::CsvTable& table, const std::string& source) : m_table(table), m_source(source)
    {
        for (const std::string& cell : table.header.cells) {
            problems::Heading heading = parse_heading(cell);
            // NumPy and gnuplot make a comment of the header.
            if (m_columns.empty() && cell.starts_with('#')) {
                heading = parse_heading(support::trim(std::string_view(cell).substr(1)));
            }
            m_names.push_back(column_key(heading.name) == "time" ? "time" : heading.name);
            m_columns.push_back({std::move(heading)});
        }
        profile();
    }

    TableRoles assign(const ImportHints& hints)
    {
        apply_hints(hints);
        TableRoles roles{{}, resolve_objectives(hints.objectives, m_names, m_source), ""};
        const std::size_t objective = roles.objectives.empty() ? choose_objectives(roles) : last_read(roles.objectives);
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
    [[noreturn]] void refuse(std::string_view message) const
    {
        throw support::InputError(fmt::format("{}:{}: {}", m_source, m_table.header.line, message));
    }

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
        each_row(m_table, m_source, [&](const support::CsvRow& row) {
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
        const auto status = find_name(m_table.header.cells, "status");
        if (status && m_columns[*status].role == Role::open) {
            m_status = status;
            m_columns[*status].role = Role::status;
        }
        const bool is_marked = std::any_of(m_columns.begin(), m_columns.end(), [](const TableColumn& column) {
            return column.heading.direction.has_value();
        });
        assign_open(0, m_columns.size(), [&](const TableColumn& column) {
            // The root of SPL Conqueror's feature model is part of every configuration.
            const bool is_root = column_key(column.heading.label) == "root" && column.cells.size() == 1 && is_marked;
            return column.heading.label.empty() || is_root ? Role::ignored
                   : column.heading.direction              ? Role::metric
                   : is_marked && hints.parameters.empty() ? Role::parameter
                                                           : Role::open;
        });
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
    std::size_t choose_objectives(TableRoles& roles)
    {
        std::vector<std::size_t> marked;
        for (std::size_t i = 0; i < m_columns.size() && marked.size() < 2; ++i) {
            if (m_columns[i].heading.direction && m_columns[i].role == Role::metric) {
                marked.push_back(i);
                roles.objectives.push_back({*m_columns[i].heading.direction, problems::spell_name(m_names[i])});
            }
        }
        if (!marked.empty()) {
            roles.reason = "as the header marks it";
            return marked.front();
        }
        std::size_t best = 0;
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            best = objective_score(i) > objective_score(best) ? i : best;
        }
        if (objective_score(best).first == 0) {
            refuse("no column of numbers could be the objective; name it with --minimize or --maximize");
        }
        const auto direction = direction_by_name(m_names[best]);
        roles.objectives = {{direction.value_or(problems::Direction::minimize), problems::spell_name(m_names[best])}};
        roles.reason = direction ? "judging by its name" : "a guess, as no name tells what was measured";
        m_columns[best].role = Role::metric;
        return best;
    }

    /// How likely a column is the objective, and what decides among equals.
    std::pair<int, std::size_t> objective_score(std::size_t i) const
    {
        const TableColumn& column = m_columns[i];
        const std::string& name = m_names[i];
        if (column.role != Role::open && column.role != Role::metric) {
            return {0, 0};
        }
        // An export has its objective right after the status.
        const bool leads = m_status && *m_status > 0 && i == *m_status + 1;
        const bool is_measure = direction_by_name(name).has_value();
        if (leads && is_measure && !support::contains(support::to_lower(name), "time")) {
            return {6, 0};
        }
        if (name == "time") {
            return {5, 0};
        }
        if (!is_numeric_column(column) || is_bookkeeping(column)) {
            return {leads && column.cells.empty() ? 1 : 0, 0};
        }
        if (is_measure && (!m_status || i > *m_status || seldom_repeats(column))) {
            return {problems::names_run_time(name) ? 4 : 3, leads ? k_most_cells_kept : column.cells.size()};
        }
        return {leads ? 2 : 1, i};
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
            return direction_by_name(column.heading.name) && seldom_repeats(column) ? Role::metric : Role::parameter;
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
        each_row(m_table, m_source, [&](const support::CsvRow& row) {
            std::string settings;
            for (std::size_t i = 0; i < m_columns.size() && !differs; ++i) {
                settings += m_columns[i].role == Role::parameter ? row.cells[i] + '\n' : "";
            }
            const std::uint64_t cell = support::digest_of(row.cells[column]).low;
            differs = differs || seen.try_emplace(support::digest_of(settings).low, cell).first->second != cell;
        });
        return differs;
    }

    const support::CsvTable& m_table;
    const std::string& m_source;
    std::vector<TableColumn> m_columns;
    std::vector<std::string> m_names; ///< What each column is called if it is a metric.
    std::optional<std::size_t> m_status;
};

} // namespace

TableRoles assign_roles(const support::CsvTable& table, const ImportHints& hints, const std::string& source)
{
    return RoleFinder(table, source).assign(hints);
}

} // namespace lamarck::results
