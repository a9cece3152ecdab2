#include "results/tables/table_outline.hpp"

#include "results/tables/column_roles.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Value;
namespace {

Value on_its_grid(Value value)
{
    return value.type() == Value::Type::real ? Value(support::without_rounding_error(value.real())) : value;
}

/// Gives the cells of a parameter's column their types.
class CellTyper {
public:
    CellTyper(const TableColumn& column, std::size_t position) : m_position(position), m_is_json(column.is_json)
    {
        const auto is_code = [](const std::string& c) {
            const bool is_too_long = std::all_of(c.begin(), c.end(), support::is_digit) && !support::parse_integer(c);
            return c.size() > 1 && (is_too_long || (c[0] == '0' && support::is_digit(c[1])));
        };
        const auto is_flag = [](const std::string& c) {
            return support::to_lower(c) == "true" || support::to_lower(c) == "false";
        };
        m_has_numbers = !m_is_json && column.numbers > 0 && column.numbers == column.cells.size() &&
                        std::none_of(column.cells.begin(), column.cells.end(), is_code);
        m_has_flags = !column.cells.empty() && std::all_of(column.cells.begin(), column.cells.end(), is_flag);
    }

    bool has_numbers() const { return m_has_numbers; }
    std::size_t position() const { return m_position; }

    /// Nothing for a number that the table leaves ambiguous.
    std::optional<Value> value_of(const std::string& cell, const support::DecimalMark& mark)
    {
        if (const auto known = m_values.find(cell); known != m_values.end()) {
            return known->second;
        }
        auto value = m_is_json ? json_cell_value(cell) : convert(cell, mark);
        value = value ? std::optional(on_its_grid(*value)) : std::nullopt;
        if (value && m_values.size() < k_max_inferred_values) {
            m_values.emplace(cell, *value);
        }
        return value;
    }

private:
    std::optional<Value> convert(const std::string& cell, const support::DecimalMark& mark) const
    {
        if (cell.empty() || ((m_has_numbers || m_has_flags) && support::is_gap_word(cell))) {
            return Value();
        }
        if (m_has_flags || cell == "true" || cell == "false") {
            return Value(support::to_lower(cell) == "true");
        }
        const auto whole = support::parse_integer(cell);
        const auto real = mark.parse(cell);
        if (!real && m_has_numbers &&
            (mark.has_only_points() ? support::DecimalMark::is_ambiguous(cell)
                                    : support::DecimalMark::could_be_number(cell))) {
            return std::nullopt;
        }
        // Among texts, `007` and `1e3` are names too.
        const Value number = whole ? Value(*whole) : real && std::isfinite(*real) ? Value(*real) : Value();
        const bool is_plain = number.str() == support::replace_all(cell, ",", ".");
        return !number.is_none() && (m_has_numbers || is_plain)
                   ? number
                   : Value(support::compose(support::restore_formula(cell)));
    }

    std::size_t m_position;
    bool m_is_json;
    bool m_has_numbers = false;
    bool m_has_flags = false;
    std::unordered_map<std::string, Value> m_values;
};

/// Where the metrics have decimal points, a parameter's `2,4` is a text.
support::DecimalMark mark_of(const std::vector<TableColumn>& columns, const std::vector<CellTyper>& typers)
{
    support::DecimalMark mark;
    const auto observe = [&](const TableColumn& column) {
        std::for_each(column.cells.begin(), column.cells.end(), [&](const std::string& cell) { mark.observe(cell); });
    };
    for (const TableColumn& column : columns) {
        if (column.role == Role::metric) {
            observe(column);
        }
    }
    const bool is_settled = mark.has_only_points();
    for (const CellTyper& typer : typers) {
        if (typer.has_numbers() && !is_settled) {
            observe(columns[typer.position()]);
        }
    }
    return mark;
}

/// `1.1` and `1.10` may be one number or two versions, and taking them for one would mix their results.
void refuse_two_spellings(const TableColumn& column, const std::string& source)
{
    for (const std::string& cell : column.cells) {
        const std::size_t mark = cell.find('.');
        const bool is_fraction = mark < cell.size() && cell.find_first_not_of('0', mark + 1) < cell.size();
        if (is_fraction && cell.front() != '0' && column.cells.contains(cell + "0")) {
            throw support::InputError(fmt::format(
                "{}: column {} has both {} and {}; write one number in one way, or if they are two versions, give a "
                "--problem that lists them as texts",
                source, support::in_quotes(column.name), support::in_quotes(cell), support::in_quotes(cell + "0")));
        }
    }
}

/// The reader keeps what an export says of Slurm nodes.
bool is_node(const TableColumn& column)
{
    return (column.name == "node" || column.name == "slurm node") && column.numbers == 0;
}

/// Rows that people put under the header or under the table would otherwise become configurations.
bool is_no_result(const support::CsvRow& row, const std::vector<TableColumn>& columns, bool is_first)
{
    std::size_t parameters = 0;
    std::size_t given = 0;
    bool has_metric = false;
    bool has_odd_text = false;
    const std::string* label = nullptr;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const TableColumn& column = columns[i];
        const std::string& cell = row.cells[i];
        if (column.role == Role::status && !cell.empty()) {
            return false;
        }
        const bool has_digit = std::any_of(cell.begin(), cell.end(), support::is_digit);
        has_metric = has_metric || (column.role == Role::metric && has_digit);
        parameters += column.role == Role::parameter ? 1 : 0;
        if (column.role == Role::parameter && !cell.empty()) {
            ++given;
            label = label == nullptr ? &cell : label;
            has_odd_text = has_odd_text || (!has_digit && column.numbers > 0 &&
                                            column.numbers + 1 == column.cells.size() && !support::is_gap_word(cell));
        }
    }
    const bool is_lone = given == 1 && parameters > 1;
    if (!has_metric) {
        return is_lone || (is_first && has_odd_text) || row.cells.front().starts_with("# ");
    }
    // The others are also names of reductions.
    const std::string word = " " + support::to_lower(label != nullptr ? *label : "") + " ";
    return support::contains(" total totals summe gesamt ", word) ||
           ((is_lone || has_odd_text) && support::contains(" sum mean average median min max ", word));
}

