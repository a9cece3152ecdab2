#include "search/loop/loop.hpp"

#include "problems/fixing/fixed_parameters.hpp"
#include "search/confirmation/confirmation.hpp"
#include "search/confirmation/contributions.hpp"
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
using evaluator::Subject;
using results::Ending;
using results::Purpose;
namespace {

constexpr double k_tick_seconds = 1;
constexpr double k_straggling = 5; ///< Times the longest evaluation.

constexpr double k_drift_that_misleads = 0.1; ///< In the choice of what to repeat or cut short.

// Shares of a time limit.
constexpr double k_most_for_confirmation = 0.4;
constexpr double k_share_for_reduction = 0.2;

const Subject& announced(const Subject& subject, const results::Search& search, Listener& listener)
{
    listener.on_start(subject.problem, search);
    return subject;
}

/// Leaves a reduction or a confirmation, which resume then starts anew.
struct BrokenOff {
    Ending ending;
};

} // namespace

SearchLoop::SearchLoop(results::Writer& writer, const results::Search& search, const Subject& subject,
                       Audience audience)
    : m_writer(writer), m_search(search), m_subject(announced(subject, search, audience.listener)),
      m_audience(audience),
      m_inheritance(gather_inheritance(writer.reader(), search, subject.problem, audience.listener)),
      m_ledger(writer, search, subject.problem, m_inheritance.get()),
      m_scoreboard(writer.reader(), search, subject.problem, m_ledger),
      m_pacer(subject.problem, subject.procedure,
              search.plan.pins.empty() ? std::nullopt
                                       : std::optional(problems::narrowed(subject.problem.space, search.plan.pins)))
{
    const problems::Problem& problem = subject.problem;
    if (!search.plan.pins.empty()) {
        audience.listener.on_note(describe_pins(problem, search));
    }
    if (const std::size_t count = m_ledger.mind().inherited(); count > 0) {
        audience.listener.on_note(fmt::format("Building on {} stored for this problem. They do not count against the "
                                              "budget.",
                                              support::count_of(count, "trial")));
    }
    if (!subject.procedure.stages.empty()) {
        m_pacer.recall(writer.reader(), search.revision);
        m_streak.emplace(writer.reader().tally(search.key), audience);
        m_inputs.emplace(writer, search, subject, audience.listener);
        m_differences.emplace(problem, !writer.reader().tally(search.key).empty(), audience.listener);
        if (subject.nodes.size() > 1 && search.plan.jobs > 1 && !problem.is_deterministic) {
            m_nodes.emplace(writer.reader(), search, problem, audience.listener);
        }
        if (problem.baseline && !problem.is_deterministic) {
            m_drift.emplace(writer, search, problem, audience.listener, !m_nodes);
        }
    }
}

Ending SearchLoop::run(Answerer& answerer)
{
    m_answerer = &answerer;
    Ending ending = drain(search());
    // The caller of ask-tell pays for every run, so there the strategy spends the end of the budget on its finalists.
    if (results::is_complete(ending) && m_search.kind == results::SearchKind::tune) {
        try {
            check_drift_at_end();
            if (m_search.plan.seeks_winner()) {
                finish();
            }
        } catch (const BrokenOff& broken) {
            ending = drain(broken.ending);
        }
    }
    m_ledger.close(ending);
    if (m_differences) {
        m_differences->report();
    }
    if (m_inheritance && results::is_complete(ending) && m_search.plan.seeks_winner()) {
        if (const auto review = review_inheritance(m_writer.reader(), m_search, m_subject.problem, *m_inheritance)) {
            m_audience.listener.on_note(*review);
        }
    }
    return ending;
}

Ending SearchLoop::search()
{
    for (bool has_news = true;;) {
        auto ending = outside_ending();
        if (has_news && !ending) {
            ending = hand_out();
        }
        if (ending || m_ledger.running() == 0) {
            return ending.value_or(m_ledger.natural_ending());
        }
        auto answer = m_answerer->wait(std::clamp(seconds_left(), 0.0, k_tick_seconds));
        has_news = answer.has_value();
        if (!answer) {
            m_audience.listener.on_tick(m_scoreboard.progress());
        } else if (const auto stop = take(std::move(*answer))) {
            return *stop;
        }
    }
}

