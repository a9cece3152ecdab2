#pragma once

#include "problems/problem.hpp"
#include "search/executors/executor.hpp"

#include <deque>
#include <unordered_map>

namespace lamarck::search {

/// Takes results from a table of earlier measurements, in the order of asking. A configuration without a row fails, and
/// one with several gets them in turn.
class TableExecutor : public Executor {
public:
    /// Throws InputError.
    TableExecutor(const std::filesystem::path& table, const problems::Problem& problem);

    problems::Outcome look_up(const problems::Configuration& configuration);

    void submit(const Job& job) override { m_finished.push_back({job.id, look_up(job.configuration)}); }
    std::optional<JobResult> wait(double seconds) override;

private:
    std::unordered_map<support::Digest, std::vector<problems::Outcome>, support::DigestHash> m_rows;
    std::deque<JobResult> m_finished;
};

} // namespace lamarck::search
