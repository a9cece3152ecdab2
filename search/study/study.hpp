#pragma once

#include "ga/tuner.hpp"
#include "results/writer.hpp"
#include "search/context.hpp"
#include "search/study/duplicates.hpp"
#include "support/parallel.hpp"

#include <deque>
#include <functional>

namespace lamarck::knowledge {
class FamilyModel;
}

namespace lamarck::search {

/// Gives the seconds since some fixed moment.
using Clock = std::function<double()>;

/// It goes on while the machine is suspended, as a deadline does.
Clock boot_clock();

/// One search in progress: its strategy, its budget, its pending jobs and its winner. Each result that it is told goes
/// to the database and to the strategy. Only duplicates() may be used from other threads.
class Study {
public:
    /// Continues `search` from what the database holds, and tells the listener what it inherits. The first three
    /// arguments must outlive the study.
    Study(results::Writer& writer, const results::Search& search, const problems::Problem& problem, Listener& listener,
          Clock clock = boot_clock());
    ~Study();

    /// The strategy's next job. Nothing if the budget is spent, a result is needed first, or the space is exhausted.
    std::optional<Job> ask();

    /// A job that the strategy has not asked for: a further run of `trial`, or a new trial that reduces the winner.
    Job add_job(std::optional<results::TrialKey> trial, const problems::Configuration& configuration,
                results::Purpose purpose);

    /// Stores the result of a pending job. The duplicate of a configuration that is still being evaluated is stored
    /// with that one, so there may be no stored result or several.
    std::vector<StoredResult> tell(JobResult result);

    /// Null unless the job has been handed out and has no stored result.
    const Job* pending(JobId id) const;
    std::vector<JobId> pending_ids() const; ///< The oldest first.
    double seconds_pending(JobId id) const { return seconds() - m_pending.at(id).start; }
    JobId last_job_id() const { return m_last_job_id; }

    /// The pending jobs that do not merely wait for their original.
    std::size_t running() const { return m_pending.size() - m_waiting_duplicates.size(); }

    /// Forgets the pending jobs. The strategy's come first when it is asked again.
    void abandon();

    /// The costs of results from now on are multiplied by this, for the strategy and as corrected costs.
    void set_correction(double factor) { m_correction = factor; }

    /// Brings the strategy to where the stored results have left it. No job may be pending.
    ///
    /// It learns what other searches of the revision have measured, and then replays this search's asks and tells from
    /// the seed. If the replay takes another course or too long, or costs have been corrected for drift, it learns
    /// this search's results in the same way as the others.
    void restore();

    std::optional<results::TrialKey> winner() const { return m_winner; }
    std::optional<double> winner_cost() const { return m_winner_cost; } ///< Corrected for drift.

    /// Overrules the strategy's choice from now on.
    void settle_winner(results::TrialKey winner);

    /// Leaves the choice to the strategy again.
    void unsettle_winner();

    /// Why ask() has no more jobs.
    results::StopReason natural_stop_reason() const;

    /// Stores why the search has ended, the time spent, and the race that has confirmed the winner.
    void close(results::StopReason reason, const std::optional<results::RaceResult>& race = std::nullopt);

    /// A sentence on whether the results agree with what was inherited; nothing if there is too little of either.
    std::optional<std::string> review_inheritance() const;

    /// The end of the budget may be kept for reducing the winner.
    bool is_spent() const { return !has_budget_for(m_reserve + 1) || has_spent_seconds(); }
    bool has_budget_for(std::size_t trials) const
    {
        return !m_search.plan.budget || m_state.spent + m_search.plan.proxy_trials + trials <= *m_search.plan.budget;
    }

    /// Of the whole search, without the time that it lay interrupted.
    double seconds() const { return m_search.seconds + (m_clock() - m_start); }

    /// Under a cost budget, what the results have reported. Otherwise seconds().
    double spent_seconds() const { return m_search.plan.cost_budget ? m_state.reported_seconds : seconds(); }
    std::size_t spent_trials() const { return m_state.spent; }

    /// Makes the ids of its jobs follow those of an earlier study.
    void count_jobs_from(JobId last) { m_last_job_id = last; }

    /// The trials of other searches that the strategy knows.
    std::size_t earlier_trials() const { return m_state.earlier_trials; }

    const ga::Tuner& tuner() const { return *m_state.tuner; }
    const results::Search& search() const { return m_search; }
    results::Writer& writer() const { return m_writer; }
    problems::KnownOutcomes& duplicates() { return m_duplicates; }

private:
    struct Pending {
        Job job;
        double start = 0;
        std::optional<ga::Ask> ask;
        std::optional<results::TrialKey> trial; ///< Of a further run from add_job().
    };

    /// All that restore() builds anew.
    struct StrategyState {
        std::unique_ptr<ga::Tuner> tuner;
        std::vector<results::TrialKey> keys; ///< By the tuner's TrialId.
        std::deque<ga::Ask> interrupted;     ///< What was pending when the search last stopped.
        std::uint64_t asks = 0;
        std::size_t spent = 0;
        std::size_t earlier_trials = 0;
        double reported_seconds = 0;
    };

    bool has_spent_seconds() const;
    std::optional<ga::Ask> ask_tuner();
    StoredResult store(JobResult job_result, std::optional<results::TrialKey> original);
    void copy_outcome(results::TrialKey original, problems::Outcome& outcome) const;
    results::Lineage lineage_of(const ga::Proposal& proposal) const;
    void set_key(ga::TrialId trial, results::TrialKey key);
    void learn(results::TrialKey key, const problems::Configuration& asked, const ga::Result& result, bool is_foreign);
    std::optional<results::TrialKey> find_winner() const;
    void set_winner(std::optional<results::TrialKey> winner);

    // In restore.cpp.
    void reset_strategy(std::size_t adopted);
    void adopt(const results::Evaluation& evaluation, bool is_foreign);
    bool replay(const results::Evaluation& evaluation);

    results::Writer& m_writer;
    const results::Search& m_search;
    const problems::Problem& m_problem;
    std::unique_ptr<knowledge::FamilyModel> m_family_model;   ///< Null if nothing is inherited.
    std::optional<support::SingleThreaded> m_single_threaded; ///< From the first job on, since runs may be timed.
    Clock m_clock;
    double m_start;
    std::size_t m_reserve;
    Duplicates m_duplicates;
    StrategyState m_state;
    std::map<JobId, Pending> m_pending;
    std::vector<JobResult> m_waiting_duplicates;
    JobId m_last_job_id = 0;
    double m_correction = 1;
    std::optional<results::TrialKey> m_winner;
    std::optional<double> m_winner_cost;
    bool m_is_winner_settled = false;
};

} // namespace lamarck::search
