#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "search/confirmation/context.hpp"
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
    SearchLoop(results::Writer& writer, const results::Search& search, const evaluator::Subject& subject,
               Audience audience);

    /// Searches, reduces and confirms the winner where that is due, and stores why it ended.
    /// After an exception, what was committed can be resumed.
    results::Ending run(Answerer& answerer);

    Ledger& ledger() { return m_ledger; }

private:
    results::Ending search();
    results::Ending drain(results::Ending ending);
    void name_straggler() const;
    void check_drift_at_end();
    void finish();
    std::optional<results::Ending> outside_ending() const;
    std::optional<results::Ending> hand_out();
    std::optional<Job> take_check();
    void submit(Job job) const;
    Answer await() const;
    const Receipt& complete(Job job);
    std::optional<results::Ending> take(Answer answer);
    void follow_drift(const Receipt& receipt);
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
    const evaluator::Subject& m_subject;
    Audience m_audience;
    std::unique_ptr<knowledge::Inheritance> m_inheritance;
    Ledger m_ledger;
    Scoreboard m_scoreboard;
    Pacer m_pacer;
    Answerer* m_answerer = nullptr; ///< During run().
    Receipt m_latest;
    double m_paced_correction = 1; ///< That of the time when the pacer found its best.
    std::size_t m_trials_kept = 0; ///< Of the budget, for a later phase.

    // Only for stages on this machine.
    std::optional<FailureStreak> m_streak;
    std::optional<DifferenceWatch> m_differences;
    std::optional<InputGuard> m_inputs;
    std::optional<DriftWatch> m_drift;
    std::optional<NodeWatch> m_nodes; ///< On several nodes it takes over the choice of the drift's runs.
};

} // namespace lamarck::search