/// The parameters follow `order`, or if that is empty the table.
SpaceInference infer_space(const support::Table& table, const std::vector<TableColumn>& columns,
                           const std::vector<std::string>& order, bool is_stated)
{
    std::vector<CellTyper> typers;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role == Role::parameter) {
            if (typers.emplace_back(columns[i], i).has_numbers()) {
                refuse_two_spellings(columns[i], table.source());
            }
        }
    }
    const auto name_of_column = [&](const CellTyper& typer) { return columns[typer.position()].name; };
    std::stable_sort(typers.begin(), typers.end(), [&](const CellTyper& a, const CellTyper& b) {
        return find_name(order, name_of_column(a)) < find_name(order, name_of_column(b));
    });
    std::vector<std::string> names(typers.size());
    std::transform(typers.begin(), typers.end(), names.begin(), name_of_column);
    SpaceInference inference(names, table.source());
    for (std::size_t i = 0; i < typers.size(); ++i) {
        for (const Value value : columns[typers[i].position()].declared) {
            inference.declare(i, on_its_grid(value));
        }
    }
    const support::DecimalMark mark = mark_of(columns, typers);
    std::vector<Value> values(typers.size());
    bool is_first = true;
    table.each_row([&](const support::CsvRow& row) {
        if (!is_stated && is_no_result(row, columns, std::exchange(is_first, false))) {
            throw support::InputError(fmt::format("{}:{}: {} looks like units, a total or a remark, and not like a "
                                                  "result; remove the row, or give a --problem",
                                                  table.source(), row.line,
                                                  support::in_quotes(support::join(row.cells, " "))));
        }
        for (std::size_t i = 0; i < typers.size(); ++i) {
            const std::string& cell = row.cells[typers[i].position()];
            const auto value = typers[i].value_of(cell, mark);
            if (!value) {
                table.refuse(row, typers[i].position(), mark.explain(cell));
            }
            values[i] = *value;
        }
        inference.add(values);
    });
    return inference;
}

} // namespace

Outline outline_of(const support::Table& table, const StatedLayout* stated, const ImportHints& hints)
{
    TableRoles roles = assign_roles(table, stated, hints);
    Outline outline{infer_space(table, roles.columns, hints.parameters, stated != nullptr)};
    if (stated != nullptr) {
        outline.name = stated->name;
        outline.family = stated->family;
        outline.aspects = stated->aspects;
    }
    for (const TableColumn& column : roles.columns) {
        if (column.role == Role::metric) {
            outline.metrics.push_back(column.name);
            outline.units[column.name] =
                column.heading.unit.empty() ? problems::unit_in_name(column.name) : column.heading.unit;
        } else if (column.role == Role::ignored && !column.name.empty() && !is_node(column) &&
                   column.name != k_outside_column) {
            outline.ignored.push_back(column.name);
        }
    }
    outline.objectives = std::move(roles.objectives);
    outline.reason = std::move(roles.reason);
    return outline;
}

} // namespace lamarck::results
