#include "search/dispatch/dispatcher.hpp"

#include "problems/fixing/fixed_parameters.hpp"
#include "search/monitors/disk_space.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::search {
using results::Purpose;
using results::StopReason;
namespace {

constexpr double k_drift_that_misleads = 0.1; ///< In the choice of what to repeat or cut short.

} // namespace

Dispatcher::Dispatcher(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved,
                       SearchContext context)
    : m_study(study), m_executor(executor), m_resolved(resolved), m_context(context),
      m_tracker(study, resolved.problem),
      m_policy(resolved.problem, resolved.procedure,
               study.search().plan.fixed_parameters.empty()
                   ? std::nullopt
                   : std::optional(problems::narrowed(resolved.problem.space, study.search().plan.fixed_parameters))),
      m_runner(executor, m_policy, context.interrupt)
{
    results::Writer& writer = study.writer();
    const results::Search& search = study.search();
    const problems::Problem& problem = resolved.problem;
    if (search.plan.settings.sweep) {
        m_policy.let_slow_runs_finish();
    } else if (search.plan.seconds) {
        m_policy.hurry();
    }
    if (!resolved.procedure.stages.empty()) {
        m_policy.recall(writer.reader(), search.revision);
        m_streak.emplace(writer.reader().tally(search.key), context);
        m_inputs.emplace(writer, search, resolved, context.listener);
        m_differences.emplace(problem, !writer.reader().tally(search.key).empty(), context.listener);
        if (resolved.nodes.size() > 1 && search.plan.jobs > 1 && !problem.is_deterministic) {
            m_nodes.emplace(writer, search, problem, context.listener);
        }
        if (problem.baseline && !problem.is_deterministic) {
            m_drift.emplace(writer, search, problem, context.listener, !m_nodes);
        }
    }
}

std::optional<StopReason> Dispatcher::submit_jobs()
{
    using Reference = Executor::Reference;
    if (m_study.running() == 0 && ((m_drift && m_drift->take_step()) || (m_nodes && m_nodes->correct_trials()))) {
        m_study.restore();
    }
    while (m_study.running() < (m_executor.reference() == Reference::settled ? m_study.search().plan.jobs : 1)) {
        auto job = take_check();
        job = job || (m_drift && m_drift->is_settling()) || (m_nodes && m_nodes->is_settling()) ? job : m_study.ask();
        if (!job) {
            break;
        }
        if (m_executor.reference() == Reference::failed) {
            return StopReason::baseline_failed;
        }
        if (m_nodes && job->node.empty()) {
            job->slow_nodes = m_nodes->slow_nodes();
        }
        m_runner.submit(std::move(*job));
    }
    return std::nullopt;
}

/// A run that is due to test the machine or a node.
std::optional<Job> Dispatcher::take_check()
{
    if (const auto probe = m_nodes ? m_nodes->take_due() : std::nullopt) {
        Job job = m_study.add_job(probe->reference.trial, probe->reference.configuration, Purpose::drift);
        job.node = probe->node;
        return job;
    }
    const auto run = m_drift && !m_study.is_spent() ? m_drift->take_due() : std::nullopt;
    return run ? std::optional(m_study.add_job(run->trial.trial, run->trial.configuration, run->purpose))
               : std::nullopt;
}

std::optional<StopReason> Dispatcher::receive(JobResult result)
{
    if (m_inputs && !m_inputs->accepts(result.outcome)) {
        return StopReason::input_changed;
    }
    const std::filesystem::path& folder = m_study.search().plan.work_folder;
    if (const auto full =
            result.outcome.is_ok() || folder.empty() ? std::nullopt : find_full_folder(result.outcome, folder)) {
        m_context.listener.on_note(
            fmt::format("There is no room left in {}, so a failure of stage {} is not held against "
                        "its configuration: {}",
                        full->string(), result.outcome.stage, result.outcome.message));
        return StopReason::disk_full;
    }
    for (const std::string& note : m_executor.take_notes()) {
        m_context.listener.on_note(note);
    }
    bool is_failing = false;
    bool do_differ = false;
    for (const StoredResult& stored : m_study.tell(std::move(result))) {
        m_executor.release(stored);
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

void Dispatcher::follow_drift(const StoredResult& stored)
{
    if (!m_drift) {
        return;
    }
    m_drift->count(stored, m_policy.noise());
    m_study.set_correction(m_drift->correction());
    if (std::abs(std::log(m_drift->correction() / m_policy_correction)) > k_drift_that_misleads) {
        m_policy_correction = m_drift->correction();
        m_policy.forget_best();
    }
}

void Dispatcher::check_drift_at_end()
{
    if (m_nodes && m_nodes->correct_trials()) {
        m_study.restore();
    }
    if (!m_drift) {
        return;
    }
    m_drift->finish();
    for (std::optional<DriftMonitor::Run> due; !is_late() && (due = m_drift->take_due());) {
        run(m_study.add_job(due->trial.trial, due->trial.configuration, due->purpose));
    }
    if (m_drift->take_step()) {
        m_study.restore();
    }
}

StoredResult Dispatcher::run(Job job)
{
    job.node = reliable_node();
    m_runner.submit(std::move(job));
    if (const auto reason = receive(m_runner.await())) {
        throw Stopped(*reason);
    }
    return m_latest;
}

/// Runs that are compared all take place on one node, so that a difference between nodes cannot pass for a gain.
std::string Dispatcher::reliable_node() const
{
    return m_nodes ? m_nodes->reliable_node(m_resolved.nodes) : "";
}

std::optional<double> Dispatcher::run_again(const KnownTrial& known)
{
    return run(m_study.add_job(known.trial, known.configuration, Purpose::confirmation)).cost;
}

std::optional<double> Dispatcher::run_unstored(const problems::Configuration& configuration)
{
    const ga::Result result =
        ga::result_of(m_resolved.problem, configuration, m_runner.run_once(configuration, reliable_node()));
    return result.is_ok() ? std::optional(result.costs.front()) : std::nullopt;
}

JobRunner::Identities Dispatcher::identify(const std::vector<problems::Configuration>& configurations)
{
    return m_runner.identify(configurations, m_study.search().plan.jobs);
}

void Dispatcher::build_from_same_files(const std::vector<problems::Configuration>& configurations)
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

double Dispatcher::time_limit() const
{
    return m_study.search().plan.seconds.value_or(std::numeric_limits<double>::max());
}

void Dispatcher::report_differences() const
{
    if (m_differences) {
        m_differences->report();
    }
}

} // namespace lamarck::search
