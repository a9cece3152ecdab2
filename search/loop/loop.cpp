#include "search/loop/loop.hpp"

#include "search/confirmation/contributions.hpp"
#include "search/confirmation/finalists.hpp"
#include "search/confirmation/reduction.hpp"
#include "search/confirmation/screening.hpp"
#include "search/setup/fixing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
using results::StopReason;
namespace {

/// Shares are of the time limit.
struct LoopOptions {
    double tick_seconds = 1;
    double shortest_wait_seconds = 0.001;
    double straggling = 5;               ///< An evaluation is named at this multiple of the longest one.
    double most_for_confirmation = 0.4;  ///< If the race needs more, it has only one finalist and the fewest rounds.
    double most_for_shortest_race = 0.6; ///< If even that needs more, the search gets all of the time.
    double share_for_reduction = 0.2;
    double negligible_share = 0.03; ///< More than this is not given back.
    double margin = 1.2;            ///< What is reserved for the shortest race or a further one, over its estimate.
};

class SearchLoop {
public:
    SearchLoop(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved, SearchContext context)
        : m_study(study), m_executor(executor), m_resolved(resolved), m_context(context),
          m_dispatcher(study, executor, resolved, context)
    {
    }

    StopReason run()
    {
        std::optional<results::RaceResult> race;
        StopReason reason = drain(run_until_stop());
        // The caller of ask-tell pays for every run, so there the strategy spends the end of the budget on its
        // finalists.
        if (results::is_complete(reason) && m_study.search().kind == results::SearchKind::tune) {
            try {
                reason = finish(reason, race);
            } catch (const Stopped& stopped) {
                // `resume` starts the reduction and the confirmation anew.
                reason = drain(stopped.reason);
                race.reset();
            }
        }
        if (reason == StopReason::time && !m_straggler.empty()) {
            m_context.listener.on_note(m_straggler);
        }
        m_study.close(reason, race);
        m_dispatcher.report_differences();
        return reason;
    }

private:
    /// Reduces and confirms. What that leaves of the time goes back to the search: with another confirmation if one
    /// fits, and otherwise for trials that only `resume` and related problems can use.
    StopReason finish(StopReason reason, std::optional<results::RaceResult>& race)
    {
        for (bool is_due = true; is_due;) {
            const double start = m_study.seconds();
            m_dispatcher.check_drift_at_end();
            if (!m_study.search().plan.seeks_winner()) {
                break;
            }
            race = choose_winner(reason);
            const double left = m_dispatcher.seconds_left();
            if (reason != StopReason::time || left < m_options.negligible_share * m_dispatcher.time_limit()) {
                break;
            }
            const double again = std::max(m_options.margin * (m_study.seconds() - start), race_seconds());
            is_due = !race || left > 2 * again + m_dispatcher.policy().usual_evaluation();
            m_reserved = is_due ? std::min(again, left / 2) : 0;
            if (is_due) {
                m_study.unsettle_winner();
            }
            m_context.listener.on_note(
                fmt::format("{} are left, so the search goes on.", support::format_duration(left)));
            const StopReason last = drain(run_until_stop());
            // The answer is final unless another confirmation is due, so an interruption then changes nothing.
            if (!results::is_complete(last) && (is_due || last != StopReason::interrupted)) {
                throw Stopped(last);
            }
            reason = results::is_complete(last) ? last : reason;
        }
        return reason;
    }

    StopReason run_until_stop()
    {
        for (bool has_news = true;;) {
            auto reason = outside_stop_reason();
            if (has_news && !reason) {
                reason = m_dispatcher.submit_jobs();
            }
            if (reason || m_study.running() == 0) {
                return reason.value_or(m_study.natural_stop_reason());
            }
            auto result =
                m_executor.wait(std::clamp(seconds_left(), m_options.shortest_wait_seconds, m_options.tick_seconds));
            has_news = result.has_value();
            if (!result) {
                m_context.listener.on_tick(m_dispatcher.progress());
            } else if (const auto stop = m_dispatcher.receive(std::move(*result))) {
                return *stop;
            }
        }
    }

