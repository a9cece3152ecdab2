#include "evaluator/stages/runner.hpp"

#include "evaluator/coordinator.hpp"
#include "evaluator/machine.hpp"
#include "evaluator/meters/metered_run.hpp"
#include "evaluator/metrics/metrics.hpp"
#include "evaluator/metrics/printed_values.hpp"
#include "evaluator/plan/stage_files.hpp"
#include "evaluator/stages/checkpoints.hpp"
#include "problems/file/redaction.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::Outcome;
using problems::Status;
using support::in_quotes;
namespace {

using End = ProcessResult::End;

constexpr std::size_t k_log_bytes_per_stream = 2000;

/// The rest keeps the machine usable until a stage that exceeds its limit is noticed.
constexpr double k_default_memory_share = 0.8;

/// A scheduler signals all processes of a job, and may reach a stage before it reaches us. Such an end is blamed on the
/// configuration only if no interruption follows within this many seconds.
constexpr double k_signal_grace = 0.5;

std::string describe_start_error(const StagePlan& plan, int error)
{
    if (plan.arguments.empty()) {
        return "the command is empty, since all its arguments mention inactive parameters";
    }
    const std::string& program = plan.arguments.front();
    const std::string hint = error == ENOEXEC                                      ? "; a script needs a #! line"
                             : error == ENOENT && !support::contains(program, "/") ? "; it is not on the PATH"
                                                                                   : "";
    return fmt::format("cannot start {}: {}{}", in_quotes(program), support::error_text(error), hint);
}

/// The commonest mistake in a first problem file.
std::string hint_at_problem_dir(const StagePlan& plan, const fs::path& problem_folder, const fs::path& folder)
{
    std::error_code ignored;
    for (const std::string& argument : plan.arguments) {
        if (!argument.starts_with('/') && fs::is_regular_file(problem_folder / argument, ignored) &&
            !fs::exists(folder / argument, ignored)) {
            return fmt::format(" (each evaluation has its own folder: for the file beside the problem, write "
                               "{{problem_dir}}/{})",
                               fs::path(argument).lexically_normal().string());
        }
    }
    return "";
}

void collect_results(const EvaluatorContext& context, const StagePlan& plan, const ProcessResult& result,
                     const fs::path& folder, problems::Metrics& sample, problems::Units& units)
{
    for (const std::string& product : plan.products) {
        if (std::error_code ignored;
            !fs::exists(folder / product, ignored) &&
            support::glob_files(support::glob_escape(folder.native()) + "/" + product).empty()) {
            throw support::Failure(fmt::format("exit status 0, but {} was not written", in_quotes(product)));
        }
    }
    for (const problems::MetricSource& metric : plan.stage->metrics) {
        // Reading a long trace disturbs a timed stage as a build would.
        std::optional<ExclusiveRunLock::Guard> guard;
        if (std::holds_alternative<problems::MetricSource::Anomalies>(metric.from)) {
            guard.emplace(context.run_lock, false);
        }
        try {
            if (const auto reading = result.readings.find(metric.name);
                reading != result.readings.end() && !reading->second.fault.empty()) {
                throw support::Failure(reading->second.fault);
            }
            std::string unit = units.contains(metric.name) ? units[metric.name] : "";
            sample[metric.name] =
                extract_metric(metric, result, folder, {context.count_anomalies, plan.stage->metrics, &unit});
            if (!unit.empty()) {
                units[metric.name] = std::move(unit);
            }
        } catch (const SeveralValues&) {
            throw;
        } catch (const std::runtime_error& error) {
            throw support::Failure(fmt::format("no metric {}: {}", in_quotes(metric.name), error.what()));
        }
    }
}

} // namespace

StageRunner::StageRunner(EvaluatorContext& context)
    : m_context(context), m_supervisor(context.cancel),
      m_literal_variables(problems::literal_variables(context.problem.definition.document))
{
}

ProcessResult StageRunner::run(const StagePlan& plan, const fs::path& folder, Outcome& outcome, bool is_traced)
{
    const problems::Stage& stage = *plan.stage;
    if (plan.arguments.empty()) {
        return {};
    }
    const fs::path place = stage.folder.empty() ? folder : folder / stage.folder;
    write_plan_files(plan, folder);
    Command command{plan.arguments,      m_environment,      place, plan.seconds.value_or(stage.limits.seconds),
                    memory_limit(stage), stage.limits.output};
    command.is_traced = is_traced;
    command.confinement = plan.confinement;
    command.probes_input = m_context.has_waiting_input;
    command.pauses = plan.pauses;
    set_variable(command.environment, "PWD", place.native());
    Environment own_variables = m_literal_variables;
    for (const auto& [name, value] : plan.variables) {
        set_variable(command.environment, name, value);
        set_variable(own_variables, name, value);
    }
    ProcessResult result = run_locked(plan, command, folder);
    if (result.was_terminated() && support::wait_readable(std::array{m_context.cancel.descriptor()}, k_signal_grace)) {
        throw Cancelled();
    }
    if (result.has_read_input) {
        throw support::InputError(fmt::format(
            "{}: stage {} reads its standard input, but what lamarck itself was given there cannot reach every run. "
            "Put "
            R"(it into a file, and end the stage's "shell" line, or --args or --run of `lamarck flags`, with `< FILE`. )"
            "If it is not meant for the stage, start lamarck with `< /dev/null`.",
            m_context.problem.definition.file.string(), in_quotes(stage.name)));
    }
    const bool is_timed = is_measured(stage) || !stage.metrics.empty();
    outcome.was_disturbed = outcome.was_disturbed || (result.was_suspended && (is_timed || !result.succeeded())) ||
                            (result.end == End::timed_out && !is_measured(stage));
    outcome.seconds += result.seconds + result.extra_seconds;
    result.out = support::without_secrets(std::move(result.out), own_variables);
    result.err = support::without_secrets(std::move(result.err), own_variables);
    write_stage_logs(stage, result, folder);
    return result;
}

