#include "support/formats/csv.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

bool has_content(const CsvRow& row)
{
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) { return !cell.empty(); });
}

bool looks_like_formula(std::string_view text)
{
    const auto first = text.find_first_not_of("' ");
    return first != std::string_view::npos && contains("=+-@\t\r", text.substr(first, 1));
}

} // namespace

CsvReader::CsvReader(std::string_view text, char delimiter, std::string source)
    : m_rest(text), m_delimiter(delimiter), m_source(std::move(source))
{
}

bool CsvReader::next(CsvRow& row)
{
    while (!m_rest.empty()) {
        read_row(row);
        if (has_content(row)) {
            return true;
        }
    }
    return false;
}

void CsvReader::read_row(CsvRow& row)
{
    row.line = m_line;
    row.cells.clear();
    for (bool more = true; more;) {
        if (row.cells.size() == k_max_csv_columns) {
            throw InputError(fmt::format("{}:{}: more than the limit of {} columns; check the file's line ends",
                                         m_source, row.line, k_max_csv_columns));
        }
        read_cell(row.cells.emplace_back());
        more = m_rest.starts_with(m_delimiter);
        m_rest.remove_prefix(m_rest.empty() ? 0 : 1);
    }
    ++m_line;
}

void CsvReader::require_short(std::size_t bytes) const
{
    if (bytes > k_max_cell_bytes) {
        throw InputError(fmt::format("{}:{}: a cell is longer than the limit of {}; check the quotes and line ends",
                                     m_source, m_line, format_bytes(k_max_cell_bytes)));
    }
}

void CsvReader::read_cell(std::string& cell)
{
    while (m_rest.starts_with(' ')) {
        m_rest.remove_prefix(1);
    }
    if (m_rest.starts_with('"')) {
        read_quoted(cell);
    }
    std::size_t end = 0;
    while (end < std::min(m_rest.size(), k_max_cell_bytes + 1) && m_rest[end] != m_delimiter && m_rest[end] != '\n') {
        ++end;
    }
    require_short(end);
    cell.append(trim(m_rest.substr(0, end)));
    m_rest.remove_prefix(end);
}

void CsvReader::read_quoted(std::string& cell)
{
    while (true) {
        const auto quote = m_rest.find('"', 1);
        if (quote == std::string_view::npos) {
            throw InputError(fmt::format("{}:{}: the quote before {} is never closed; add the closing quote", m_source,
                                         m_line, in_quotes(m_rest.substr(1, 30))));
        }
        require_short(cell.size() + quote);
        cell.append(m_rest.substr(1, quote - 1));
        m_rest.remove_prefix(quote + 1);
        if (!m_rest.starts_with('"')) {
            m_line += static_cast<std::size_t>(std::count(cell.begin(), cell.end(), '\n'));
            return;
        }
        cell += '"';
    }
}

std::string column_key(std::string_view name)
{
    name = trim(name);
    name.remove_prefix(name.starts_with('#') ? 1 : 0);
    const std::string spaced = replace_all(replace_all(to_lower(compose(name)), "-", " "), k_no_break_space, " ");
    return join(split_words(spaced), "_");
}

std::string defuse_formula(std::string_view text)
{
    return (looks_like_formula(text) ? "'" : "") + std::string(text);
}

std::string_view restore_formula(std::string_view cell)
{
    return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

std::string csv_line(const std::vector<std::string>& cells)
{
    std::vector<std::string> written;
    for (const std::string& cell : cells) {
        const bool plain = cell.find_first_of(",;\t\"\n\r") == std::string::npos && trim(cell).size() == cell.size();
        written.push_back(plain ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"');
    }
    return join(written, ",") + '\n';
}

} // namespace lamarck::support
