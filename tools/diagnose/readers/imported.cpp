#include "tools/diagnose/readers/imported.hpp"

#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
using support::CsvRow;
using support::InputError;
namespace {

class ImportedTable {
public:
    ImportedTable(support::CsvTable table, std::string source) : m_source(std::move(source))
    {
        for (const std::string& cell : table.header.cells) {
            m_names.push_back(metric_name(cell));
            if (!m_names.back().empty() && !m_is_numeric.try_emplace(m_names.back(), false).second) {
                refuse(table.header, fmt::format("two columns are named {}; rename one", support::in_quotes(cell)));
            }
        }
        for (CsvRow row; table.rows.next(row);) {
            support::require_width(row, table, m_source);
            if (row.cells != table.header.cells) {
                observe(row);
                m_rows.push_back(row);
            }
        }
    }

    std::vector<ImportedRow> rows() const
    {
        std::vector<ImportedRow> all;
        all.reserve(m_rows.size());
        for (const CsvRow& row : m_rows) {
            all.push_back(read(row));
        }
        if (std::all_of(all.begin(), all.end(), [](const ImportedRow& row) { return row.metrics.empty(); })) {
            throw InputError(m_source + ": no column holds numbers; add one for each metric");
        }
        return all;
    }

private:
    [[noreturn]] void refuse(const CsvRow& row, std::string_view fault) const
    {
        throw InputError(fmt::format("{}:{}: {}", m_source, row.line, fault));
    }

    void observe(const CsvRow& row)
    {
        for (std::size_t column = 0; column < m_names.size(); ++column) {
            const std::string& name = m_names[column];
            if (name != "file" && name != "function" && support::DecimalMark::could_be_number(row.cells[column])) {
                m_mark.observe(row.cells[column]);
                m_is_numeric[name] = true;
            }
        }
    }

    double number(const CsvRow& row, std::size_t column) const
    {
        const auto value = m_mark.parse(row.cells[column]);
        if (!value) {
            refuse(row, fmt::format("{}: {}", m_names[column], m_mark.explain(row.cells[column])));
        }
        if (!std::isfinite(*value)) {
            refuse(row, fmt::format("{}: {} is not finite; leave the cell empty", m_names[column],
                                    support::in_quotes(row.cells[column])));
        }
        return *value;
    }

    ImportedRow read(const CsvRow& row) const
    {
        ImportedRow imported;
        for (std::size_t column = 0; column < m_names.size(); ++column) {
            const std::string& name = m_names[column];
            const std::string& cell = row.cells[column];
            if (name.empty() || support::means_missing(cell)) {
                continue;
            }
            if (name == "file" || name == "function") {
                (name == "file" ? imported.file : imported.function) = cell;
            } else if (name == "line") {
                const double line = number(row, column);
                if (!(line >= 1 && line < 1e9) || line != std::floor(line)) {
                    refuse(row, fmt::format("the line is {}; count lines from 1", support::in_quotes(cell)));
                }
                imported.line = static_cast<std::size_t>(line);
            } else if (m_is_numeric.at(name)) {
                imported.metrics[name] = number(row, column);
            }
        }
        if (imported.function.empty() && imported.file.empty() != (imported.line == 0)) {
            refuse(row, "give both file and line, or a function, or none of them for the whole program");
        }
        return imported;
    }

    std::string m_source;
    std::vector<std::string> m_names;
    std::map<std::string, bool> m_is_numeric;
    support::DecimalMark m_mark;
    std::vector<CsvRow> m_rows;
};

} // namespace

std::string metric_name(std::string_view label)
{
    std::string words = support::to_lower(support::trim(label));
    std::replace_if(
        words.begin(), words.end(), [](char c) { return !support::is_name_part(c); }, ' ');
    return support::join(support::split_words(words), "_");
}

std::vector<ImportedRow> read_imported(std::string_view table, const std::string& source)
{
    auto found = support::find_table(table, {"file", "line", "function"}, source);
    if (!found) {
        throw InputError(source + ": no header has the columns 'file' and 'line', or 'function'; add them, and leave "
                                  "their cells empty for metrics of the whole program");
    }
    return ImportedTable(std::move(*found), source).rows();
}

} // namespace lamarck::tools::diagnose