/// Stops what is running, and stores what was complete.
Ending SearchLoop::drain(Ending ending)
{
    m_answerer->stop();
    while (ending != Ending::input_changed && m_ledger.running() > 0) {
        auto answer = m_answerer->wait(0);
        if (!answer) {
            break;
        }
        ending = take(std::move(*answer)).value_or(ending);
    }
    if (ending == Ending::time) {
        name_straggler();
    }
    m_ledger.abandon();
    return ending;
}

/// It leaves no trace in the database, and may have taken most of the night.
void SearchLoop::name_straggler() const
{
    const auto oldest = m_ledger.oldest_open();
    if (oldest && m_streak && oldest->second > std::max(k_tick_seconds, k_straggling * m_pacer.longest_evaluation())) {
        m_audience.listener.on_note(fmt::format(
            R"(Warning: the time ran out after {} of evaluating {}. If that hangs, give its stages a "timeout", )"
            "and tune again.",
            support::format_duration(oldest->second),
            m_subject.problem.space.searched(oldest->first.configuration).str()));
    }
}

void SearchLoop::check_drift_at_end()
{
    if (!m_drift) {
        return;
    }
    m_drift->finish();
    for (std::optional<DriftWatch::Run> run; !is_late() && (run = m_drift->take_due());) {
        complete(m_ledger.extra_job(run->trial.trial, run->trial.configuration, run->purpose));
    }
    if (m_drift->take_step()) {
        m_ledger.relearn();
    }
}

void SearchLoop::finish()
{
    const problems::Problem& problem = m_subject.problem;
    problems::Protocol protocol = m_subject.procedure.protocol;
    if (m_pacer.confirmation_seconds() > k_most_for_confirmation * time_limit()) {
        protocol.finalists = 1;
    }
    const Finale finale{m_writer.reader(),
                        m_search,
                        problem,
                        protocol,
                        *this,
                        m_ledger.mind().tuner().space(),
                        m_drift ? m_drift->correction() : 1};
    const auto unreduced = problem.reduces ? m_ledger.winner() : std::nullopt;
    if (unreduced) {
        m_audience.listener.on_note("Reducing the best to the settings that matter.");
        m_trials_kept = problem.is_deterministic ? 0 : 1;
        m_ledger.set_winner(drop_useless_settings(finale, *unreduced, m_pacer.noise()));
        m_trials_kept = 0;
    }
    const auto favourite = m_ledger.winner();
    if (favourite && !problem.is_deterministic) {
        m_audience.listener.on_note("Confirming: the finalists and the baseline run again, interleaved.");
    }
    auto verdict = problem.is_deterministic ? std::nullopt : confirm(finale, favourite, unreduced);
    if (verdict && verdict->winner) {
        std::optional<results::TrialKey>& winner = verdict->entrants[*verdict->winner].trial;
        if (problem.reduces && winner != favourite) {
            winner = drop_idle_settings(finale, winner.value());
        }
        m_ledger.set_winner(winner);
        if (problem.family == "flags" && verdict->entrants[*verdict->winner].beats_reference) {
            m_audience.listener.on_note("Measuring what each change is worth.");
            measure_contributions(finale, *verdict);
        }
    }
    m_ledger.set_verdict(std::move(verdict));
}

std::optional<double> SearchLoop::run_again(const Finalist& finalist)
{
    return complete(m_ledger.extra_job(finalist.trial, finalist.configuration, Purpose::confirmation)).cost;
}

std::optional<double> SearchLoop::run_unstored(const problems::Configuration& configuration)
{
    Job job{m_ledger.spare_ticket(), configuration, Purpose::drift};
    job.node = m_nodes ? m_nodes->sound_node(m_subject.nodes) : "";
    submit(job);
    const Answer answer = await();
    m_answerer->release({job});
    const ga::Result result = ga::result_of(m_subject.problem, configuration, answer.outcome);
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
    std::map<Ticket, std::size_t> open;
    for (std::size_t next = 0; next < configurations.size() || !open.empty();) {
        if (next < configurations.size() && open.size() < m_search.plan.jobs) {
            const Ticket ticket = m_ledger.spare_ticket();
            submit({ticket, configurations[next], Purpose::identification});
            open.emplace(ticket, next++);
            continue;
        }
        const Answer answer = await();
        m_answerer->release({{answer.ticket, {}, Purpose::identification}});
        identities[open.extract(answer.ticket).mapped()] =
            answer.outcome.is_ok() ? answer.outcome.identity : std::nullopt;
    }
    return identities;
}

