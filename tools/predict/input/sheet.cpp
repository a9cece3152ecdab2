#include "tools/predict/input/sheet.hpp"

#include "problems/outcome.hpp"
#include "support/error.hpp"
#include "support/formats/missing.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

constexpr std::size_t k_most_sheet_cells = 10'000'000;

/// Throws InputError for a word that could mean either.
bool reports_failure(const Sheet& sheet, const support::CsvRow& row, std::size_t column)
{
    static const std::set<std::string> k_good{"0", "success", "successful", "pass", "passed", "done", "completed"};
    static const std::set<std::string> k_bad{"fail", "failed", "failure", "error", "crash", "crashed", "killed"};
    const std::string word = support::column_key(row.cells[column]);
    const std::optional<problems::Status> status = problems::parse_status(word);
    if (!status && !support::means_missing(row.cells[column]) && !k_good.contains(word) && !k_bad.contains(word)) {
        sheet.table.refuse(
            row, column,
            support::in_quotes(row.cells[column]) +
                " does not say whether the run worked; write ok or failed, or pass --ignore-column status");
    }
    return status ? status != problems::Status::ok : k_bad.contains(word);
}

/// The columns' roles are not known yet, and `none` is a common value of a key or name of a platform.
bool is_left_out(const std::string& cell)
{
    return support::means_missing(cell) && support::to_lower(cell) != "none";
}

} // namespace

std::optional<std::size_t> Sheet::find(std::string_view name) const
{
    const std::string key = words_key(name);
    const auto found = std::find_if(columns.begin(), columns.end(), [&](const Column& one) { return one.key == key; });
    return found == columns.end() || key.empty() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::string stem_of(const std::filesystem::path& file)
{
    return (file.extension() == ".gz" ? file.stem() : file).stem().string();
}

std::string words_key(std::string_view name)
{
    std::string spaced = support::column_key(name);
    std::replace_if(
        spaced.begin(), spaced.end(), [](char c) { return c == '_' || !support::is_name_part(c); }, ' ');
    return support::join(support::split_words(spaced), "_");
}

bool is_named_in(const std::vector<std::string>& names, std::string_view name)
{
    return std::any_of(names.begin(), names.end(), [&](const auto& one) { return words_key(one) == words_key(name); });
}

std::vector<std::string> kernel_column_names(const InputHints& hints)
{
    std::vector<std::string> names{hints.given.kernel, hints.saved.kernel};
    std::erase(names, "");
    names.insert(names.end(), {"kernel", "kernel_name", "name", "function", "benchmark", "application", "app",
                               "program", "workload", "problem"});
    return names;
}

std::optional<Sheet> read_sheet(std::string_view text, const std::string& source, const InputHints& hints)
{
    auto table = support::Table::find(support::share(std::string(text)), kernel_column_names(hints), source);
    if (!table || table->headings().size() < 2) {
        return std::nullopt;
    }
    support::require_text(text, source);
    table->require_distinct(
        [](std::string_view name) { return words_key(name).empty() ? "" : support::column_key(name); });
    Sheet sheet{*table};
    for (const std::string& name : table->headings()) {
        sheet.columns.push_back({name, words_key(name)});
    }
    const std::optional<std::size_t> status =
        is_named_in(hints.given.ignored, "status") ? std::nullopt : sheet.find("status");
    table->each_row([&](const support::CsvRow& row) {
        if (status && reports_failure(sheet, row, *status)) {
            return;
        }
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            sheet.table.observe(row, column);
        }
        std::vector<std::string>& cells = sheet.rows.emplace_back(row).cells;
        std::replace_if(cells.begin(), cells.end(), is_left_out, "");
        if (sheet.rows.size() * sheet.columns.size() > k_most_sheet_cells) {
            table->refuse(row.line,
                          fmt::format("more than the limit of {} cells; keep fewer repetitions", k_most_sheet_cells));
        }
    });
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
        sheet.columns[column].is_numeric = sheet.table.is_numeric(column);
    }
    return sheet;
}

} // namespace lamarck::tools::predict
