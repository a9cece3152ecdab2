#include "search/executors/table_executor.hpp"

#include "results/tables/result_file.hpp"

#include <algorithm>

namespace lamarck::search {
using problems::Outcome;

TableExecutor::TableExecutor(const std::filesystem::path& table, const problems::Problem& problem)
{
    results::read_table(table, problem, [&](results::TableRow&& row) {
        m_rows[row.configuration.digest()].push_back(std::move(row.outcome));
    });
}

Outcome TableExecutor::look_up(const problems::Configuration& configuration)
{
    const auto found = m_rows.find(configuration.digest());
    if (found == m_rows.end()) {
        return {.status = problems::Status::run_failed, .message = "the table has no row for this configuration"};
    }
    std::vector<Outcome>& rows = found->second;
    std::rotate(rows.begin(), rows.begin() + 1, rows.end());
    return rows.back();
}

std::optional<JobResult> TableExecutor::wait(double /*seconds*/)
{
    if (m_finished.empty()) {
        return std::nullopt;
    }
    JobResult result = std::move(m_finished.front());
    m_finished.pop_front();
    return result;
}

} // namespace lamarck::search
