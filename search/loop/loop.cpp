#include "search/loop/loop.hpp"

#include "search/confirmation/contributions.hpp"
#include "search/confirmation/finalists.hpp"
#include "search/confirmation/reduction.hpp"
#include "search/setup/fixing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
using results::StopReason;
namespace {

constexpr double k_tick_seconds = 1;
constexpr double k_straggling = 5; ///< Times the longest evaluation.

// Shares of a time limit.
constexpr double k_most_for_confirmation = 0.4;
constexpr double k_share_for_reduction = 0.2;

class SearchLoop {
public:
    SearchLoop(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved, SearchContext context)
        : m_study(study), m_executor(executor), m_resolved(resolved), m_context(context),
          m_dispatcher(study, executor, resolved, context)
    {
    }

    StopReason run()
    {
        const results::Search& search = m_study.search();
        StopReason reason = drain(run_until_stop());
        std::optional<results::RaceResult> race;
        // The caller of ask-tell pays for every run, so there the strategy spends the end of the budget on its
        // finalists.
        if (results::is_complete(reason) && search.kind == results::SearchKind::tune) {
            try {
                m_dispatcher.check_drift_at_end();
                race = search.plan.seeks_winner() ? choose_winner() : std::nullopt;
            } catch (const Stopped& stopped) {
                // `resume` starts the reduction and the confirmation anew.
                reason = drain(stopped.reason);
            }
        }
        m_study.close(reason, race);
        m_dispatcher.report_differences();
        return reason;
    }

private:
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
            auto result = m_executor.wait(std::clamp(seconds_left(), 0.0, k_tick_seconds));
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

    /// For searching. Reduction and confirmation get the rest.
    double seconds_left() const
    {
        const double limit = m_dispatcher.time_limit();
        if (!m_study.search().plan.seeks_winner()) {
            return limit - m_study.seconds();
        }
        const double share = 1 - (m_resolved.problem.reduces ? k_share_for_reduction : 0);
        return share * limit - std::min(m_dispatcher.policy().confirmation_seconds(), k_most_for_confirmation * limit) -
               m_study.seconds();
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
            report_straggler();
        }
        m_study.abandon();
        return reason;
    }

    /// It leaves no trace in the database, and may have taken most of the night.
    void report_straggler() const
    {
        const std::vector<JobId> pending = m_study.pending_ids();
        const double seconds = pending.empty() ? 0 : m_study.seconds_pending(pending.front());
        if (seconds > std::max(k_tick_seconds, k_straggling * m_dispatcher.policy().longest_evaluation())) {
            m_context.listener.on_note(fmt::format(
                R"(Warning: the time ran out after {} of evaluating {}. If that hangs, give its stages a "timeout", )"
                "and tune again.",
                support::format_duration(seconds),
                m_resolved.problem.space.searched(m_study.pending(pending.front())->configuration).str()));
        }
    }

    std::optional<results::RaceResult> choose_winner()
    {
        const problems::Problem& problem = m_resolved.problem;
        Confirmation confirmation{m_study,
                                  m_dispatcher,
                                  m_study.writer().reader(),
                                  problem,
                                  m_resolved.procedure.protocol,
                                  m_dispatcher.correction()};
        if (m_dispatcher.policy().confirmation_seconds() > k_most_for_confirmation * m_dispatcher.time_limit()) {
            confirmation.protocol.finalists = 1;
        }
        const auto unreduced = problem.reduces ? m_study.winner() : std::nullopt;
        if (unreduced) {
            m_context.listener.on_note("Reducing the best to the settings that matter.");
            m_study.settle_winner(drop_useless_settings(confirmation, *unreduced, m_dispatcher.policy().noise()));
        }
        if (problem.is_deterministic) {
            return std::nullopt;
        }
        const auto preferred = m_study.winner();
        if (preferred) {
            m_context.listener.on_note("Confirming: the finalists and the baseline run again, interleaved.");
        }
        auto race = confirm(confirmation, preferred, unreduced);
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
};

} // namespace

StopReason run_study(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved,
                     SearchContext context)
{
    const results::Search& search = study.search();
    if (!search.plan.fixed_parameters.empty()) {
        context.listener.on_note(describe_fixed_parameters(resolved.problem, search));
    }
    if (study.earlier_trials() > 0) {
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
