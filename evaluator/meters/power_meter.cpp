#include "evaluator/meters/power_meter.hpp"

#include "evaluator/metrics/metrics.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::MetricSource;
using support::in_quotes;
namespace {

using End = ProcessResult::End;
using Meter = MetricSource::Meter;

/// For one call, and for a stream's first reading.
constexpr double k_timeout = 10;
constexpr std::uint64_t k_memory_limit = std::uint64_t{2} << 30U;
constexpr std::uint64_t k_output_limit = 1U << 16U;

Command command_for(const Meter& meter, const std::filesystem::path& problem_folder, const Confinement& confinement)
{
    const bool streams = meter.mode == Meter::Mode::stream;
    Command command{.environment = stage_environment(),
                    .folder = problem_folder,
                    .seconds = streams ? std::numeric_limits<double>::max() : k_timeout,
                    .memory = k_memory_limit,
                    .output = k_output_limit,
                    .relays_output = streams,
                    .confinement = confinement};
    set_variable(command.environment, "PWD", command.folder);
    problems::Assignment values;
    values.set(problems::k_problem_dir, problems::Value(command.folder));
    for (const problems::Template& argument : meter.run) {
        command.arguments.push_back(argument.render(values).value_or(""));
    }
    return command;
}

std::string describe_end(const ProcessResult& result)
{
    if (result.end == End::not_started) {
        return fmt::format("cannot start: {}; install it or correct its path", support::error_text(result.code));
    }
    const std::string how = result.end == End::exited      ? fmt::format("ended with exit status {}", result.code)
                            : result.end == End::signalled ? fmt::format("was killed by signal {}", result.code)
                            : result.end == End::timed_out ? fmt::format("gave no answer in {} s", k_timeout)
                                                           : "went over its memory limit";
    const auto lines = support::split_lines(support::trim(result.err));
    return how + (lines.empty() ? "" : ", saying " + in_quotes(lines.back())) +
           (result.succeeded() ? "; a \"stream\" must go on until it is stopped, so use \"call\" for a single reading"
                               : "; try it by hand");
}

} // namespace

PowerMeter::PowerMeter(const Meter& meter, const std::filesystem::path& problem_folder, const support::Flag& cancel,
                       const Confinement& confinement)
    : m_meter(meter), m_command(command_for(meter, problem_folder, confinement)),
      m_supervisor(works_during_run() ? m_stop : cancel)
{
    if (works_during_run()) {
        m_thread = std::thread([this] { work(); });
        await_first_sample(cancel);
    } else {
        call();
    }
}

std::string PowerMeter::fault() const
{
    const std::lock_guard lock(m_mutex);
    return m_fault;
}

Reading PowerMeter::finish(const ProcessResult& run)
{
    stop();
    if (!works_during_run() && m_fault.empty()) {
        call();
    }
    if (!m_fault.empty()) {
        return {0, m_fault};
    }
    return works_during_run() ? joules_during(m_trace, m_meter.unit, run.started, run.seconds) : joules_gained(m_trace);
}

bool PowerMeter::works_during_run() const
{
    return m_meter.mode == Meter::Mode::stream || m_meter.unit == Meter::Unit::watts;
}

void PowerMeter::work() noexcept
{
    try {
        if (m_meter.mode == Meter::Mode::stream) {
            stream();
        }
        while (fault().empty()) {
            const support::Stopwatch clock;
            call();
            support::wait_readable(std::array{m_stop.descriptor()}, m_meter.interval - clock.seconds());
        }
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        fail(std::string("cannot be supervised: ") + error.what());
    }
}

void PowerMeter::call()
{
    const ProcessResult result = m_supervisor.run(m_command);
    if (!result.succeeded()) {
        fail(describe_end(result));
    } else if (const std::string complaint = record(result, result.started + result.seconds / 2); !complaint.empty()) {
        fail(complaint);
    }
}

void PowerMeter::stream()
{
    std::string pending;
    const auto take_lines = [&](const std::string& piece) {
        const double now = machine_seconds();
        pending += piece;
        const std::size_t complete = pending.rfind('\n') + 1;
        for (const std::string_view line : support::split_lines(std::string_view(pending).substr(0, complete))) {
            // Headers and the like are passed over. If readings stay away, the gap in the trace shows it.
            record({.out = std::string(line)}, now);
        }
        pending.erase(0, complete);
        if (pending.size() > k_output_limit) {
            pending.clear();
            fail("prints no line feeds; have it print one reading on each line");
        }
    };
    fail(describe_end(m_supervisor.run(m_command, [&](const ProcessResult& piece) { take_lines(piece.out); })));
}

void PowerMeter::await_first_sample(const support::Flag& cancel)
{
    std::optional<std::size_t> ready;
    for (const support::Stopwatch clock; !ready && clock.seconds() < k_timeout;) {
        ready = support::wait_readable(std::array{cancel.descriptor(), m_has_update.descriptor()},
                                       k_timeout - clock.seconds());
    }
    if (ready == 1U) {
        return;
    }
    stop();
    if (ready) {
        throw Cancelled();
    }
    fail(!m_complaint.empty()
             ? m_complaint
             : fmt::format("printed nothing in {} s; have it flush each line, as `stdbuf -oL` does", k_timeout));
}

void PowerMeter::stop() noexcept
{
    m_stop.raise();
    if (m_thread.joinable()) {
        m_thread.join();
    }
}

std::string PowerMeter::record(const ProcessResult& output, double time)
{
    const MetricSource source{
        .from = MetricSource::Regex{m_meter.pattern}, .pick = MetricSource::Pick::last, .scale = m_meter.scale};
    const std::lock_guard lock(m_mutex);
    try {
        const double value = extract_metric(source, output, {});
        if (!std::isfinite(value) || value < 0) {
            throw support::Failure(fmt::format("{} is no energy or power", value));
        }
        m_trace.push_back({time, value});
        m_has_update.raise();
        return "";
    } catch (const std::runtime_error& error) {
        m_complaint = fmt::format("printed no reading in {} ({}); have it print a number alone, or give a \"regex\"",
                                  in_quotes(support::trim(output.out)), error.what());
        return m_complaint;
    }
}

void PowerMeter::fail(const std::string& reason)
{
    const std::lock_guard lock(m_mutex);
    if (m_fault.empty()) {
        m_fault = fmt::format("the meter {} {}", in_quotes(m_command.arguments.front()), reason);
    }
    m_has_update.raise();
}

} // namespace lamarck::evaluator
