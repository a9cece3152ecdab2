#include "search/loop/loop.hpp"

#include "problems/fixing/fixed_parameters.hpp"
#include "search/confirmation/contributions.hpp"
#include "search/confirmation/finalists.hpp"
#include "search/confirmation/reduction.hpp"
#include "search/monitors/disk_space.hpp"
#include "search/setup/fixing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using results::Purpose;
using results::StopReason;
namespace {

constexpr double k_tick_seconds = 1;
constexpr double k_straggling = 5; ///< Times the longest evaluation.

constexpr double k_drift_that_misleads = 0.1; ///< In the choice of what to repeat or cut short.

// Shares of a time limit.
constexpr double k_most_for_confirmation = 0.4;
constexpr double k_share_for_reduction = 0.2;

const ResolvedProblem& announced(const ResolvedProblem& resolved, const results::Search& search, Listener& listener)
{
    listener.on_start(resolved.problem, search);
    return resolved;
}

/// Leaves a reduction or a confirmation, which resume then starts anew.
struct BrokenOff {
    StopReason stop_reason;
};

} // namespace

SearchLoop::SearchLoop(results::Writer& writer, const results::Search& search, const ResolvedProblem& resolved,
                       SearchContext context)
    : m_writer(writer), m_search(search), m_resolved(announced(resolved, search, context.listener)), m_context(context),
      m_family_prior(load_family_prior(writer.reader(), search, resolved.problem, context.listener)),
      m_ledger(writer, search, resolved.problem, m_family_prior.get()),
      m_tracker(writer.reader(), search, resolved.problem, m_ledger),
      m_policy(resolved.problem, resolved.procedure,
               search.plan.fixed_parameters.empty()
                   ? std::nullopt
                   : std::optional(problems::narrowed(resolved.problem.space, search.plan.fixed_parameters)))
{
    const problems::Problem& problem = resolved.problem;
    if (!search.plan.fixed_parameters.empty()) {
        context.listener.on_note(describe_fixed_parameters(problem, search));
    }
    if (const std::size_t count = m_ledger.mind().inherited(); count > 0) {
        context.listener.on_note(fmt::format("Building on {} stored for this problem. They do not count against the "
                                             "budget.",
                                             support::count_of(count, "trial")));
    }
    if (!resolved.procedure.stages.empty()) {
        m_policy.recall(writer.reader(), search.revision);
        m_streak.emplace(writer.reader().tally(search.key), context);
        m_inputs.emplace(writer, search, resolved, context.listener);
        m_differences.emplace(problem, !writer.reader().tally(search.key).empty(), context.listener);
        if (resolved.nodes.size() > 1 && search.plan.jobs > 1 && !problem.is_deterministic) {
            m_nodes.emplace(writer.reader(), search, problem, context.listener);
        }
        if (problem.baseline && !problem.is_deterministic) {
            m_drift.emplace(writer, search, problem, context.listener, !m_nodes);
        }
    }
}

StopReason SearchLoop::run(Executor& executor)
{
    m_executor = &executor;
    StopReason stop_reason = drain(search());
    // The caller of ask-tell pays for every run, so there the strategy spends the end of the budget on its finalists.
    if (results::is_complete(stop_reason) && m_search.kind == results::SearchKind::tune) {
        try {
            check_drift_at_end();
            if (m_search.plan.seeks_winner()) {
                finish();
            }
        } catch (const BrokenOff& broken) {
            stop_reason = drain(broken.stop_reason);
        }
    }
    m_ledger.close(stop_reason);
    if (m_differences) {
        m_differences->report();
    }
    if (m_family_prior && results::is_complete(stop_reason) && m_search.plan.seeks_winner()) {
        if (const auto review = review_family_prior(m_writer.reader(), m_search, m_resolved.problem, *m_family_prior)) {
            m_context.listener.on_note(*review);
        }
    }
    return stop_reason;
}

StopReason SearchLoop::search()
{
    for (bool has_news = true;;) {
        auto stop_reason = outside_stop_reason();
        if (has_news && !stop_reason) {
            stop_reason = hand_out();
        }
        if (stop_reason || m_ledger.running() == 0) {
            return stop_reason.value_or(m_ledger.natural_stop_reason());
        }
        auto answer = m_executor->wait(std::clamp(seconds_left(), 0.0, k_tick_seconds));
        has_news = answer.has_value();
        if (!answer) {
            m_context.listener.on_tick(m_tracker.progress());
        } else if (const auto stop = take(std::move(*answer))) {
            return *stop;
        }
    }
}

/// Stops what is running, and stores what was complete.
StopReason SearchLoop::drain(StopReason stop_reason)
{
    m_executor->stop();
    while (stop_reason != StopReason::input_changed && m_ledger.running() > 0) {
        auto answer = m_executor->wait(0);
        if (!answer) {
            break;
        }
        stop_reason = take(std::move(*answer)).value_or(stop_reason);
    }
    if (stop_reason == StopReason::time) {
        name_straggler();
    }
    m_ledger.abandon();
    return stop_reason;
}

