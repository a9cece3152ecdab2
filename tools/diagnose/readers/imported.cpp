#include "tools/diagnose/readers/imported.hpp"

#include "support/error.hpp"
#include "support/formats/missing.hpp"
#include "support/formats/table.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
using support::CsvRow;
using support::InputError;
namespace {

ImportedRow imported_row(const support::Table& table, const std::vector<std::string>& names, const CsvRow& row)
{
    ImportedRow imported;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string& name = names[column];
        const std::string& cell = row.cells[column];
        if (name.empty() || support::means_missing(cell)) {
            continue;
        }
        if (name == "file" || name == "function") {
            (name == "file" ? imported.file : imported.function) = cell;
        } else if (name == "line") {
            const double line = table.number(row, column).value();
            if (!(line >= 1 && line < 1e9) || line != std::floor(line)) {
                table.refuse(row.line, fmt::format("the line is {}; count lines from 1", support::in_quotes(cell)));
            }
            imported.line = static_cast<std::size_t>(line);
        } else if (table.has_numbers(column) &&
                   !std::isfinite(imported.metrics[name] = table.number(row, column).value())) {
            table.refuse(row, column, support::in_quotes(cell) + " is not finite; leave the cell empty");
        }
    }
    if (imported.function.empty() && imported.file.empty() != (imported.line == 0)) {
        table.refuse(row.line, "give both file and line, or a function, or none of them for the whole program");
    }
    return imported;
}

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
    auto found = support::Table::find(support::share(std::string(table)), {"file", "line", "function"}, source);
    if (!found) {
        throw InputError(source + ": no header has the columns 'file' and 'line', or 'function'; add them, and leave "
                                  "their cells empty for metrics of the whole program");
    }
    found->require_distinct(metric_name);
    found->observe_all();
    std::vector<std::string> names(found->headings().size());
    std::transform(found->headings().begin(), found->headings().end(), names.begin(), metric_name);
    std::vector<ImportedRow> rows;
    found->each_row([&](const CsvRow& row) { rows.push_back(imported_row(*found, names, row)); });
    if (std::all_of(rows.begin(), rows.end(), [](const ImportedRow& row) { return row.metrics.empty(); })) {
        throw InputError(source + ": no column holds numbers; add one for each metric");
    }
    return rows;
}

} // namespace lamarck::tools::diagnose
