#include "support/formats/csv.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

constexpr std::size_t k_rows_searched_for_header = 50;

bool has_content(const CsvRow& row)
{
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) { return !cell.empty(); });
}

std::size_t count_wanted(const CsvRow& row, const std::set<std::string>& wanted)
{
    std::set<std::string> found;
    for (const std::string& cell : row.cells) {
        if (std::string key = column_key(cell); wanted.contains(key)) {
            found.insert(std::move(key));
        }
    }
    return found.size();
}

/// While the delimiter is only a guess, a row that cannot be read just ends the guess. The first such
/// `fault` is reported if no guess works.
bool try_next(CsvReader& reader, CsvRow& row, std::string& fault)
{
    try {
        return reader.next(row);
    } catch (const InputError& error) {
        fault = fault.empty() ? error.what() : fault;
        return false;
    }
}

/// How many columns a row would name as a header, whether numbers follow, and whether it has the next row's width.
std::tuple<std::size_t, bool, bool> header_score(const CsvRow& row, const CsvRow& next)
{
    const auto is_number = [](const std::string& cell) {
        const bool is_missing = is_gap_word(cell) || cell == "-";
        return is_missing || (std::any_of(cell.begin(), cell.end(), is_digit) && DecimalMark::could_be_number(cell));
    };
    const auto is_name = [](const std::string& cell) { return !cell.empty(); };
    const auto names = static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), is_name));
    if (std::any_of(row.cells.begin(), row.cells.end(), is_number)) {
        return {};
    }
    return {next.cells.empty() ? names : std::min(names, next.cells.size()),
            std::any_of(next.cells.begin(), next.cells.end(), is_number), row.cells.size() == next.cells.size()};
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

std::optional<CsvTable> find_table(std::string_view text, const std::vector<std::string>& wanted,
                                   const std::string& source)
{
    std::set<std::string> keys;
    for (const std::string& name : wanted) {
        keys.insert(column_key(name));
    }
    std::optional<CsvTable> best;
    std::string fault;
    std::size_t most = 0;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvReader reader(text, delimiter, source);
        CsvRow row;
        for (std::size_t i = 0; i < k_rows_searched_for_header && try_next(reader, row, fault); ++i) {
            if (const std::size_t found = count_wanted(row, keys);
                found > most || (found == most && best && row.line == best->header.line &&
                                 row.cells.size() > best->header.cells.size())) {
                most = found;
                best = CsvTable{row, reader};
            }
        }
    }
    return best || fault.empty() ? std::move(best) : throw InputError(fault);
}

std::optional<CsvTable> guess_table(std::string_view text, const std::string& source)
{
    std::optional<CsvTable> best;
    std::string fault;
    std::tuple<std::size_t, bool, bool> most{1, true, true};
    // Names and numbers hold commas more often than the other marks.
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        CsvReader reader(text, delimiter, source);
        CsvRow row;
        bool has_row = try_next(reader, row, fault);
        for (std::size_t i = 0; i < k_rows_searched_for_header && has_row; ++i) {
            CsvTable candidate{row, reader};
            has_row = try_next(reader, row, fault);
            const auto score = header_score(candidate.header, has_row ? row : CsvRow());
            if (score > most && (has_row || !best)) {
                most = score;
                best = std::move(candidate);
            }
        }
    }
    return best || fault.empty() ? std::move(best) : throw InputError(fault);
}

void require_text(std::string_view text, const std::string& source)
{
    if (text.starts_with("PK\3\4")) {
        throw InputError(source + ":1: this is a spreadsheet or a zip archive; save the table as CSV");
    }
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        throw InputError(source + ":" + std::to_string(1 + std::count(text.begin(), text.begin() + zero, '\n')) +
                         ": has a zero byte, so the file is damaged or no text; remove the line, or save it as CSV");
    }
}

void require_few_cells(std::string_view text, const CsvTable& table, const std::string& source)
{
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) * table.header.cells.size() >
        k_max_cells) {
        throw InputError(source + ": " + too_many_cells_message());
    }
}

std::string too_many_cells_message()
{
    return fmt::format("its rows times its columns are more than the limit of {} cells; split the file",
                       with_separators(k_max_cells));
}

void each_row(const CsvTable& table, const std::string& source, const std::function<void(const CsvRow&)>& take,
              std::size_t most_rows)
{
    CsvReader rows = table.rows;
    for (CsvRow row; most_rows > 0 && rows.next(row);) {
        if (row.cells != table.header.cells) {
            require_width(row, table, source);
            take(row);
            --most_rows;
        }
    }
}

void require_width(CsvRow& row, const CsvTable& table, const std::string& source)
{
    const std::size_t width = table.header.cells.size();
    while (row.cells.size() > width && row.cells.back().empty()) {
        row.cells.pop_back();
    }
    if (row.cells.size() > width) {
        throw InputError(fmt::format("{}:{}: {} cells under a header of {}; put quotes around cells that hold a {}, "
                                     "and write decimals with a point",
                                     source, row.line, row.cells.size(), width,
                                     in_quotes(std::string(1, table.rows.delimiter()))));
    }
    row.cells.resize(width);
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
