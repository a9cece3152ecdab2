#include "results/tables/stated_table.hpp"

#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::results {
using support::Json;

std::vector<TableColumn> columns_of(const support::Table& table)
{
    std::vector<TableColumn> columns;
    for (const std::string_view cell : table.headings()) {
        // NumPy and gnuplot make a comment of the header.
        const bool is_comment = columns.empty() && cell.starts_with('#');
        columns.push_back({problems::parse_heading(is_comment ? support::trim(cell.substr(1)) : cell)});
    }
    return columns;
}

std::optional<std::size_t> unit_column_of(const support::Table& table, const std::vector<TableColumn>& columns,
                                          std::size_t column)
{
    // Further away it would take a pass over all headings for each.
    constexpr std::size_t k_farthest = 8;
    const problems::Heading& heading = columns[column].heading;
    for (std::size_t other = column - std::min(column, k_farthest);
         other < std::min(columns.size(), column + k_farthest) && heading.unit.empty(); ++other) {
        const std::string label = support::to_lower(columns[other].heading.label);
        if (label.ends_with("unit") || label.ends_with("units")) {
            const std::string owner = support::heading_key(label.substr(0, label.rfind("unit")));
            bool is_of_time = false;
            table.each_row(
                [&](const support::CsvRow& row) {
                    is_of_time = support::unit_factor(row.cells[other], "s").has_value();
                },
                1);
            if (owner.empty()
                    ? other == column + 1 || (other + 1 == column && is_of_time && problems::names_time(heading.name))
                    : owner == support::heading_key(heading.name) ||
                          (owner == "time" && problems::names_time(heading.name))) {
                return other;
            }
        }
    }
    return std::nullopt;
}

problems::Value json_cell_value(const std::string& cell)
{
    return cell.empty() ? problems::Value()
                        : problems::Value::from_json(support::JsonField(support::parse_json(cell, "")));
}

TableBuilder::TableBuilder(std::string format, std::string source)
    : m_source(std::move(source)), m_layout{std::move(format)}
{
    column("status", Role::status);
}

void TableBuilder::refuse(std::string_view fault) const
{
    throw support::InputError(fmt::format("{}:{}: {}", m_source, m_line, fault));
}

TableColumn& TableBuilder::column(const std::string& name, Role role)
{
    const auto [found, is_new] = m_positions.try_emplace({name, role}, m_layout.columns.size());
    if (is_new) {
        if (m_layout.columns.size() > 2 * problems::k_max_options) {
            refuse(fmt::format("more than the limit of {} different names; check that it is the right file",
                               2 * problems::k_max_options));
        }
        m_layout.columns.push_back({{name, name}, role});
    }
    return m_layout.columns[found->second];
}

std::string& TableBuilder::cell_of(const TableColumn& column)
{
    m_cells.resize(m_layout.columns.size());
    return m_cells[&column - m_layout.columns.data()];
}

void TableBuilder::begin_row(std::size_t line)
{
    m_line = line;
    m_cells.assign(1, "");
}

void TableBuilder::set_parameter(const std::string& name, const Json& value)
{
    const bool is_nested = value.as<Json::Array>() != nullptr || value.as<Json::Object>() != nullptr;
    TableColumn& own = column(name, Role::parameter);
    own.is_json = true;
    cell_of(own) = value.is_null() ? "" : is_nested ? Json(value.dump()).dump() : value.dump();
}

void TableBuilder::set_untyped_parameter(const std::string& name, std::string_view text)
{
    cell_of(column(name, Role::parameter)) = text;
}

void TableBuilder::set_metric(const std::string& name, std::optional<double> value, std::string_view unit)
{
    if (!value) {
        return;
    }
    TableColumn& own = column(name, Role::metric);
    std::string& first = own.heading.unit;
    first = first.empty() ? support::unit_symbol(unit) : first;
    const auto factor = unit.empty() || unit == first ? 1 : support::unit_factor(unit, first);
    if (!factor) {
        refuse(fmt::format("{} is in {} here and in {} before; give all results one unit", support::in_quotes(name),
                           support::in_quotes(unit), support::in_quotes(first)));
    }
    cell_of(own) = support::format_real(*value * *factor);
}

void TableBuilder::mark_as_outside()
{
    cell_of(column(std::string(k_outside_column), Role::ignored)) = "yes";
}

void TableBuilder::end_row(problems::Status status)
{
    if ((m_lines.size() + 1) * m_layout.columns.size() > support::k_max_cells) {
        refuse(support::too_many_cells_message());
    }
    m_cells.front() = name_of(status);
    m_rows += support::csv_line(m_cells);
    m_lines.push_back(m_line);
}

void TableBuilder::leave_out(std::string_view reason)
{
    ++m_left_out[std::string(reason)];
}

StatedTable TableBuilder::finish()
{
    if (m_lines.empty() && !m_layout.may_be_empty) {
        throw support::InputError(m_source + ": holds no results; check that it is the right file");
    }
    for (const auto& [reason, count] : m_left_out) {
        m_layout.notes.push_back(fmt::format("Left out {} {}.", support::count_of(count, "configuration"), reason));
    }
    std::vector<std::string> headings;
    headings.reserve(m_layout.columns.size());
    for (const TableColumn& one : m_layout.columns) {
        headings.push_back(one.heading.label);
    }
    const std::size_t rows = m_lines.size();
    return {std::move(m_layout), {std::move(headings), std::move(m_rows), std::move(m_lines), m_source}, rows};
}

} // namespace lamarck::results
