#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "search/confirmation/confirmation.hpp"
#include "search/loop/progress_tracker.hpp"
#include "search/monitors/difference_monitor.hpp"
#include "search/monitors/drift_monitor.hpp"
#include "search/monitors/failure_streak.hpp"
#include "search/monitors/input_monitor.hpp"
#include "search/monitors/node_monitor.hpp"
#include "search/policies/repetition_policy.hpp"
#include "search/study/warm_start.hpp"

namespace lamarck::search {

/// The one search loop. Live runs, replayed tables and `ask-tell` differ only in who answers.
class SearchLoop : private Measurer {
public:
    /// Continues a search that the database holds. All arguments must outlive the loop.
    SearchLoop(results::Writer& writer, const results::Search& search, const evaluator::ResolvedProblem& resolved,
               SearchContext context);

    /// Searches, reduces and confirms the winner where that is due, and stores why it ended.
    /// After an exception, what was committed can be resumed.
    results::StopReason run(Executor& executor);

    Ledger& ledger() { return m_ledger; }

private:
    results::StopReason search();
    results::StopReason drain(results::StopReason stop_reason);
    void name_straggler() const;
    void check_drift_at_end();
    void finish();
    std::optional<results::StopReason> outside_stop_reason() const;
    std::optional<results::StopReason> hand_out();
    std::optional<Job> take_check();
    void submit(Job job) const;
    JobResult await() const;
    const StoredResult& complete(Job job);
    std::optional<results::StopReason> take(JobResult answer);
    void follow_drift(const StoredResult& stored);
    double time_limit() const;
    double seconds_left() const;

    std::optional<double> run_again(const Finalist& finalist) override;
    std::optional<double> run_unstored(const problems::Configuration& configuration) override;
    std::optional<results::TrialKey> add_trial(const problems::Configuration& configuration) override;
    Identities identify(const std::vector<problems::Configuration>& configurations) override;
    void build_alike(const std::vector<problems::Configuration>& configurations) override;
    bool is_late() const override { return m_ledger.seconds() > time_limit(); }

    results::Writer& m_writer;
    const results::Search& m_search;
    const evaluator::ResolvedProblem& m_resolved;
    SearchContext m_context;
    std::unique_ptr<knowledge::FamilyPrior> m_family_prior;
    Ledger m_ledger;
    ProgressTracker m_tracker;
    RepetitionPolicy m_policy;
    Executor* m_executor = nullptr; ///< During run().
    StoredResult m_latest;
    double m_policy_correction = 1; ///< That of the time when the repetition policy found its best.
    std::size_t m_trials_kept = 0;  ///< Of the budget, for a later phase.

    // Only for stages on this machine.
    std::optional<FailureStreak> m_streak;
    std::optional<DifferenceMonitor> m_differences;
    std::optional<InputMonitor> m_inputs;
    std::optional<DriftMonitor> m_drift;
    std::optional<NodeMonitor> m_nodes; ///< On several nodes it takes over the choice of the drift's runs.
};

} // namespace lamarck::search
