#pragma once

#include "support/formats/csv.hpp"
#include "support/formats/decimal_mark.hpp"

#include <cstdint>
#include <functional>
#include <memory>

namespace lamarck::support {

constexpr std::size_t k_max_cells = 100'000'000;

using SharedText = std::shared_ptr<const std::string>;

SharedText share(std::string text);

/// Delimited text with a header, as people and programs save it. Every command reads its tables through this class.
/// Rows are parsed anew on each pass, so that a table takes no more memory than its text. Every function throws
/// InputError that names line, column, value and remedy.
class Table {
public:
    /// Finds the delimiter (comma, semicolon, tab or bar) and the header: among the first rows, the one that has most
    /// of the `wanted` names, whatever their spelling and units. Nothing if no row has any of them.
    static std::optional<Table> find(const SharedText& text, const std::vector<std::string>& wanted,
                                     const std::string& source);

    /// The same without known names: the header is the widest of the first rows that has no number. Nothing if no such
    /// row has two cells.
    static std::optional<Table> guess(const SharedText& text, const std::string& source);

    /// Of rows that were made with csv_line. Messages give each the line that `lines` has for it.
    Table(std::vector<std::string> headings, std::string rows, std::vector<std::size_t> lines, std::string source);

    const std::string& source() const { return m_source; }
    const CsvRow& header() const { return m_header; }
    const std::vector<std::string>& headings() const { return m_header.cells; }

    /// By column_key.
    std::optional<std::size_t> find_column(std::string_view name) const;

    /// Refuses two headings of which `key_of` makes the same name. An empty name does not count.
    void require_distinct(const std::function<std::string(std::string_view)>& key_of) const;

    /// Each row is as wide as the header. Repeats of the header are skipped.
    void each_row(const std::function<void(const CsvRow&)>& take, std::size_t most_rows = SIZE_MAX) const;

    /// For a reader that has to see rows as they stand, before it has them fitted.
    CsvReader rows() const { return m_rows; }

    /// Pads a short row, and refuses one with content beyond the header, as a decimal comma causes it.
    void fit(CsvRow& row) const;

    /// Learns the decimal mark and the column's type from a cell. All cells of numbers must be observed before any is
    /// read.
    void observe(const CsvRow& row, std::size_t column);
    void observe_all();

    /// Of the observed cells that are not missing: whether any is a number, and whether at least half are.
    bool has_numbers(std::size_t column) const { return m_counts[column].numbers > 0; }
    bool is_numeric(std::size_t column) const { return m_counts[column].numbers >= m_counts[column].texts; }
    const DecimalMark& mark() const { return m_mark; }

    /// Nothing for a missing value.
    std::optional<double> number(const CsvRow& row, std::size_t column) const;

    /// The cell as text, with the numbers of a numeric column in one spelling.
    std::string label(const CsvRow& row, std::size_t column) const;

    [[noreturn]] void refuse(std::size_t line, std::string_view fault) const;
    [[noreturn]] void refuse(const CsvRow& row, std::size_t column, std::string_view fault) const;

private:
    struct Counts {
        std::size_t numbers = 0;
        std::size_t texts = 0;
    };

    struct Start;

    Table(SharedText text, Start start, std::string source);

    SharedText m_text;
    std::string m_source;
    CsvRow m_header;
    CsvReader m_rows; ///< Positioned after the header.
    std::shared_ptr<const std::vector<std::size_t>> m_lines;
    std::vector<Counts> m_counts;
    DecimalMark m_mark;
};

/// A heading's words, run together and without a unit: `Start Time (ms)` and `start_time` are both `starttime`.
std::string heading_key(std::string_view heading);

/// Throws InputError for a spreadsheet's own file, and for what is not UTF-8.
void require_text(std::string_view text, const std::string& source);

std::string too_many_cells_message();

} // namespace lamarck::support
