#pragma once

#include "problems/problem.hpp"
#include "results/reader.hpp"
#include "search/executors/executor.hpp"

#include <deque>
#include <set>

namespace lamarck::search {

/// Gives each job of another executor the baseline's output to compare with, and the units that metrics have had so
/// far.
///
/// Before a difference at a new place counts, the baseline runs once more with pauses. That moves all that shows a
/// clock, however coarse. If it teaches something, the job is done again. A result carries the reference and the units
/// if they are new, so that they get stored.
class CheckingExecutor : public Executor {
public:
    /// All three must outlive it.
    CheckingExecutor(Executor& inner, const problems::Problem& problem, const problems::Procedure& procedure);

    /// Takes what is stored.
    void recall(const results::Reader& reader, results::RevisionKey revision);

    void submit(const Job& job) override;
    /// Also throws Failure if the problem asks for a comparison, and a run of the baseline that it needs for that
    /// fails.
    std::optional<JobResult> wait(double seconds) override;
    void stop() override;
    std::vector<std::string> take_notes() override;
    void release(const StoredResult& stored) override { m_inner.release(stored); }
    Reference reference() const override;

private:
    struct Open {
        Job job;
        std::shared_ptr<const std::string> reference; ///< The one that it was started with.
        std::optional<JobResult> held;
    };

    void start(Open& open);
    void run_baseline(JobId job_id);
    void take(JobResult result);
    void finish_baseline_run(const problems::Outcome& outcome);
    bool has_new_places(const problems::Outcome& outcome);
    void settle(Open& open);
    void learn(problems::Outcome& outcome);

    Executor& m_inner;
    const problems::Problem& m_problem;
    const std::optional<problems::OutputRule>& m_rule;
    std::shared_ptr<const std::string> m_reference;
    problems::Units m_units;
    bool m_is_stored = true;
    bool m_has_baseline_failed = false;
    std::map<JobId, Open> m_open;
    std::optional<JobId> m_baseline_job_id; ///< For which our own run of the baseline is going on.
    std::set<std::string> m_probed_places;
    int m_probes = 0;
    int m_result_count = 0;
    std::deque<JobResult> m_ready;
    std::vector<std::string> m_notes;
};

/// Why the results of runs are not checked although their output is compared; nothing if they are.
std::optional<std::string> why_unchecked(const std::string& reference);

} // namespace lamarck::search
