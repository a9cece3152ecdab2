#include "search/study/study.hpp"

#include "models/summary.hpp"
#include "search/study/warm_start.hpp"

#include <algorithm>
#include <ctime>

namespace lamarck::search {
using results::Purpose;
using results::TrialKey;
namespace {

/// The part of the budget that is kept for reducing the winner.
std::size_t reserve_for(const results::Search& search, const problems::Problem& problem)
{
    constexpr std::size_t k_trials_per_reduction = 4;
    constexpr std::size_t k_most_reductions = 40;
    const bool reduces = problem.reduces && search.kind != results::SearchKind::ask_tell && search.plan.seeks_winner();
    return reduces ? std::min(search.plan.budget.value_or(0) / k_trials_per_reduction, k_most_reductions) : 0;
}

} // namespace

Clock boot_clock()
{
    return [] {
        timespec now{};
        ::clock_gettime(CLOCK_BOOTTIME, &now);
        return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
    };
}

Study::Study(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
             Listener& listener, Clock clock)
    : m_writer(writer), m_search(search), m_problem(problem), m_clock(std::move(clock)), m_start(m_clock()),
      m_reserve(reserve_for(search, problem))
{
    listener.on_start(problem, search);
    m_family_model = load_family_model(writer.reader(), search, problem, listener);
    restore();
    m_single_threaded.emplace();
}

Study::~Study() = default;

std::optional<Job> Study::ask()
{
    std::optional<ga::Ask> ask;
    if (!m_state.interrupted.empty()) {
        ask = std::move(m_state.interrupted.front());
        m_state.interrupted.pop_front();
    } else if (!is_spent()) {
        ask = ask_tuner();
    }
    if (!ask) {
        return std::nullopt;
    }
    Job job{++m_last_job_id, ask->proposal.configuration, ask->is_repeat() ? Purpose::repeat : Purpose::first};
    m_pending.emplace(job.id, Pending{job, seconds(), std::move(ask)});
    return job;
}

bool Study::has_spent_seconds() const
{
    const results::Plan& plan = m_search.plan;
    return (plan.cost_budget && spent_seconds() >= *plan.cost_budget) ||
           (plan.last_start && spent_seconds() >= *plan.last_start);
}

std::optional<ga::Ask> Study::ask_tuner()
{
    const auto budget = m_search.plan.budget;
    ++m_state.asks;
    auto ask = m_state.tuner->ask(
        {budget ? std::optional(*budget - m_state.spent - m_search.plan.proxy_trials - m_reserve) : std::nullopt,
         m_search.kind == results::SearchKind::ask_tell, m_search.plan.seconds || m_search.plan.cost_budget});
    m_state.spent += ask ? 1 : 0;
    return ask;
}

Job Study::add_job(std::optional<TrialKey> trial, const problems::Configuration& configuration, Purpose purpose)
{
    Job job{++m_last_job_id, configuration, purpose};
    m_pending.emplace(job.id, Pending{job, seconds(), std::nullopt, trial});
    return job;
}

std::vector<StoredResult> Study::tell(JobResult result)
{
    std::vector<StoredResult> stored;
    if (result.outcome.is_duplicate) {
        m_waiting_duplicates.push_back(std::move(result));
    } else {
        stored.push_back(store(std::move(result), std::nullopt));
    }
    for (auto duplicate = m_waiting_duplicates.begin(); duplicate != m_waiting_duplicates.end();) {
        if (const auto original = m_duplicates.original(duplicate->outcome.identity.value())) {
            copy_outcome(*original, duplicate->outcome);
            stored.push_back(store(std::move(*duplicate), original));
            duplicate = m_waiting_duplicates.erase(duplicate);
        } else {
            ++duplicate;
        }
    }
    return stored;
}

const Job* Study::pending(JobId id) const
{
    const auto found = m_pending.find(id);
    return found == m_pending.end() ? nullptr : &found->second.job;
}

std::vector<JobId> Study::pending_ids() const
{
    std::vector<JobId> ids;
    ids.reserve(m_pending.size());
    for (const auto& [id, job] : m_pending) {
        ids.push_back(id);
    }
    return ids;
}

void Study::abandon()
{
    for (auto& [id, pending] : m_pending) {
        if (pending.ask) {
            m_state.interrupted.push_back(std::move(*pending.ask));
        }
    }
    m_pending.clear();
    m_waiting_duplicates.clear();
    m_duplicates.forget_unfinished();
}

std::optional<TrialKey> Study::find_winner() const
{
    if (m_is_winner_settled) {
        return m_winner;
    }
    const auto trial = tuner().winner();
    return trial ? std::optional(m_state.keys.at(*trial)) : std::nullopt;
}

void Study::settle_winner(TrialKey winner)
{
    m_is_winner_settled = true;
    set_winner(winner);
}

void Study::unsettle_winner()
{
    m_is_winner_settled = false;
    set_winner(find_winner());
}

void Study::set_winner(std::optional<TrialKey> winner)
{
    m_winner = winner;
    m_winner_cost = winner ? m_writer.reader().trial(*winner).ranked_cost() : std::nullopt;
}

results::StopReason Study::natural_stop_reason() const
{
    using results::StopReason;
    if (m_search.plan.settings.sweep && tuner().sweep_left() == 0) {
        return StopReason::swept;
    }
    return has_spent_seconds()             ? StopReason::time
           : is_spent()                    ? StopReason::budget
           : tuner().is_proven_exhausted() ? StopReason::exhausted
                                           : StopReason::nothing_new;
}

void Study::close(results::StopReason reason, const std::optional<results::RaceResult>& race)
{
    results::Transaction transaction = m_writer.begin();
    m_writer.note_progress(m_search.key, seconds(), winner());
    m_writer.note_stop_reason(m_search.key, reason, race);
    transaction.commit();
}

std::optional<std::string> Study::review_inheritance() const
{
    return m_family_model ? review_family_model(m_writer.reader(), m_search, m_problem, *m_family_model) : std::nullopt;
}

void Study::set_key(ga::TrialId trial, TrialKey key)
{
    m_state.keys.resize(std::max<std::size_t>(m_state.keys.size(), trial + 1));
    m_state.keys[trial] = key;
}

void Study::learn(TrialKey key, const problems::Configuration& asked, const ga::Result& result, bool is_foreign)
{
    const auto again = tuner().history().find(asked);
    const ga::TrialId trial = m_state.tuner->adopt(asked, result, is_foreign, again);
    if (!again) {
        set_key(trial, key);
    }
}

StoredResult Study::store(JobResult job_result, std::optional<TrialKey> original)
{
    Pending pending = std::move(m_pending.extract(job_result.id).mapped());
    const std::optional<ga::Ask>& ask = pending.ask;
    const problems::Configuration& asked = pending.job.configuration;
    const results::Entry entry{m_search.key, m_problem, asked, job_result.outcome, m_state.asks, seconds()};
    ga::Result result = ga::result_of(m_problem, asked, job_result.outcome);
    const auto cost = result.is_ok() ? std::optional(models::median(result.costs)) : std::nullopt;
    // A duplicate has its original's samples, which were taken at the machine's speed of that time.
    const auto corrected = original ? m_writer.reader().trial(*original).corrected : std::nullopt;
    const double correction = !original ? m_correction : corrected && cost.value_or(0) != 0 ? *corrected / *cost : 1;
    result.scale(correction);

    results::Transaction transaction = m_writer.begin();
    TrialKey trial{};
    if (pending.job.is_repeat()) {
        trial = ask ? m_state.keys.at(ask->trial) : pending.trial.value();
        m_writer.add_repeat(entry, trial, pending.job.purpose);
    } else if (ask) {
        trial = m_writer.add_trial(entry, lineage_of(ask->proposal), original);
        set_key(ask->trial, trial);
    } else {
        trial = m_writer.add_trial(entry, results::Lineage{ga::Origin::reduction}, original);
        learn(trial, asked, result, false);
        ++m_state.spent;
    }
    if (!pending.job.is_repeat() && cost && correction != 1) {
        m_writer.set_corrected(trial, *cost * correction);
    }
    if (ask) {
        m_state.tuner->tell(*ask, result);
    }
    const auto winner_after = find_winner();
    m_writer.note_progress(m_search.key, entry.ended, winner_after);
    transaction.commit();
    m_state.reported_seconds += job_result.outcome.seconds;

    m_duplicates.note(job_result.outcome.identity, trial);
    const auto winner_before = m_winner;
    if (winner_after != winner_before || winner_after == trial) {
        set_winner(winner_after);
    }
    const bool is_new_winner = !pending.job.is_repeat() && winner_after == trial && winner_before != trial;
    return {std::move(pending.job), trial, std::move(job_result.outcome), cost, is_new_winner};
}

void Study::copy_outcome(TrialKey original, problems::Outcome& outcome) const
{
    problems::Outcome theirs = m_writer.reader().trial(original).outcome;
    outcome.fail(theirs.status, std::move(theirs.message));
    outcome.stage = std::move(theirs.stage);
    outcome.samples = m_writer.reader().samples(original);
}

results::Lineage Study::lineage_of(const ga::Proposal& proposal) const
{
    results::Lineage lineage{proposal.origin, proposal.population, proposal.generation};
    for (const ga::TrialId parent : proposal.parents) {
        lineage.parents.push_back(m_state.keys.at(parent));
    }
    return lineage;
}

} // namespace lamarck::search
