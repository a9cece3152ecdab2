#pragma once

#include "results/writer.hpp"
#include "search/job.hpp"
#include "search/study/mind.hpp"

namespace lamarck::search {

/// Hands out a search's jobs, and gives each answer to the database and to the strategy.
class Ledger {
public:
    /// Continues `search` from what the database holds. All arguments must outlive the ledger. The transfer prior may
    /// be null.
    Ledger(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
           const ga::TransferPrior* transfer_prior);

    /// Nothing if the budget is spent, an answer is needed first, or the space is used up.
    std::optional<Job> next_job();

    /// A job that the strategy has not asked for: a further run of `trial`, or a new trial that reduces the winner.
    Job extra_job(std::optional<results::TrialKey> trial, const problems::Configuration& configuration,
                  results::Purpose purpose);

    /// For a job whose answer is not recorded.
    JobId spare_job_id() { return ++m_last_job_id; }

    /// The job that has been without an answer for longest, and those seconds.
    std::optional<std::pair<Job, double>> oldest_open() const;

    /// Forgets the jobs that have no answer.
    void abandon();

    /// What the costs of the answers from now on are multiplied with, for the strategy and as corrected costs.
    void set_correction(double factor) { m_correction = factor; }

    /// Lets the strategy start again from the stored costs. No job may be open.
    void relearn();

    /// Overrules the strategy.
    void set_winner(std::optional<results::TrialKey> winner) { m_winner = winner; }
    void set_race(std::optional<results::RaceResult> race) { m_race = std::move(race); }

    /// Commits an answer. The twin of a configuration that is still being evaluated is committed with that one, so
    /// there may be no receipt or several.
    std::vector<StoredResult> record(JobResult answer);

    /// Why there are no more jobs.
    results::StopReason natural_stop_reason() const;

    /// Commits the end, and the time spent until then.
    void close(results::StopReason stop_reason);

    /// Jobs that someone is working on.
    std::size_t running() const { return m_open.size() - m_parked.size(); }

    /// Of the whole search, without the time that it lay interrupted.
    double seconds() const { return m_search.seconds + m_stopwatch.seconds(); }

    std::optional<results::TrialKey> winner() const;
    const Mind& mind() const { return *m_mind; }
    problems::KnownOutcomes& known() { return m_twins; }

private:
    struct Open {
        Job job;
        std::optional<ga::Ask> ask;
        std::optional<results::TrialKey> trial; ///< Of an extra run.
        support::Stopwatch age{};
    };

    StoredResult commit(JobResult answer, std::optional<results::TrialKey> same_as);
    void copy_outcome(results::TrialKey original, problems::Outcome& outcome) const;
    results::Lineage lineage_of(const ga::Proposal& proposal) const;

    support::Stopwatch m_stopwatch; ///< First, since a deadline does not wait for the mind to be restored.
    results::Writer& m_writer;
    const results::Search& m_search;
    const problems::Problem& m_problem;
    const ga::TransferPrior* m_transfer_prior;
    double m_correction = 1;
    Twins m_twins;
    std::unique_ptr<Mind> m_mind;
    std::map<JobId, Open> m_open;
    std::optional<results::TrialKey> m_winner;
    std::optional<results::RaceResult> m_race;
    std::vector<JobResult> m_parked;
    JobId m_last_job_id = 0;
};

} // namespace lamarck::search
