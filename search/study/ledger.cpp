#include "search/study/ledger.hpp"

#include "models/summary.hpp"

namespace lamarck::search {
using results::Purpose;
using results::TrialKey;

Ledger::Ledger(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
               const ga::TransferPrior* transfer_prior)
    : m_writer(writer), m_search(search), m_problem(problem), m_transfer_prior(transfer_prior),
      m_mind(Mind::restore(writer.reader(), search, problem, m_twins, transfer_prior))
{
}

std::optional<Job> Ledger::next_job()
{
    auto ask = m_mind->ask();
    if (!ask) {
        return std::nullopt;
    }
    Job job{++m_last_job_id, ask->proposal.configuration, ask->is_repeat() ? Purpose::repeat : Purpose::first};
    m_open.emplace(job.job_id, Open{job, std::move(*ask)});
    return job;
}

Job Ledger::extra_job(std::optional<TrialKey> trial, const problems::Configuration& configuration, Purpose purpose)
{
    Job job{++m_last_job_id, configuration, purpose};
    m_open.emplace(job.job_id, Open{job, std::nullopt, trial});
    return job;
}

std::optional<std::pair<Job, double>> Ledger::oldest_open() const
{
    if (m_open.empty()) {
        return std::nullopt;
    }
    const Open& oldest = m_open.begin()->second;
    return std::pair(oldest.job, oldest.age.seconds());
}

void Ledger::relearn()
{
    m_mind = Mind::restore(m_writer.reader(), m_search, m_problem, m_twins, m_transfer_prior);
}

void Ledger::abandon()
{
    m_open.clear();
    m_parked.clear();
    m_twins.forget_unfinished();
}

std::vector<StoredResult> Ledger::record(JobResult answer)
{
    std::vector<StoredResult> stored_results;
    if (answer.outcome.is_duplicate) {
        m_parked.push_back(std::move(answer));
    } else {
        stored_results.push_back(commit(std::move(answer), std::nullopt));
    }
    for (auto twin = m_parked.begin(); twin != m_parked.end();) {
        if (const auto original = m_twins.original(twin->outcome.identity.value())) {
            copy_outcome(*original, twin->outcome);
            stored_results.push_back(commit(std::move(*twin), original));
            twin = m_parked.erase(twin);
        } else {
            ++twin;
        }
    }
    return stored_results;
}

results::StopReason Ledger::natural_stop_reason() const
{
    using results::StopReason;
    if (m_search.plan.settings.sweep && m_mind->tuner().sweep_left() == 0) {
        return StopReason::swept;
    }
    return m_mind->is_spent()                      ? StopReason::budget
           : m_mind->tuner().is_proven_exhausted() ? StopReason::exhausted
                                                   : StopReason::nothing_new;
}

void Ledger::close(results::StopReason stop_reason)
{
    results::Transaction transaction = m_writer.begin();
    m_writer.note_progress(m_search.key, seconds(), winner());
    m_writer.note_stop_reason(m_search.key, stop_reason, m_race);
    transaction.commit();
}

std::optional<TrialKey> Ledger::winner() const
{
    if (m_winner) {
        return m_winner;
    }
    const auto trial = m_mind->tuner().winner();
    return trial ? std::optional(m_mind->key_of(*trial)) : std::nullopt;
}

StoredResult Ledger::commit(JobResult answer, std::optional<TrialKey> same_as)
{
    Open open = std::move(m_open.extract(answer.job_id).mapped());
    const std::optional<ga::Ask>& ask = open.ask;
    const problems::Configuration& asked = open.job.configuration;
    const results::Entry entry{m_search.key, m_problem, asked, answer.outcome, m_mind->asks(), seconds()};
    ga::Result result = ga::result_of(m_problem, asked, answer.outcome);
    const auto cost = result.is_ok() ? std::optional(models::median(result.costs)) : std::nullopt;
    // A twin has its original's samples, from the time of that one.
    const auto original = same_as ? m_writer.reader().trial(*same_as).corrected : std::nullopt;
    const double correction = !same_as ? m_correction : original && cost.value_or(0) != 0 ? *original / *cost : 1;
    result.scale(correction);

    results::Transaction transaction = m_writer.begin();
    TrialKey trial{};
    if (open.job.is_repeat()) {
        trial = ask ? m_mind->key_of(ask->trial) : open.trial.value();
        m_writer.add_repeat(entry, trial, open.job.purpose);
    } else if (ask) {
        trial = m_writer.add_trial(entry, lineage_of(ask->proposal), same_as);
        m_mind->name(ask->trial, trial);
    } else {
        trial = m_writer.add_trial(entry, results::Lineage{ga::Origin::reduction}, same_as);
        m_mind->count_extra(trial, asked, result);
    }
    if (!open.job.is_repeat() && cost && correction != 1) {
        m_writer.set_corrected(trial, *cost * correction);
    }
    if (ask) {
        m_mind->tell(*ask, result);
    }
    m_writer.note_progress(m_search.key, entry.ended, winner());
    transaction.commit();

    if (answer.outcome.identity) {
        m_twins.note(*answer.outcome.identity, trial);
    }
    return {std::move(open.job), trial, std::move(answer.outcome), cost};
}

void Ledger::copy_outcome(TrialKey original, problems::Outcome& outcome) const
{
    problems::Outcome theirs = m_writer.reader().trial(original).outcome;
    outcome.fail(theirs.status, std::move(theirs.message));
    outcome.stage = std::move(theirs.stage);
    outcome.samples = m_writer.reader().samples(original);
}

results::Lineage Ledger::lineage_of(const ga::Proposal& proposal) const
{
    results::Lineage lineage{proposal.origin, proposal.population, proposal.generation};
    for (const ga::TrialId parent : proposal.parents) {
        lineage.parents.push_back(m_mind->key_of(parent));
    }
    return lineage;
}

} // namespace lamarck::search
