#pragma once

#include "evaluator/process/supervisor.hpp"
#include "search/executors/executor.hpp"
#include "search/policies/repetition_policy.hpp"
#include "support/flag.hpp"

namespace lamarck::search {

/// Thrown where the caller waits for a result that will not come.
struct Stopped : evaluator::Cancelled {
    explicit Stopped(results::StopReason why) : reason(why) {}

    results::StopReason reason;
};

/// Gives jobs to an executor, with the run plan that the repetition policy has for each. It is how the search, the
/// confirmation and `compare` all measure. What waits throws Stopped when it is interrupted.
class JobRunner {
public:
    /// All arguments must outlive it.
    JobRunner(Executor& executor, RepetitionPolicy& policy, const support::Flag& interrupt)
        : m_executor(executor), m_policy(policy), m_interrupt(interrupt)
    {
    }

    void submit(Job job);

    /// The next result, however long that takes.
    JobResult await();

    /// Runs a configuration once, and keeps neither its result nor its files. No other job may be running.
    problems::Outcome run_once(const problems::Configuration& configuration, const std::string& node = "");

    /// Builds them, `jobs` at a time, without running them. Nothing for one that fails, or where there is no build.
    using Identities = std::vector<std::optional<support::Digest>>;
    Identities identify(const std::vector<problems::Configuration>& configurations, std::size_t jobs);

private:
    Executor& m_executor;
    RepetitionPolicy& m_policy;
    const support::Flag& m_interrupt;
    JobId m_last_job_id = 1'000'000'000'000; ///< Beyond those of a study.
};

} // namespace lamarck::search
