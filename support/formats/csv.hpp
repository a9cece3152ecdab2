#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::support {

struct CsvRow {
    std::size_t line = 0;
    std::vector<std::string> cells;
};

constexpr std::size_t k_max_csv_columns = 20'000;
constexpr std::size_t k_max_cell_bytes = 1U << 20U;

/// Reads delimited text row by row. Cells outside quotes are trimmed, and rows without content are passed over.
/// A copy is an independent reader at the same position. The text must outlive the reader and end its lines with LF.
class CsvReader {
public:
    CsvReader(std::string_view text, char delimiter, std::string source);

    /// False at the end. Throws InputError for an unclosed quote, too many columns or too long a cell.
    bool next(CsvRow& row);
    char delimiter() const { return m_delimiter; }

private:
    void read_row(CsvRow& row);
    void require_short(std::size_t bytes) const;
    void read_cell(std::string& cell);
    void read_quoted(std::string& cell);

    std::string_view m_rest;
    char m_delimiter;
    std::string m_source;
    std::size_t m_line = 1;
};

/// A column's name with differences of case, spacing and hyphenation removed, and without the `#` that NumPy and
/// gnuplot put in front of a header.
std::string column_key(std::string_view name);

/// Text as a cell that a spreadsheet will not run as a formula: such text gets an apostrophe in front.
std::string defuse_formula(std::string_view text);

/// Undoes defuse_formula.
std::string_view restore_formula(std::string_view cell);

/// One comma-separated line with its line feed.
std::string csv_line(const std::vector<std::string>& cells);

} // namespace lamarck::support
