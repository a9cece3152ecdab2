#include "results/tables/verdicts.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

namespace lamarck::results {
using problems::Status;
using support::is_among;
namespace {

/// Nothing if the cell is no verdict under this heading.
std::optional<Status> read_verdict(const std::string& key, const std::string& cell)
{
    const std::string word = support::column_key(cell);
    if (is_among(key, {"exit", "exitcode", "exitstatus", "returncode"})) {
        const auto code = support::parse_real(cell);
        return code ? std::optional(*code == 0 ? Status::ok : Status::run_failed) : std::nullopt;
    }
    if (is_among(word, {"ok", "success", "succeeded", "done", "complete", "completed", "finished", "pass", "passed"})) {
        return Status::ok;
    }
    if (is_among(word, {"fail", "failed", "failure", "error", "crash", "crashed", "killed", "aborted"})) {
        return Status::run_failed;
    }
    if (is_among(key, {"state", "outcome", "result"})) {
        return problems::parse_status(cell);
    }
    return is_among(word, {"true", "yes", "1"}) ? std::optional(Status::ok)
           : is_among(word, {"false", "no", "0"})
               ? std::optional(key == "success" ? Status::run_failed : Status::wrong_output)
               : std::nullopt;
}

} // namespace

std::vector<std::size_t> verdict_columns(const support::Table& table)
{
    std::vector<std::size_t> columns;
    std::vector<std::string> keys;
    for (const std::string& heading : table.headings()) {
        if (is_among(keys.emplace_back(support::heading_key(heading)),
                     {"exit", "exitcode", "exitstatus", "returncode", "state", "outcome", "result", "success",
                      "correct", "valid", "verified", "passed"})) {
            columns.push_back(keys.size() - 1);
        }
    }
    // The first rows tell, so that a large table is not read once more.
    constexpr std::size_t k_rows_seen = 1000;
    table.each_row(
        [&](const support::CsvRow& row) {
            std::erase_if(columns, [&](std::size_t column) {
                return !row.cells[column].empty() && !read_verdict(keys[column], row.cells[column]);
            });
        },
        columns.empty() ? 0 : k_rows_seen);
    return columns;
}

Status verdict_of(std::string_view heading, const std::string& cell)
{
    return cell.empty() ? Status::ok : read_verdict(support::heading_key(heading), cell).value_or(Status::run_failed);
}

} // namespace lamarck::results
