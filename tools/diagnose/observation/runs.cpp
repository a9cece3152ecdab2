#include "tools/diagnose/observation/runs.hpp"

#include "evaluator/metrics/metrics.hpp"
#include "evaluator/stages/runner.hpp"
#include "problems/file/problem_file.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/copy/compilers.hpp"
#include "tools/project/stage_json.hpp"

#include <utility>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
using evaluator::ProcessResult;
using evaluator::StagePlan;
using problems::MetricSource;
namespace {

problems::Problem instrumented_problem(const WorkingCopy& copy, const fs::path& calls)
{
    support::Json document = copy.document;
    for (support::Json* stage : stages_of(document)) {
        wrap_compilers(*stage, copy.folder);
        project::set_stage_variable(*stage, "LAMARCK_NOTES", project::as_template(calls.native()));
    }
    return problems::read_problem({std::move(document), copy.folder / "problem.json"});
}

class StageFailed : public support::InputError {
public:
    StageFailed(const std::string& message, bool is_run) : InputError(message), m_is_run(is_run) {}

    bool is_run() const { return m_is_run; }

private:
    bool m_is_run;
};

class Observer {
public:
    Observer(const WorkingCopy& copy, project::ScratchDir& scratch, search::SearchContext context)
        : m_seen{scratch.fresh("run"), scratch.fresh("calls")}, m_listener(context.listener),
          m_hint(copy.protection.hint()), m_problem(instrumented_problem(copy, m_seen.calls)),
          m_procedure(problems::read_procedure(m_problem)), m_context{m_problem, m_procedure, context.interrupt},
          m_runner(m_context),
          m_plans(evaluator::make_evaluator(m_context)->plan({m_problem.baseline.value(), m_seen.folder}))
    {
        m_seen.confinement = m_plans.back().confinement;
    }

    Observation finish(const std::vector<Event>& events, const Sampler& sampler)
    {
        m_listener.on_note("Building with line tables and optimisation reports, and running once.");
        for (const StagePlan& plan : m_plans) {
            fs::create_directories(m_seen.folder / plan.stage->folder);
        }
        for (std::size_t index = 0; index + 1 < m_plans.size(); ++index) {
            run_stage(index, m_plans[index]);
        }
        const std::vector<Event> counted = run_plainly(events);
        std::string obstacle = sampler.obstacle();
        if (obstacle.empty()) {
            obstacle = run_sampled(counted, sampler);
        }
        if (!obstacle.empty()) {
            m_seen.notes.push_back(
                fmt::format("Nothing was sampled: {}. Hot spots are unknown, so every loop is tested "
                            "by the rules that need no samples.",
                            obstacle));
        }
        return std::move(m_seen);
    }

private:
    /// `actual` is the stage's plan, or one that measures more.
    ProcessResult run_stage(std::size_t index, const StagePlan& actual)
    {
        const auto count_calls = [&] { return std::distance(fs::directory_iterator(m_seen.calls), {}); };
        const auto calls_before = count_calls();
        problems::Outcome outcome;
        ProcessResult result = m_runner.run(actual, m_seen.folder, outcome);
        if (!m_runner.accept(m_plans[index], result, m_seen.folder, outcome, m_seen.totals)) {
            const std::string log = "\n" + std::string(support::trim(outcome.log));
            throw StageFailed(
                fmt::format("the stage {} fails: {}. If `lamarck check --try` works, it misses a file in its copy of "
                            "the problem's folder, or writes one that is not copied: name a wider folder with --tree, "
                            "or let a stage run `cmake`, whose build folders are not copied{}{}",
                            support::in_quotes(outcome.stage), outcome.message, m_hint,
                            outcome.log.empty() ? "" : support::replace_all(log, "\n", "\n  | ")),
                index + 1 == m_plans.size());
        }
        if (count_calls() > calls_before) {
            m_seen.compiling_stages.insert(index);
        }
        return result;
    }