/// It leaves no trace in the database, and may have taken most of the night.
void SearchLoop::name_straggler() const
{
    const auto oldest = m_ledger.oldest_open();
    if (oldest && m_streak && oldest->second > std::max(k_tick_seconds, k_straggling * m_policy.longest_evaluation())) {
        m_context.listener.on_note(fmt::format(
            R"(Warning: the time ran out after {} of evaluating {}. If that hangs, give its stages a "timeout", )"
            "and tune again.",
            support::format_duration(oldest->second),
            m_resolved.problem.space.searched(oldest->first.configuration).str()));
    }
}

void SearchLoop::check_drift_at_end()
{
    if (!m_drift) {
        return;
    }
    m_drift->finish();
    for (std::optional<DriftMonitor::Run> run; !is_late() && (run = m_drift->take_due());) {
        complete(m_ledger.extra_job(run->trial.trial, run->trial.configuration, run->purpose));
    }
    if (m_drift->take_step()) {
        m_ledger.relearn();
    }
}

void SearchLoop::finish()
{
    const problems::Problem& problem = m_resolved.problem;
    problems::Protocol protocol = m_resolved.procedure.protocol;
    if (m_policy.confirmation_seconds() > k_most_for_confirmation * time_limit()) {
        protocol.finalists = 1;
    }
    const Confirmation confirmation{m_writer.reader(),
                                    m_search,
                                    problem,
                                    protocol,
                                    *this,
                                    m_ledger.mind().tuner().space(),
                                    m_drift ? m_drift->correction() : 1};
    const auto unreduced = problem.reduces ? m_ledger.winner() : std::nullopt;
    if (unreduced) {
        m_context.listener.on_note("Reducing the best to the settings that matter.");
        m_trials_kept = problem.is_deterministic ? 0 : 1;
        m_ledger.set_winner(drop_useless_settings(confirmation, *unreduced, m_policy.noise()));
        m_trials_kept = 0;
    }
    const auto favourite = m_ledger.winner();
    if (favourite && !problem.is_deterministic) {
        m_context.listener.on_note("Confirming: the finalists and the baseline run again, interleaved.");
    }
    auto race = problem.is_deterministic ? std::nullopt : confirm(confirmation, favourite, unreduced);
    if (race && race->winner) {
        std::optional<results::TrialKey>& winner = race->candidates[*race->winner].trial;
        if (problem.reduces && winner != favourite) {
            winner = drop_idle_settings(confirmation, winner.value());
        }
        m_ledger.set_winner(winner);
        if (problem.family == "flags" && race->candidates[*race->winner].beats_reference) {
            m_context.listener.on_note("Measuring what each change is worth.");
            measure_contributions(confirmation, *race);
        }
    }
    m_ledger.set_race(std::move(race));
}

std::optional<double> SearchLoop::run_again(const Finalist& finalist)
{
    return complete(m_ledger.extra_job(finalist.trial, finalist.configuration, Purpose::confirmation)).cost;
}

std::optional<double> SearchLoop::run_unstored(const problems::Configuration& configuration)
{
    Job job{m_ledger.spare_job_id(), configuration, Purpose::drift};
    job.node = m_nodes ? m_nodes->sound_node(m_resolved.nodes) : "";
    submit(job);
    const JobResult answer = await();
    m_executor->release({job});
    const ga::Result result = ga::result_of(m_resolved.problem, configuration, answer.outcome);
    return result.is_ok() ? std::optional(result.costs.front()) : std::nullopt;
}

std::optional<results::TrialKey> SearchLoop::add_trial(const problems::Configuration& configuration)
{
    if (!m_ledger.mind().has_room_for(1 + m_trials_kept)) {
        return std::nullopt;
    }
    return complete(m_ledger.extra_job(std::nullopt, configuration, Purpose::reduction)).trial;
}

Measurer::Identities SearchLoop::identify(const std::vector<problems::Configuration>& configurations)
{
    Identities identities(configurations.size());
    std::map<JobId, std::size_t> open;
    for (std::size_t next = 0; next < configurations.size() || !open.empty();) {
        if (next < configurations.size() && open.size() < m_search.plan.jobs) {
            const JobId job_id = m_ledger.spare_job_id();
            submit({job_id, configurations[next], Purpose::identification});
            open.emplace(job_id, next++);
            continue;
        }
        const JobResult answer = await();
        m_executor->release({{answer.job_id, {}, Purpose::identification}});
        identities[open.extract(answer.job_id).mapped()] =
            answer.outcome.is_ok() ? answer.outcome.identity : std::nullopt;
    }
    return identities;
}

void SearchLoop::build_alike(const std::vector<problems::Configuration>& configurations)
{
    if (!m_inputs || m_inputs->sees_all() || m_resolved.procedure.stages.size() < 2) {
        return;
    }
    // The first is built before and after the others. If it comes out the same, the files have not changed in between.
    // Some builds never do, so there is no third try.
    for (int tries = 0; tries < 2; ++tries) {
        m_policy.renew_build_scope();
        const auto before = identify({configurations.front()});
        m_policy.renew_build_scope();
        identify({configurations.begin() + 1, configurations.end()});
        if (identify({configurations.front()}) == before) {
            break;
        }
    }
}