void SearchLoop::build_alike(const std::vector<problems::Configuration>& configurations)
{
    if (!m_inputs || m_inputs->sees_all() || m_subject.procedure.stages.size() < 2) {
        return;
    }
    // The first is built before and after the others. If it comes out the same, the files have not changed in between.
    // Some builds never do, so there is no third try.
    for (int tries = 0; tries < 2; ++tries) {
        m_pacer.renew_build_scope();
        const auto before = identify({configurations.front()});
        m_pacer.renew_build_scope();
        identify({configurations.begin() + 1, configurations.end()});
        if (identify({configurations.front()}) == before) {
            break;
        }
    }
}

Answer SearchLoop::await() const
{
    auto answer = m_answerer->await(m_audience.interrupt);
    if (!answer) {
        throw BrokenOff{Ending::interrupted};
    }
    return std::move(*answer);
}

const Receipt& SearchLoop::complete(Job job)
{
    // All on one node, so that a difference between nodes cannot pass for a gain.
    job.node = m_nodes ? m_nodes->sound_node(m_subject.nodes) : "";
    submit(std::move(job));
    if (const auto stop = take(await())) {
        throw BrokenOff{*stop};
    }
    return m_latest;
}

std::optional<Ending> SearchLoop::outside_ending() const
{
    if (m_audience.interrupt.is_raised()) {
        return Ending::interrupted;
    }
    if (m_answerer->is_closed()) {
        return Ending::closed;
    }
    return seconds_left() <= 0 ? std::optional(Ending::time) : std::nullopt;
}

std::optional<Ending> SearchLoop::hand_out()
{
    using Reference = Answerer::Reference;
    if (m_drift && m_ledger.running() == 0 && m_drift->take_step()) {
        m_ledger.relearn();
    }
    while (m_ledger.running() < (m_answerer->reference() == Reference::settled ? m_search.plan.jobs : 1)) {
        auto job = take_check();
        job = job || (m_drift && m_drift->is_settling()) ? job : m_ledger.next_job();
        if (!job) {
            break;
        }
        if (m_answerer->reference() == Reference::failed) {
            return Ending::baseline_failed;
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
    job.pace = m_pacer.pace_for(job);
    m_answerer->submit(job);
}

std::optional<Ending> SearchLoop::take(Answer answer)
{
    if (m_inputs && !m_inputs->accepts(answer.outcome)) {
        return Ending::input_changed;
    }
    const std::filesystem::path& folder = m_search.plan.work_folder;
    if (const auto full =
            answer.outcome.is_ok() || folder.empty() ? std::nullopt : find_full_folder(answer.outcome, folder)) {
        m_audience.listener.on_note(
            fmt::format("There is no room left in {}, so a failure of stage {} is not held against "
                        "its configuration: {}",
                        full->string(), answer.outcome.stage, answer.outcome.message));
        return Ending::disk_full;
    }
    for (const std::string& note : m_answerer->take_notes()) {
        m_audience.listener.on_note(note);
    }
    bool is_failing = false;
    bool do_differ = false;
    for (const Receipt& receipt : m_ledger.record(std::move(answer))) {
        m_answerer->release(receipt);
        m_latest = receipt;
        m_pacer.learn(receipt.job.configuration, receipt.job.purpose, receipt.outcome);
        const bool is_new_best = m_scoreboard.count(receipt);
        m_audience.listener.on_result(receipt, is_new_best, m_scoreboard.progress());
        follow_drift(receipt);
        do_differ = (m_differences && m_differences->count(receipt)) || do_differ;
        if (m_nodes) {
            m_nodes->count(receipt);
        }
        is_failing =
            (m_streak && receipt.job.purpose == Purpose::first && m_streak->is_completed_by(receipt)) || is_failing;
    }
    return do_differ ? std::optional(Ending::differing) : is_failing ? std::optional(Ending::failing) : std::nullopt;
}

void SearchLoop::follow_drift(const Receipt& receipt)
{
    if (!m_drift) {
        return;
    }
    m_drift->count(receipt, m_pacer.noise());
    m_ledger.set_correction(m_drift->correction());
    if (std::abs(std::log(m_drift->correction() / m_paced_correction)) > k_drift_that_misleads) {
        m_paced_correction = m_drift->correction();
        m_pacer.forget_best();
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
    const double share = 1 - (m_subject.problem.reduces ? k_share_for_reduction : 0);
    return share * time_limit() - std::min(m_pacer.confirmation_seconds(), k_most_for_confirmation * time_limit()) -
           m_ledger.seconds();
}

} // namespace lamarck::search
