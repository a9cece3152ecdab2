#pragma once

#include "problems/file/headings.hpp"
#include "support/formats/table.hpp"

#include <set>

/// Every file of results becomes a table. Where another tool wrote it, the roles of its columns are known.
namespace lamarck::results {

/// An export has this column if the problem no longer allows some of its trials, and fills it in for those.
constexpr std::string_view k_outside_column = "outside the space";

enum class Role : std::uint8_t { open, parameter, metric, status, ignored };

struct TableColumn {
    problems::Heading heading;
    Role role = Role::open;
    bool is_json = false;                     ///< Its cells are JSON, so that `"1"` stays a text.
    std::vector<problems::Value> declared;    ///< The values that a parameter could have had.
    std::string name;                         ///< In the problem.
    std::set<std::string, std::less<>> cells; ///< The first different ones that are not empty.
    std::size_t filled = 0;                   ///< In how many rows those were found.
    std::size_t numbers = 0;                  ///< Among `cells`.
    std::size_t fractions = 0;
};

/// A column for each heading, without a role.
std::vector<TableColumn> columns_of(const support::Table& table);

/// The column that gives this one's unit row by row, as `time_unit` does. A bare `unit` follows its column, or stands
/// before it and holds a unit of time.
std::optional<std::size_t> unit_column_of(const support::Table& table, const std::vector<TableColumn>& columns,
                                          std::size_t column);

problems::Value json_cell_value(const std::string& cell);

/// What a tool's file says beside its rows.
struct StatedLayout {
    std::string format;
    std::string name;
    std::string family;
    std::string device;
    std::map<std::string, std::string> aspects;
    std::vector<std::string> objectives; ///< Their columns' headings have a direction if the tool tells it.
    std::vector<std::string> notes;      ///< A sentence each.
    bool may_be_empty = false;           ///< The file of a run that has no result yet.
    std::vector<TableColumn> columns;
};

struct StatedTable {
    StatedLayout layout;
    support::Table table;
    std::size_t rows = 0;
};

/// Makes a table of another tool's entries. Columns appear as they are first named. Throws InputError past a limit.
class TableBuilder {
public:
    TableBuilder(std::string format, std::string source);

    const std::string& source() const { return m_source; }
    StatedLayout& layout() { return m_layout; }

    /// The reference lasts until another column is added.
    TableColumn& column(const std::string& name, Role role);
    bool has(const std::string& name, Role role) const { return m_positions.contains({name, role}); }

    void begin_row(std::size_t line);

    /// A value whose type the file gives. Python's tuples are lists in JSON, and become texts here.
    void set_parameter(const std::string& name, const support::Json& value);

    /// A value whose type is inferred from its column.
    void set_untyped_parameter(const std::string& name, std::string_view text);

    /// It is converted to the unit that the metric had first.
    void set_metric(const std::string& name, std::optional<double> value, std::string_view unit = "");
    void mark_as_outside();
    void end_row(problems::Status status);

    /// Drops the row. A note counts those with the same reason, which is a phrase like "that were still running".
    void leave_out(std::string_view reason);
    StatedTable finish();

private:
    [[noreturn]] void refuse(std::string_view fault) const;
    std::string& cell_of(const TableColumn& column);

    std::string m_source;
    StatedLayout m_layout;
    std::map<std::pair<std::string, Role>, std::size_t> m_positions;
    std::map<std::string, std::size_t, std::less<>> m_left_out;
    std::size_t m_line = 1;
    std::vector<std::string> m_cells;
    std::string m_rows;
    std::vector<std::size_t> m_lines;
};

} // namespace lamarck::results