JobResult SearchLoop::await() const
{
    auto answer = m_executor->await(m_context.interrupt);
    if (!answer) {
        throw BrokenOff{StopReason::interrupted};
    }
    return std::move(*answer);
}

const StoredResult& SearchLoop::complete(Job job)
{
    // All on one node, so that a difference between nodes cannot pass for a gain.
    job.node = m_nodes ? m_nodes->sound_node(m_resolved.nodes) : "";
    submit(std::move(job));
    if (const auto stop = take(await())) {
        throw BrokenOff{*stop};
    }
    return m_latest;
}

std::optional<StopReason> SearchLoop::outside_stop_reason() const
{
    if (m_context.interrupt.is_raised()) {
        return StopReason::interrupted;
    }
    if (m_executor->is_closed()) {
        return StopReason::closed;
    }
    return seconds_left() <= 0 ? std::optional(StopReason::time) : std::nullopt;
}

std::optional<StopReason> SearchLoop::hand_out()
{
    using Reference = Executor::Reference;
    if (m_drift && m_ledger.running() == 0 && m_drift->take_step()) {
        m_ledger.relearn();
    }
    while (m_ledger.running() < (m_executor->reference() == Reference::settled ? m_search.plan.jobs : 1)) {
        auto job = take_check();
        job = job || (m_drift && m_drift->is_settling()) ? job : m_ledger.next_job();
        if (!job) {
            break;
        }
        if (m_executor->reference() == Reference::failed) {
            return StopReason::baseline_failed;
        }
        submit(std::move(*job));
    }
    return std::nullopt;
}

/// A run that is due to test the machine or a node.
std::optional<Job> SearchLoop::take_check()
{
    if (const auto probe = m_nodes ? m_nodes->take_due() : std::nullopt) {
        Job job = m_ledger.extra_job(probe->yardstick.trial, probe->yardstick.configuration, Purpose::drift);
        job.node = probe->node;
        return job;
    }
    const auto run = m_drift && !m_ledger.mind().is_spent() ? m_drift->take_due() : std::nullopt;
    return run ? std::optional(m_ledger.extra_job(run->trial.trial, run->trial.configuration, run->purpose))
               : std::nullopt;
}

void SearchLoop::submit(Job job) const
{
    job.run_plan = m_policy.plan_for(job);
    m_executor->submit(job);
}

std::optional<StopReason> SearchLoop::take(JobResult answer)
{
    if (m_inputs && !m_inputs->accepts(answer.outcome)) {
        return StopReason::input_changed;
    }
    const std::filesystem::path& folder = m_search.plan.work_folder;
    if (const auto full =
            answer.outcome.is_ok() || folder.empty() ? std::nullopt : find_full_folder(answer.outcome, folder)) {
        m_context.listener.on_note(
            fmt::format("There is no room left in {}, so a failure of stage {} is not held against "
                        "its configuration: {}",
                        full->string(), answer.outcome.stage, answer.outcome.message));
        return StopReason::disk_full;
    }
    for (const std::string& note : m_executor->take_notes()) {
        m_context.listener.on_note(note);
    }
    bool is_failing = false;
    bool do_differ = false;
    for (const StoredResult& stored : m_ledger.record(std::move(answer))) {
        m_executor->release(stored);
        m_latest = stored;
        m_policy.learn(stored.job.configuration, stored.job.purpose, stored.outcome);
        const bool is_new_best = m_tracker.count(stored);
        m_context.listener.on_result(stored, is_new_best, m_tracker.progress());
        follow_drift(stored);
        do_differ = (m_differences && m_differences->count(stored)) || do_differ;
        if (m_nodes) {
            m_nodes->count(stored);
        }
        is_failing =
            (m_streak && stored.job.purpose == Purpose::first && m_streak->is_completed_by(stored)) || is_failing;
    }
    return do_differ    ? std::optional(StopReason::differing)
           : is_failing ? std::optional(StopReason::failing)
                        : std::nullopt;
}

void SearchLoop::follow_drift(const StoredResult& stored)
{
    if (!m_drift) {
        return;
    }
    m_drift->count(stored, m_policy.noise());
    m_ledger.set_correction(m_drift->correction());
    if (std::abs(std::log(m_drift->correction() / m_policy_correction)) > k_drift_that_misleads) {
        m_policy_correction = m_drift->correction();
        m_policy.forget_best();
    }
}

double SearchLoop::time_limit() const
{
    return m_search.plan.seconds.value_or(std::numeric_limits<double>::max());
}

/// For searching. Reduction and confirmation get the rest.
double SearchLoop::seconds_left() const
{
    if (!m_search.plan.seeks_winner()) {
        return time_limit() - m_ledger.seconds();
    }
    const double share = 1 - (m_resolved.problem.reduces ? k_share_for_reduction : 0);
    return share * time_limit() - std::min(m_policy.confirmation_seconds(), k_most_for_confirmation * time_limit()) -
           m_ledger.seconds();
}

} // namespace lamarck::search