    /// Returns the events that were counted.
    std::vector<Event> run_plainly(std::vector<Event> events)
    {
        StagePlan plan = m_plans.back();
        problems::Stage stage = *plan.stage;
        plan.stage = &stage;
        const std::size_t own_metrics = stage.metrics.size();
        stage.metrics.push_back({"peak_memory", MetricSource::Usage::peak_memory});
        for (const Event& event : events) {
            stage.metrics.push_back({"total_" + event.metric, MetricSource::Counter{event.name}});
        }
        const ProcessResult result = run_stage(m_plans.size() - 1, plan);
        for (const MetricSource& metric : std::span(stage.metrics).subspan(own_metrics)) {
            if (const evaluator::Reading& reading = result.readings.at(metric.name); reading.fault.empty()) {
                m_seen.totals.emplace(metric.name, reading.value);
            }
        }
        const evaluator::Consumption& used = result.consumption;
        const double cpu_time = used.user_seconds + used.system_seconds;
        m_seen.totals.insert({{"wall_time", result.seconds},
                              {"cpu_time", cpu_time},
                              {"system_time", used.system_seconds},
                              {"cpu_utilization", cpu_time / result.seconds}});
        std::erase_if(events, [&](const Event& event) { return !m_seen.totals.contains("total_" + event.metric); });
        return events;
    }

    /// Returns why sampling failed; empty if it worked.
    std::string run_sampled(const std::vector<Event>& events, const Sampler& sampler)
    {
        m_listener.on_note(fmt::format("That took {}. Running again under perf.",
                                       support::format_duration(m_seen.totals.at("wall_time"))));
        StagePlan plan = m_plans.back();
        problems::Stage stage = *plan.stage;
        plan.stage = &stage;
        stage.metrics.clear();
        stage.limits.seconds = 2 * stage.limits.seconds + 30;
        stage.limits.memory.reset();
        const project::Words prefix = sampler.prefix(events, m_seen.totals);
        plan.arguments.insert(plan.arguments.begin(), prefix.begin(), prefix.end());
        problems::Outcome outcome;
        if (problems::Metrics ignored; !m_runner.complete(plan, m_seen.folder, outcome, ignored)) {
            return fmt::format("under perf the run fails ({}) with \"{}\"", outcome.message,
                               support::join(support::split_words(support::tail(outcome.log, 300)), " "));
        }
        try {
            m_seen.profile = sampler.read(m_seen.confinement);
        } catch (const support::InputError& error) {
            return error.what();
        }
        for (const Event& event : events) {
            m_seen.counters.push_back(event.metric);
        }
        if (!sampler.sees_kernel()) {
            m_seen.notes.emplace_back("The kernel may not be sampled, so its time is estimated, and time spent blocked "
                                      "in I/O is not counted. A kernel.perf_event_paranoid of 1 allows both.");
        }
        return "";
    }

    Observation m_seen;
    search::Listener& m_listener;
    std::string m_hint;
    problems::Problem m_problem;
    problems::Procedure m_procedure;
    evaluator::EvaluatorContext m_context;
    evaluator::StageRunner m_runner;
    std::vector<StagePlan> m_plans;
};

} // namespace

Observation observe(WorkingCopy& copy, const std::vector<Event>& events, project::ScratchDir& scratch,
                    search::SearchContext context)
{
    const Sampler sampler(scratch);
    ExcludedFiles excluded;
    while (true) {
        try {
            return Observer(copy, scratch, context).finish(events, sampler);
        } catch (const StageFailed& failure) {
            const bool is_untried = failure.is_run() ? std::exchange(excluded.are_shown_to_run, false)
                                                     : !std::exchange(excluded.are_shown_to_builds, true);
            if (copy.excluded.empty() || !copy.has_tree || !is_untried) {
                throw;
            }
            confine_stages(copy, excluded);
        }
    }
}

} // namespace lamarck::tools::diagnose
