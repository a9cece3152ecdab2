#include "results/tables/objective_choice.hpp"

#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Direction;
using support::column_key;
namespace {

constexpr std::size_t k_most_readings = 8;

constexpr std::string_view k_counter_names = " id index nr no row run rep repeat repetition trial sample unnamed:_0 ";
constexpr std::string_view k_remark_names = " timestamp date datetime comment comments note notes remark remarks host "
                                            "hostname node slurm_node ";

using Positions = std::vector<std::size_t>;

class ObjectiveChooser {
public:
    ObjectiveChooser(const support::Table& table, const std::vector<TableColumn>& columns, const std::string& command)
        : m_table(table), m_columns(columns), m_command(command)
    {
    }

    ObjectiveChoice as_stated(const std::vector<std::string>& names) const
    {
        Positions stated;
        for (const std::string& name : names) {
            const Positions found = where([&](const TableColumn& column) { return column.heading.label == name; });
            stated.insert(stated.end(), found.begin(), found.end());
        }
        const bool has_directions =
            std::all_of(stated.begin(), stated.end(), [&](std::size_t i) { return direction(i); });
        if (!has_directions) {
            refuse("it does not say whether less or more is better", stated);
        }
        return stated.empty() ? inferred() : chosen(stated, "as the file says");
    }

    ObjectiveChoice inferred() const
    {
        if (const Positions marked = where([](const TableColumn& one) { return one.heading.direction; });
            !marked.empty()) {
            return chosen(marked, "as the header marks it");
        }
        const Positions numeric = where([](const TableColumn& column) {
            return (is_numeric_column(column) || is_called_time(column)) && !is_bookkeeping(column);
        });
        if (numeric.empty()) {
            m_table.refuse(m_table.header().line,
                           "no column of numbers could be the objective; name it with --minimize or --maximize");
        }
        Positions measures;
        std::copy_if(numeric.begin(), numeric.end(), std::back_inserter(measures), [&](std::size_t i) {
            const TableColumn& column = m_columns[i];
            const bool is_constant = column.cells.size() == 1 && column.filled > 2;
            return direction(i) && (is_called_time(column) || (!is_switch(column) && !is_constant));
        });
        if (const auto plain = plain_choice(measures)) {
            return chosen({*plain}, "judging by its name");
        }
        // Results usually stand last, so a column there is one reading, whatever its name.
        Positions readings = measures;
        const auto is_measured = [&](std::size_t i) { return m_columns[i].fractions > 0 && !direction(i); };
        if (measures.size() == 1 && is_clock(measures.front())) {
            std::copy_if(numeric.begin(), numeric.end() - 1, std::back_inserter(readings), is_measured);
        }
        if (const std::size_t last = numeric.back();
            measures.empty() ||
            (last > measures.back() && !direction(last) &&
             (is_measured(last) || (seldom_repeats(m_columns[last]) && !is_switch(m_columns[last]))))) {
            readings.push_back(last);
        }
        if (readings.size() > 1 || !direction(readings.front()) || is_overhead(m_columns[readings.front()])) {
            refuse(readings.size() > 1 ? "several columns could be the objective"
                                       : "no name tells the objective and its direction",
                   readings);
        }
        return chosen(readings, "judging by its name");
    }

private:
    static bool is_called_time(const TableColumn& column) { return column_key(column.heading.name) == "time"; }

    static bool is_overhead(const TableColumn& column)
    {
        const std::string key = column_key(column.heading.name);
        return support::contains(key, "compil") || support::contains(key, "build");
    }

    template <typename Test>
    Positions where(const Test& test) const
    {
        Positions found;
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            if ((m_columns[i].role == Role::open || m_columns[i].role == Role::metric) && test(m_columns[i])) {
                found.push_back(i);
            }
        }
        return found;
    }

    std::optional<Direction> direction(std::size_t column) const
    {
        return problems::direction_of(m_columns[column].heading);
    }

    /// An export has its objective right after the status. Elsewhere it is the time of a run, as in a problem file.
    /// A table that has both can be read in two ways.
    std::optional<std::size_t> plain_choice(const Positions& measures) const
    {
        Positions times;
        std::optional<std::size_t> leading;
        for (const std::size_t i : measures) {
            const problems::Heading& heading = m_columns[i].heading;
            if (i > 1 && m_columns[i - 1].role == Role::status && !problems::names_time(heading.name)) {
                leading = i;
            } else if (is_called_time(m_columns[i]) && !leading) {
                return i;
            } else if (problems::names_run_time(heading.name)) {
                times.push_back(i);
            }
        }
        if (leading) {
            return times.empty() ? leading : std::nullopt;
        }
        return times.size() == 1 && !is_clock(times.front()) ? std::optional(times.front()) : std::nullopt;
    }

    /// Beside another measured column, `elapsed` may be the time since the search began.
    bool is_clock(std::size_t column) const
    {
        const Positions measured =
            where([](const TableColumn& one) { return one.fractions > 0 && seldom_repeats(one); });
        return support::contains(column_key(m_columns[column].heading.name), "elapsed") &&
               std::any_of(measured.begin(), measured.end(), [&](std::size_t other) { return other != column; });
    }

    ObjectiveChoice chosen(const Positions& columns, std::string reason) const
    {
        ObjectiveChoice choice{{}, std::move(reason)};
        for (std::size_t i = 0; i < std::min<std::size_t>(columns.size(), 2); ++i) {
            choice.objectives.emplace_back(columns[i], direction(columns[i]).value());
        }
        return choice;
    }

    [[noreturn]] void refuse(std::string_view doubt, const Positions& readings) const
    {
        std::string lines;
        for (std::size_t i = 0; i < std::min(readings.size(), k_most_readings); ++i) {
            for (const Direction way : {Direction::minimize, Direction::maximize}) {
                if (direction(readings[i]).value_or(way) == way) {
                    lines +=
                        fmt::format("\n  {} --{} {}", m_command, way == Direction::minimize ? "minimize" : "maximize",
                                    support::printable(support::shell_quote(m_columns[readings[i]].heading.name)));
                }
            }
        }
        m_table.refuse(m_table.header().line, fmt::format("{}; say what is meant:{}", doubt, lines));
    }

    const support::Table& m_table;
    const std::vector<TableColumn>& m_columns;
    const std::string& m_command;
};

} // namespace

bool is_numeric_column(const TableColumn& column)
{
    return column.numbers * 2 > column.cells.size() || (column.numbers > 0 && column.cells.size() == 2);
}

bool seldom_repeats(const TableColumn& column)
{
    return column.cells.size() * 2 > column.filled;
}

bool is_switch(const TableColumn& column)
{
    return std::all_of(column.cells.begin(), column.cells.end(),
                       [](const auto& cell) { return cell == "0" || cell == "1"; });
}

bool is_bookkeeping(const TableColumn& column)
{
    const std::string key = " " + column_key(column.heading.label) + " ";
    return support::contains(k_remark_names, key) || (support::contains(k_counter_names, key) && column.numbers > 0);
}

ObjectiveChoice choose_objectives(const support::Table& table, const std::vector<TableColumn>& columns,
                                  const std::vector<std::string>& stated, const std::string& command)
{
    return ObjectiveChooser(table, columns, command).as_stated(stated);
}

} // namespace lamarck::results