    std::optional<StopReason> outside_stop_reason() const
    {
        if (m_context.interrupt.is_raised()) {
            return StopReason::interrupted;
        }
        if (m_executor.is_closed()) {
            return StopReason::closed;
        }
        return seconds_left() <= 0 ? std::optional(StopReason::time) : std::nullopt;
    }

    double full_race_seconds() const
    {
        const problems::Protocol& protocol = m_resolved.procedure.protocol;
        const RepetitionPolicy& policy = m_dispatcher.policy();
        return policy.rebuild_seconds(protocol.finalists) + protocol.rounds * policy.round_seconds(protocol.finalists);
    }

    bool has_time_for_full_race() const
    {
        return full_race_seconds() <= m_options.most_for_confirmation * m_dispatcher.time_limit();
    }

    double shortest_race_seconds() const
    {
        const RepetitionPolicy& policy = m_dispatcher.policy();
        return m_options.margin *
               (policy.rebuild_seconds(1) + problems::Protocol::k_fewest_rounds * policy.round_seconds(1));
    }

    /// 0 if the time limit is too short for any.
    double race_seconds() const
    {
        if (has_time_for_full_race()) {
            return full_race_seconds();
        }
        const double shortest = shortest_race_seconds();
        return shortest <= m_options.most_for_shortest_race * m_dispatcher.time_limit() ? shortest : 0;
    }

    /// For searching. Screening, reduction and confirmation get the rest.
    double seconds_left() const
    {
        const results::Search& search = m_study.search();
        if (!search.plan.seeks_winner() || search.kind != results::SearchKind::tune || !search.plan.seconds) {
            return m_dispatcher.seconds_left();
        }
        const double reducing = m_resolved.problem.reduces ? m_options.share_for_reduction * *search.plan.seconds : 0;
        const double screening =
            plan_screening(m_dispatcher.policy(), m_resolved.procedure.protocol, *search.plan.seconds).seconds;
        return m_dispatcher.seconds_left() - m_reserved.value_or(screening + reducing + race_seconds());
    }

    /// Stops what is running, and stores what was complete.
    StopReason drain(StopReason reason)
    {
        m_executor.stop();
        while (reason != StopReason::input_changed && m_study.running() > 0) {
            auto result = m_executor.wait(0);
            if (!result) {
                break;
            }
            reason = m_dispatcher.receive(std::move(*result)).value_or(reason);
        }
        if (reason == StopReason::time && !m_resolved.procedure.stages.empty()) {
            note_straggler();
        }
        m_study.abandon();
        return reason;
    }

    /// It leaves no trace in the database, and may have taken most of the night.
    void note_straggler()
    {
        const std::vector<JobId> pending = m_study.pending_ids();
        const double seconds = pending.empty() ? 0 : m_study.seconds_pending(pending.front());
        if (seconds >
            std::max(m_options.tick_seconds, m_options.straggling * m_dispatcher.policy().longest_evaluation())) {
            m_straggler = fmt::format(
                R"(Warning: the time ran out after {} of evaluating {}. If that hangs, give its stages a "timeout", )"
                "and tune again.",
                support::format_duration(seconds),
                m_resolved.problem.space.searched(m_study.pending(pending.front())->configuration).str());
        }
    }

    /// Whether an earlier process ended within a confirmation, and nothing new was tried since.
    bool is_confirmation_resumed() const
    {
        if (m_reserved) {
            return false;
        }
        const results::Search& search = m_study.search();
        bool is_latest = false;
        m_study.writer().reader().each_evaluation(search.revision, [&](results::Evaluation&& evaluation) {
            const bool is_confirmation = evaluation.purpose == results::Purpose::confirmation;
            if (evaluation.search == search.key && (is_confirmation || evaluation.purpose == results::Purpose::first)) {
                is_latest = is_confirmation;
            }
            return true;
        });
        return is_latest;
    }

