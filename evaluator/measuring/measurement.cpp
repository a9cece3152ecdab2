#include "evaluator/measuring/measurement.hpp"

#include "evaluator/plan/stage_files.hpp"
#include "evaluator/stages/checkpoints.hpp"
#include "models/summary.hpp"
#include "support/numbers.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::Metrics;
using problems::MetricSource;
namespace {

constexpr std::uint64_t k_most_padding = 4096;
constexpr double k_warmup_cutoff_factor = 30;

/// A run that the tracer has delayed by more than this share says nothing about how slow a first run is.
constexpr double k_harmless_delay = 0.02;

/// A program that is delayed by more seconds than this may notice it on a clock of its own.
constexpr double k_unnoticed_delay = 0.1;

/// Whether the goal reads a time or a count that lamarck takes of the stage.
bool is_timed_by_us(const problems::Goal& goal, const problems::Stage& stage)
{
    return std::any_of(stage.metrics.begin(), stage.metrics.end(), [&](const MetricSource& metric) {
        const bool is_printed = std::holds_alternative<MetricSource::Regex>(metric.from) ||
                                std::holds_alternative<MetricSource::JsonFile>(metric.from) ||
                                std::holds_alternative<MetricSource::CsvFile>(metric.from);
        return !is_printed && std::count(goal.needed_metrics.begin(), goal.needed_metrics.end(), metric.name) > 0;
    });
}

} // namespace

Measurement::Measurement(Setup setup, StagePlan plan)
    : m_setup(std::move(setup)), m_context(m_setup.runner.context()), m_run_plan(m_setup.request.run_plan),
      m_outcome(m_setup.outcome), m_plan(std::move(plan)),
      m_options(m_context.problem.goal_options(m_setup.request.configuration))
{
    if (!m_context.problem.is_deterministic) {
        m_plan.variables.emplace_back("LAMARCK_PADDING", "");
    }
}

Footprint Measurement::observe()
{
    Observer& observer = m_setup.observer;
    try {
        if (observer.is_traceable(*m_plan.stage) && prepare_folder()) {
            observer.take_footprint();
            if (run_once(true, true)) {
                settle_observed_run();
            }
            Footprint footprint = observer.take_footprint();
            if (footprint.is_complete()) {
                m_context.unread_files.learn(footprint, observer.record(), observer.folders());
            }
            if (m_outcome.is_ok() && !m_possible_checkpoints.empty()) {
                m_checkpoint =
                    find_checkpoints(m_context, m_possible_checkpoints, trace_without_sample(), observer.folders());
            }
            return footprint;
        }
    } catch (const Observer::Untraceable&) { // The observer has recorded the reason, which obstacle() returns below.
    }
    Footprint unknown{{.gap = observer.obstacle(*m_plan.stage)}};
    observer.note(unknown.outside);
    return unknown;
}

ProcessResult Measurement::trace_without_sample()
{
    Observer& observer = m_setup.observer;
    if (!observer.is_traceable(*m_plan.stage) || !prepare_folder()) {
        return {};
    }
    ProcessResult result = observer.run(m_plan, true);
    m_context.unread_files.learn(observer.take_footprint(), observer.record(), observer.folders());
    return result;
}

void Measurement::settle_observed_run()
{
    const problems::Problem& problem = m_context.problem;
    const bool is_unnoticed = m_delay < k_unnoticed_delay && !is_timed_by_us(problem.goal, *m_plan.stage);
    if (problem.is_deterministic && (is_unnoticed || m_delay == 0) && m_run_plan.warmups == 0) {
        return;
    }
    const bool is_warmup = is_unnoticed || m_delay < k_harmless_delay * m_seconds.front();
    discard_first();
    if (!is_warmup) {
        m_outcome.warmups.clear();
    }
}

void Measurement::complete()
{
    if (m_run_plan.most_runs == 0) {
        return;
    }
    Observer& observer = m_setup.observer;
    const std::size_t mark = m_context.unread_files.mark();
    run_timed();
    if (!m_outcome.observation && m_context.unread_files.was_any_opened(mark, observer.record())) {
        try {
            trace_without_sample();
        } catch (const Observer::Untraceable&) {
            observer.note({.gap = observer.obstacle(*m_plan.stage)});
        }
    }
}

