#include "support/formats/table.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

constexpr std::size_t k_rows_searched_for_header = 50;

std::size_t count_wanted(const CsvRow& row, const std::set<std::string>& wanted)
{
    std::set<std::string> found;
    for (const std::string& cell : row.cells) {
        if (std::string key = heading_key(cell); wanted.contains(key)) {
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

} // namespace

struct Table::Start {
    CsvRow header;
    CsvReader rows;
};

SharedText share(std::string text)
{
    return std::make_shared<const std::string>(std::move(text));
}

std::optional<Table> Table::find(const SharedText& text, const std::vector<std::string>& wanted,
                                 const std::string& source)
{
    std::set<std::string> keys;
    std::transform(wanted.begin(), wanted.end(), std::inserter(keys, keys.end()), heading_key);
    std::optional<Start> best;
    std::string fault;
    std::size_t most = 0;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvReader reader(*text, delimiter, source);
        CsvRow row;
        for (std::size_t i = 0; i < k_rows_searched_for_header && try_next(reader, row, fault); ++i) {
            if (const std::size_t found = count_wanted(row, keys);
                found > most || (found == most && best && row.line == best->header.line &&
                                 row.cells.size() > best->header.cells.size())) {
                most = found;
                best = Start{row, reader};
            }
        }
    }
    if (!best && !fault.empty()) {
        throw InputError(fault);
    }
    return best ? std::optional(Table(text, std::move(*best), source)) : std::nullopt;
}

std::optional<Table> Table::guess(const SharedText& text, const std::string& source)
{
    std::optional<Start> best;
    std::string fault;
    std::tuple<std::size_t, bool, bool> most{1, true, true};
    // Names and numbers hold commas more often than the other marks.
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        CsvReader reader(*text, delimiter, source);
        CsvRow row;
        bool has_row = try_next(reader, row, fault);
        for (std::size_t i = 0; i < k_rows_searched_for_header && has_row; ++i) {
            Start candidate{row, reader};
            has_row = try_next(reader, row, fault);
            const auto score = header_score(candidate.header, has_row ? row : CsvRow());
            if (score > most && (has_row || !best)) {
                most = score;
                best = std::move(candidate);
            }
        }
    }
    if (!best && !fault.empty()) {
        throw InputError(fault);
    }
    return best ? std::optional(Table(text, std::move(*best), source)) : std::nullopt;
}

Table::Table(SharedText text, Start start, std::string source)
    : m_text(std::move(text)), m_source(std::move(source)), m_header(std::move(start.header)),
      m_rows(std::move(start.rows)), m_counts(m_header.cells.size())
{
}

Table::Table(std::vector<std::string> headings, std::string rows, std::vector<std::size_t> lines, std::string source)
    : m_text(share(std::move(rows))), m_source(std::move(source)), m_header{1, std::move(headings)},
      m_rows(*m_text, ',', m_source), m_lines(std::make_shared<const std::vector<std::size_t>>(std::move(lines))),
      m_counts(m_header.cells.size())
{
}

std::optional<std::size_t> Table::find_column(std::string_view name) const
{
    const auto found =
        std::find_if(headings().begin(), headings().end(),
                     [key = column_key(name)](const std::string& one) { return column_key(one) == key; });
    return found == headings().end() ? std::nullopt : std::optional<std::size_t>(found - headings().begin());
}

void Table::require_distinct(const std::function<std::string(std::string_view)>& key_of) const
{
    std::set<std::string> keys;
    for (const std::string& heading : headings()) {
        if (const std::string key = key_of(heading); !key.empty() && !keys.insert(key).second) {
            refuse(m_header.line, fmt::format("two columns are named {}; rename one", in_quotes(heading)));
        }
    }
}

void Table::each_row(const std::function<void(const CsvRow&)>& take, std::size_t most_rows) const
{
    // Short rows are padded, so a small text could cost as much as a huge one.
    if (most_rows > 1 && headings().size() > k_max_cells / std::max<std::size_t>(m_text->size(), 1) &&
        static_cast<std::size_t>(std::count(m_text->begin(), m_text->end(), '\n')) * headings().size() > k_max_cells) {
        throw InputError(m_source + ": " + too_many_cells_message());
    }
    CsvReader reader = m_rows;
    CsvRow row;
    for (std::size_t count = 0; count < most_rows && reader.next(row);) {
        if (m_lines || row.cells != headings()) {
            row.line = m_lines ? m_lines->at(count) : row.line;
            fit(row);
            take(row);
            ++count;
        }
    }
}

void Table::fit(CsvRow& row) const
{
    const std::size_t width = headings().size();
    while (row.cells.size() > width && row.cells.back().empty()) {
        row.cells.pop_back();
    }
    if (row.cells.size() > width) {
        refuse(row.line, fmt::format("{} cells under a header of {}; put quotes around cells that hold a {}, and write "
                                     "decimals with a point",
                                     row.cells.size(), width, in_quotes(std::string(1, m_rows.delimiter()))));
    }
    row.cells.resize(width);
}

void Table::observe(const CsvRow& row, std::size_t column)
{
    const std::string& cell = row.cells[column];
    if (!cell.empty() && std::all_of(cell.begin(), cell.end(), is_digit)) {
        ++m_counts[column].numbers;
    } else if (!means_missing(cell)) {
        m_mark.observe(cell);
        ++(DecimalMark::could_be_number(cell) ? m_counts[column].numbers : m_counts[column].texts);
    }
}

void Table::observe_all()
{
    each_row([&](const CsvRow& row) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            observe(row, column);
        }
    });
}

std::optional<double> Table::number(const CsvRow& row, std::size_t column) const
{
    const std::string& cell = row.cells[column];
    if (means_missing(cell)) {
        return std::nullopt;
    }
    const auto value = m_mark.parse(cell);
    if (!value) {
        refuse(row, column, m_mark.explain(cell));
    }
    return value;
}

std::string Table::label(const CsvRow& row, std::size_t column) const
{
    const auto value = is_numeric(column) ? m_mark.parse(row.cells[column]) : std::nullopt;
    return value ? fmt::format("{}", *value) : row.cells[column];
}

void Table::refuse(std::size_t line, std::string_view fault) const
{
    throw InputError(fmt::format("{}:{}: {}", m_source, line, fault));
}

void Table::refuse(const CsvRow& row, std::size_t column, std::string_view fault) const
{
    refuse(row.line, fmt::format("column {}: {}", in_quotes(headings()[column]), fault));
}

std::string heading_key(std::string_view heading)
{
    std::string key = join(words_of_name(compose(replace_all(heading, k_no_break_space, " "))), "");
    const auto unit = unit_ending(heading);
    key.resize(key.size() - (unit && unit->name.size() < key.size() ? unit->name.size() : 0));
    return key.empty() ? column_key(heading) : key;
}

void require_text(std::string_view text, const std::string& source)
{
    if (text.starts_with("PK\3\4")) {
        throw InputError(source + ":1: this is a spreadsheet or a zip archive; save the table as CSV");
    }
    require_utf8(text, source);
}

std::string too_many_cells_message()
{
    return fmt::format("its rows times its columns are more than the limit of {} cells; split the file",
                       with_separators(k_max_cells));
}

} // namespace lamarck::support