    /// Makes the first of them the winner. Runs are cheap then, so the confirmation gets as many rounds.
    std::vector<results::TrialKey> screen_best(Confirmation& confirmation)
    {
        const Screening plan =
            plan_screening(m_dispatcher.policy(), m_resolved.procedure.protocol, confirmation.search_seconds);
        if (plan.trials == 0 || m_dispatcher.seconds_left() - confirmation.reserved_seconds < plan.seconds / 2) {
            return {};
        }
        m_context.listener.on_note("Choosing the finalists: the best trials run again, interleaved.");
        std::vector<results::TrialKey> screened = screen(confirmation, plan);
        if (!screened.empty()) {
            m_study.settle_winner(screened.front());
            confirmation.protocol.rounds = std::max(confirmation.protocol.rounds, plan.rounds);
        }
        return screened;
    }

    std::optional<results::RaceResult> choose_winner(StopReason reason)
    {
        const problems::Problem& problem = m_resolved.problem;
        Confirmation confirmation{m_study,
                                  m_dispatcher,
                                  m_study.writer().reader(),
                                  problem,
                                  m_resolved.procedure.protocol,
                                  m_dispatcher.correction()};
        confirmation.protocol.finalists = has_time_for_full_race() ? confirmation.protocol.finalists : 1;
        confirmation.reserved_seconds = race_seconds();
        // A confirmation that was broken off stays short the second time, so that it fits into a batch job.
        const auto limit = reason == StopReason::time ? m_study.search().plan.seconds : std::nullopt;
        confirmation.search_seconds = is_confirmation_resumed() ? 0 : limit.value_or(m_study.seconds());
        const std::vector<results::TrialKey> screened = screen_best(confirmation);
        const auto unreduced = problem.reduces ? m_study.winner() : std::nullopt;
        if (unreduced) {
            m_context.listener.on_note("Reducing the best to the settings that matter.");
            m_study.settle_winner(drop_useless_settings(confirmation, *unreduced, m_dispatcher.policy().noise()));
        }
        if (problem.is_deterministic) {
            return std::nullopt;
        }
        if (m_dispatcher.seconds_left() + tolerated_overrun(m_dispatcher) <
            shortest_race_seconds() / m_options.margin) {
            m_context.listener.on_note("The time does not allow a confirmation on fresh runs.");
            return std::nullopt;
        }
        confirmation.reserved_seconds = 0;
        const auto preferred = m_study.winner();
        if (preferred) {
            m_context.listener.on_note("Confirming: the finalists and the baseline run again, interleaved.");
        }
        auto race = confirm(confirmation, preferred, unreduced, screened);
        if (race && race->winner) {
            results::RaceResult::Candidate& winner = race->candidates[*race->winner];
            if (problem.reduces && winner.trial != preferred) {
                winner.trial = drop_idle_settings(confirmation, winner.trial.value(), 0);
            }
            m_study.settle_winner(winner.trial.value());
            if (problem.family == "flags" && winner.beats_reference) {
                m_context.listener.on_note("Measuring what each change is worth.");
                measure_contributions(confirmation, *race);
            }
        }
        return race;
    }

    Study& m_study;
    Executor& m_executor;
    const evaluator::ResolvedProblem& m_resolved;
    SearchContext m_context;
    Dispatcher m_dispatcher;
    LoopOptions m_options;
    std::optional<double> m_reserved; ///< For what follows the search, once that has been measured.
    std::string m_straggler;
};

} // namespace

StopReason run_study(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved,
                     SearchContext context)
{
    const results::Search& search = study.search();
    if (!search.plan.fixed_parameters.empty() && !search.plan.is_turn()) {
        context.listener.on_note(describe_fixed_parameters(resolved.problem, search));
    }
    if (study.earlier_trials() > 0 && !search.plan.is_turn()) {
        context.listener.on_note(
            fmt::format("Building on {} stored for this problem. They do not count against the budget.",
                        support::count_of(study.earlier_trials(), "trial")));
    }
    const StopReason reason = SearchLoop(study, executor, resolved, context).run();
    if (const auto review =
            results::is_complete(reason) && search.plan.seeks_winner() ? study.review_inheritance() : std::nullopt) {
        context.listener.on_note(*review);
    }
    return reason;
}

} // namespace lamarck::search