void Measurement::run_timed()
{
    const auto run = [&](bool is_warmup = false) {
        return m_outcome.is_ok() && prepare_folder() && run_once(false, is_warmup);
    };
    while (std::ssize(m_outcome.warmups) < m_run_plan.warmups && run(true)) {
        discard_first();
    }
    // After a warm-up, the first sample is not cold.
    RunPlan run_plan = m_run_plan;
    run_plan.cold_penalty = m_outcome.warmups.empty() ? run_plan.cold_penalty : 0;
    while ((m_outcome.samples.empty() ||
            run_plan.wants_another(m_context.problem.goal.costs(m_outcome.samples, m_options))) &&
           run()) {
    }
    if (m_outcome.is_ok()) {
        if (run_plan.cold_penalty > 0 && m_outcome.samples.size() > 1) {
            discard_first();
        }
        m_outcome.run_seconds = models::median(m_seconds);
    }
}

bool Measurement::run_once(bool is_traced, bool is_warmup)
{
    // A warm-up that the problem asks for may be filling a cache.
    const double cutoff_factor = is_warmup && m_context.procedure.protocol.warmups > 0 ? k_warmup_cutoff_factor : 1;
    const bool is_cut = m_run_plan.cut && cutoff_factor * m_run_plan.cut->seconds < m_plan.stage->limits.seconds;
    m_plan.seconds = is_cut ? std::optional(cutoff_factor * m_run_plan.cut->seconds) : std::nullopt;
    const fs::path& folder = m_setup.request.folder;
    // The size of the environment shifts the stack, and with it timings (Mytkowicz and others, 2009). Varying it turns
    // a bias in favour of some variable's value into noise.
    if (!m_context.problem.is_deterministic) {
        const auto draw = support::digest_of(fmt::format("{}/{}", folder.native(), m_runs++)).low;
        m_plan.variables.back().second = std::string(draw % k_most_padding, 'x');
    }
    const ProcessResult result =
        m_setup.observer.run(m_setup.outputs.adapted(m_plan, !m_outcome.samples.empty()), is_traced);
    m_delay = result.trace ? result.trace->delay() : 0;
    if (result.trace) {
        m_possible_checkpoints = possible_checkpoints(m_context, *result.trace, m_setup.observer.folders());
    }
    Metrics sample = m_setup.built;
    if (!m_setup.runner.accept(m_plan, result, folder, m_outcome, sample)) {
        if (result.end == ProcessResult::End::timed_out && m_plan.seconds) {
            note_cut();
        }
        return false;
    }
    if (m_setup.inspect) {
        m_setup.inspect(result, sample, m_outcome);
    }
    m_outcome.samples.push_back(std::move(sample));
    m_seconds.push_back(result.seconds);
    m_context.problem.goal.validate(m_outcome, m_options);
    if (m_outcome.is_ok() && m_setup.outputs.covers(*m_plan.stage)) {
        m_setup.outputs.check(m_plan, result, m_reset->written());
    }
    if (!m_outcome.is_ok()) {
        record_failed_stage(*m_plan.stage, result, m_outcome);
    }
    return m_outcome.is_ok();
}

bool Measurement::prepare_folder()
{
    if (m_reset) {
        std::set<std::string> lost = m_reset->reset();
        if (lost.empty()) {
            return true;
        }
        m_reset.reset();
        m_context.facts.with([&](StageFacts& facts) { facts.overwritten.merge(lost); });
        if (!m_setup.build_again()) {
            return false;
        }
    }
    const fs::path& folder = m_setup.request.folder;
    std::set<std::string> rewritten{m_plan.stage->name + ".stdout", m_plan.stage->name + ".stderr"};
    for (const auto& [name, content] : m_plan.files) {
        rewritten.insert((fs::path(m_plan.stage->folder) / name).lexically_normal());
    }
    // That may turn linked folders into real ones, which is no doing of a run.
    write_plan_files(m_plan, folder);
    const bool is_only_run = m_run_plan.most_runs + m_run_plan.warmups == 1 && !m_run_plan.is_observed;
    m_reset.emplace(folder, is_only_run ? std::set<std::string>() : m_context.facts.with([](const StageFacts& facts) {
        return facts.overwritten;
    }),
                    std::move(rewritten));
    return true;
}

void Measurement::discard_first()
{
    m_outcome.warmups.push_back(std::move(m_outcome.samples.front()));
    m_outcome.samples.erase(m_outcome.samples.begin());
    m_seconds.erase(m_seconds.begin());
}

/// A program's own timer is taken to have grown in proportion to its wall time.
void Measurement::note_cut()
{
    Metrics sample = m_setup.built;
    const RunPlan::Cut& cut = *m_run_plan.cut;
    const double slowdown = *m_plan.seconds / cut.best_seconds;
    m_outcome.message = fmt::format("cut short after {}, {:.1f} times the best run",
                                    support::format_duration(*m_plan.seconds), slowdown);
    if (cut.best_time > 0) {
        sample["time"] = cut.best_time * slowdown;
    }
    m_outcome.samples.resize(1);
    m_outcome.samples.front().merge(sample);
}

} // namespace lamarck::evaluator