ProcessResult StageRunner::run_locked(const StagePlan& plan, const Command& command, const fs::path& folder)
{
    const auto run_here = [&](const Command& final) {
        ProcessResult result = run_metered(
            m_supervisor, final, {*plan.stage, folder, m_context.problem.definition.folder(), m_context.cancel});
        // Do this while we hold the lock, since the next run may be another job's.
        if (is_measured(*plan.stage)) {
            remove_checkpoints(m_context);
        }
        return result;
    };
    if (Coordinator* coordinator = m_context.run_lock.coordinator(); coordinator != nullptr && plan.nodes) {
        return coordinator->run_across(*plan.nodes, command, run_here);
    }
    if (plan.nodes > 1U) {
        return too_few_nodes(*plan.nodes, 1);
    }
    const ExclusiveRunLock::Guard guard(m_context.run_lock, plan.stage->is_exclusive);
    return run_here(command);
}

bool StageRunner::accept(const StagePlan& plan, const ProcessResult& result, const fs::path& folder, Outcome& outcome,
                         problems::Metrics& sample) const
{
    const fs::path place = folder / plan.stage->folder;
    if (result.succeeded()) {
        try {
            collect_results(m_context, plan, result, place, sample, outcome.units);
            return true;
        } catch (const support::Failure& failure) {
            outcome.fail(is_measured(*plan.stage) ? Status::run_failed : Status::build_failed, failure.what());
        }
    } else {
        fail_by_end(plan, result, outcome);
        outcome.message += hint_at_problem_dir(plan, m_context.problem.definition.folder(), place);
    }
    record_failed_stage(*plan.stage, result, outcome);
    return false;
}

bool StageRunner::complete(const StagePlan& plan, const fs::path& folder, Outcome& outcome, problems::Metrics& sample)
{
    return accept(plan, run(plan, folder, outcome), folder, outcome, sample);
}

bool StageRunner::is_measured(const problems::Stage& stage) const
{
    return &stage == &m_context.procedure.stages.back();
}

std::uint64_t StageRunner::memory_limit(const problems::Stage& stage) const
{
    const auto sharers = static_cast<double>(stage.is_exclusive ? m_context.timed_runs : m_context.jobs);
    return stage.limits.memory.value_or(
        static_cast<std::uint64_t>(k_default_memory_share * static_cast<double>(usable_memory()) / sharers));
}

void StageRunner::fail_by_end(const StagePlan& plan, const ProcessResult& result, Outcome& outcome) const
{
    const problems::Stage& stage = *plan.stage;
    const Status failed = is_measured(stage) ? Status::run_failed : Status::build_failed;
    if (result.end == End::timed_out) {
        const double limit = plan.seconds.value_or(stage.limits.seconds);
        outcome.fail(Status::timeout, "stopped at the time limit of " + support::format_duration(limit));
        outcome.samples.clear();
        // Only the wall time is known to be at least the limit; a timer inside the program is not.
        for (const problems::MetricSource& metric : stage.metrics) {
            if (is_measured(stage) && std::holds_alternative<problems::MetricSource::WallTime>(metric.from)) {
                outcome.samples = {{{metric.name, limit}}};
            }
        }
    } else if (result.end == End::out_of_memory) {
        outcome.fail(Status::out_of_memory,
                     "went over the memory limit of " + support::format_bytes(memory_limit(stage)));
    } else if (result.end == End::signalled) {
        outcome.fail(failed, fmt::format("killed by signal {} ({})", result.code, ::strsignal(result.code)));
    } else {
        outcome.fail(failed, result.end == End::exited ? fmt::format("exit status {}", result.code)
                                                       : describe_start_error(plan, result.code));
    }
}

void record_failed_stage(const problems::Stage& stage, const ProcessResult& result, Outcome& outcome)
{
    outcome.stage = stage.name;
    // It may quote a file that the stage has written.
    outcome.message = support::without_secrets(std::move(outcome.message));
    outcome.log = support::tail(result.out, k_log_bytes_per_stream);
    if (!outcome.log.empty() && !outcome.log.ends_with('\n') && !result.err.empty()) {
        outcome.log += '\n';
    }
    outcome.log += support::tail(result.err, k_log_bytes_per_stream);
}

} // namespace lamarck::evaluator
