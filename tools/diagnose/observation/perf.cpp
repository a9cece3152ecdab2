#include "tools/diagnose/observation/perf.hpp"

#include "evaluator/meters/events.hpp"
#include "support/files.hpp"
#include "support/input/line_stream.hpp"
#include "support/text.hpp"
#include "tools/diagnose/readers/imported.hpp"
#include "tools/diagnose/readers/perf_data.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
using project::Words;
using project::operator+; // NOLINT(misc-unused-using-decls): it overlooks the uses of operators.
namespace {

constexpr double k_ticks_wanted = 3000;
constexpr double k_least_tick_nanoseconds = 500'000;
constexpr double k_counter_samples_wanted = 1000;
constexpr std::uint64_t k_most_script_bytes = std::uint64_t{8} << 30U;

/// perf's own syntax for an event with a period and a name. It takes modifiers only behind the last slash.
std::string event_option(const Event& event, double period)
{
    const evaluator::EventCode code = evaluator::countable_event(event.name);
    const std::size_t slash = event.name.rfind('/');
    const std::string start = slash == std::string::npos ? event.name.substr(0, event.name.find(':')) + "/"
                                                         : event.name.substr(0, slash) + ",";
    return fmt::format("--event={}period={:.0f},name='{}'/{}", start, std::max(period, 1.0), event.metric,
                       !code.counts_kernel ? "u"
                       : !code.counts_user ? "k"
                                           : "");
}

std::string clock_option(double nanoseconds)
{
    return event_option({std::string(k_clock_event), "cpu-clock"}, nanoseconds);
}

} // namespace

std::vector<Event> choose_events(const std::vector<std::string>& wanted)
{
    std::vector<Event> events;
    std::vector<evaluator::EventCode> codes;
    const auto add = [&](const std::string& text) {
        const std::size_t equals = text.find('=') < text.find('/') ? text.find('=') : std::string::npos;
        const Event event{metric_name(text.substr(0, equals)), text.substr(equals + 1)};
        if (event.metric.empty() || event.metric == k_clock_event) {
            throw support::InputError("give the metric another name, as in stalls=stalled-cycles-backend");
        }
        if (std::none_of(events.begin(), events.end(),
                         [&](const Event& other) { return other.metric == event.metric; })) {
            std::vector<evaluator::EventCode> more = codes;
            more.push_back(evaluator::countable_event(event.name));
            if (!evaluator::fit_together(more)) {
                throw support::InputError("the machine cannot count it beside the events before it; leave one out");
            }
            codes = std::move(more);
            events.push_back(event);
        }
    };
    for (const std::string& text : wanted) {
        try {
            add(text);
        } catch (const support::InputError& error) {
            throw support::InputError(fmt::format("--event {}: {}", text, error.what()));
        }
    }
    for (const char* usual : {"page-faults", "context-switches", "cycles", "instructions", "stalled-cycles-backend",
                              "cache-misses", "branch-misses"}) {
        try {
            add(usual);
        } catch (const support::InputError&) { // Rules then lack the metric.
        }
    }
    return events;
}

Sampler::Sampler(project::ScratchDir& scratch) : m_scratch(scratch), m_folder(scratch.fresh("perf"))
{
    if (!evaluator::find_program("perf", evaluator::current_environment())) {
        m_obstacle =
            "perf is not on the PATH; install it (Debian: linux-perf, Ubuntu: linux-tools-generic, Red Hat: perf)";
        return;
    }
    try {
        m_sees_kernel = evaluator::countable_event("cpu-clock").counts_kernel;
    } catch (const support::InputError& error) {
        m_obstacle = error.what();
        return;
    }
    // A large buffer loses no stacks on a busy machine, but may be more than a user can lock. Old versions know
    // neither of the long options, and new kernels refuse a user who asks for their part of a stack.
    const std::string modern = m_sees_kernel ? "--no-bpf-event" : "--no-bpf-event --user-callchains";
    evaluator::ProcessResult result;
    for (const std::string& options : Words{modern + " -m 8M", modern + " -m 2M", modern, "-m 2M", ""}) {
        m_options = support::split_words(options);
        result = scratch.run(record({clock_option(k_least_tick_nanoseconds)}) + Words{"true"}, m_folder);
        if (result.succeeded()) {
            return;
        }
    }
    m_obstacle = fmt::format("`perf record` fails with \"{}\"; it needs a kernel.perf_event_paranoid of at most 2, and "
                             "a perf that fits the kernel",
                             support::join(support::split_words(result.err.substr(0, 300)), " "));
}

Words Sampler::record(const Words& events) const
{
    // Libraries lack frame pointers, so each sample takes a copy of the stack, to be unwound by their tables.
    return Words{"perf",
                 "record",
                 "--no-buildid",
                 "--no-buildid-cache",
                 "--switch-events",
                 "--call-graph=dwarf,16384",
                 "--output",
                 m_folder / "perf.data"} +
           m_options + events + Words{"--"};
}

Words Sampler::prefix(const std::vector<Event>& events, const problems::Metrics& totals) const
{
    Words options{clock_option(std::max(totals.at("cpu_time") * 1e9 / k_ticks_wanted, k_least_tick_nanoseconds))};
    options.reserve(events.size() + 1);
    for (const Event& event : events) {
        options.push_back(event_option(event, totals.at("total_" + event.metric) / k_counter_samples_wanted));
    }
    return record(options);
}

Profile Sampler::read(const evaluator::Confinement& confinement) const
{
    std::string data = support::read_file(m_folder / "perf.data", k_most_script_bytes);
    forget_mappings_at_exec(data);
    support::write_file(m_folder / "perf.data", data);
    // Without DEBUGINFOD_URLS, perf asks no server for symbols.
    project::require_success(
        m_scratch.run({"sh", "-c",
                       "DEBUGINFOD_URLS= perf script -i perf.data --no-inline --show-switch-events "
                       "--show-mmap-events -F pid,tid,time,period,event,ip,sym,dso >script"},
                      m_folder, &confinement),
        "`perf script`", "see whether the work folder has room, and whether perf can unwind stacks");
    support::LineStream script(m_folder / "script", k_most_script_bytes);
    Profile profile = read_profile(script, m_sees_kernel);
    for (Frame& frame : profile.frames) {
        frame.module = confinement.actual_path(frame.module);
    }
    return profile;
}

} // namespace lamarck::tools::diagnose
