#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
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
constexpr std::size_t k_max_cells = 100'000'000;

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

struct CsvTable {
    CsvRow header;
    CsvReader rows; ///< Positioned after the header.
};

/// Finds the delimiter (comma, semicolon, tab or bar) and the header: among the first rows, the one that has most of
/// the `wanted` names. Title rows above it are passed over. Nothing if no row has any of them; throws
/// InputError if that may be because a row cannot be read.
std::optional<CsvTable> find_table(std::string_view text, const std::vector<std::string>& wanted,
                                   const std::string& source);

/// The same without known names: the header is the widest of the first rows that has no number. Nothing if no such row
/// has two cells.
std::optional<CsvTable> guess_table(std::string_view text, const std::string& source);

/// Throws InputError for a spreadsheet's own file, and for zero bytes, which a crash can leave at a file's end.
void require_text(std::string_view text, const std::string& source);

/// Throws InputError if the text's lines times the header's cells are more than the limit.
void require_few_cells(std::string_view text, const CsvTable& table, const std::string& source);
std::string too_many_cells_message();

/// Calls `take` with each row, padded by require_width. Repeats of the header are skipped.
void each_row(const CsvTable& table, const std::string& source, const std::function<void(const CsvRow&)>& take,
              std::size_t most_rows = SIZE_MAX);

/// Pads a short row. Throws InputError for a row with content beyond the header, as a decimal comma causes it.
void require_width(CsvRow& row, const CsvTable& table, const std::string& source);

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
