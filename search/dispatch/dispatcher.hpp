#pragma once

#include "search/dispatch/progress_tracker.hpp"
#include "search/executors/job_runner.hpp"
#include "search/monitors/difference_monitor.hpp"
#include "search/monitors/drift_monitor.hpp"
#include "search/monitors/failure_streak.hpp"
#include "search/monitors/input_monitor.hpp"
#include "search/monitors/node_monitor.hpp"

namespace lamarck::search {

/// Takes a study's jobs to an executor and the results back. On the way, each result passes the monitors, the
/// repetition policy and the listener. A function that returns a StopReason does so when the search must end; the
/// others throw Stopped then.
class Dispatcher {
public:
    /// All arguments must outlive it.
    Dispatcher(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved, SearchContext context);

    /// Starts as many jobs as the plan allows: the monitors' checks first, then the strategy's.
    std::optional<results::StopReason> submit_jobs();

    std::optional<results::StopReason> receive(JobResult result);

    /// Checks the machine's speed after the last trial, and measures again what a change calls into doubt.
    void check_drift_at_end();

    /// Runs a job of Study::add_job by itself, and stores its result.
    StoredResult run(Job job);

    /// Runs a trial once more and stores that. Gives the cost, or nothing if it failed.
    std::optional<double> run_again(const KnownTrial& known);

    /// The same for a run that is not stored.
    std::optional<double> run_unstored(const problems::Configuration& configuration);

    JobRunner::Identities identify(const std::vector<problems::Configuration>& configurations);

    /// Makes their further runs use builds from one state of the files, also where a change to those would go
    /// unnoticed. There must be at least one.
    void build_from_same_files(const std::vector<problems::Configuration>& configurations);

    /// Tells the listener where outputs have differed from the baseline's.
    void report_differences() const;

    /// The largest double if there is none.
    double time_limit() const;
    double seconds_left() const { return time_limit() - m_study.seconds(); }
    bool is_late() const { return seconds_left() < 0; }

    /// How many more builds may be made that are no trials. They get half the budget, which leaves room for those that
    /// compile twice, as with a profile.
    std::size_t extra_builds_left() const
    {
        return m_study.search().plan.budget.value_or(SIZE_MAX) / 2 - m_extra_builds;
    }
    void count_extra_builds(std::size_t count) { m_extra_builds += count; }

    /// What turns a cost that is measured now into a ranked one.
    double correction() const { return m_drift ? m_drift->correction() : 1; }

    const RepetitionPolicy& policy() const { return m_policy; }
    Progress progress() const { return m_tracker.progress(); }

private:
    std::optional<Job> take_check();
    std::string reliable_node() const;
    void follow_drift(const StoredResult& stored);

    Study& m_study;
    Executor& m_executor;
    const evaluator::ResolvedProblem& m_resolved;
    SearchContext m_context;
    ProgressTracker m_tracker;
    RepetitionPolicy m_policy;
    JobRunner m_runner;
    StoredResult m_latest;
    std::size_t m_extra_builds = 0;
    double m_policy_correction = 1; ///< That of the time when the repetition policy found its best.

    // Only for problems with stages.
    std::optional<FailureStreak> m_streak;
    std::optional<DifferenceMonitor> m_differences;
    std::optional<InputMonitor> m_inputs;
    std::optional<DriftMonitor> m_drift;
    std::optional<NodeMonitor> m_nodes; ///< On several nodes it takes over the choice of the drift's runs.
};

} // namespace lamarck::search
