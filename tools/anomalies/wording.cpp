#include "tools/anomalies/wording.hpp"

#include "html/markup.hpp"
#include "html/scale.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/anomalies/phrases.hpp"
#include "tools/anomalies/traces/builder.hpp"
#include "tools/anomalies/traces/read.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::anomalies {
using html::counted;
using traces::Trace;
namespace {

constexpr std::size_t k_most_modes_reported = 5;

/// A mode this many times faster than the main one cannot have done the same work.
constexpr double k_implausible_speed_up = 5;

std::string whole(double count)
{
    return support::with_separators(static_cast<std::uint64_t>(count));
}

/// Says "time units" if the unit is unknown, since a bare number is unclear in a sentence.
std::string amount(double value, const std::string& unit)
{
    return with_unit(value, unit.empty() ? "time units" : unit);
}

std::string rate_of(const models::Marks& marks)
{
    return fmt::format("{} of {} ({})", whole(marks.marked), whole(marks.count),
                       percent(marks.marked / std::max(marks.count, 1.0)));
}

std::vector<std::string> resource_names(const Trace& trace, const std::vector<std::uint32_t>& resources)
{
    std::vector<std::string> names;
    names.reserve(resources.size());
    for (const std::uint32_t resource : resources) {
        names.push_back(trace.resources[resource].name);
    }
    return names;
}

/// `on CPU2 from 10 to 20 ms`.
std::string place_of(const AnomalyReport& report, const Cause& cause)
{
    std::vector<std::string> parts;
    if (cause.kind == Cause::Kind::resource) {
        parts.push_back("on " + format_list(resource_names(report.trace, cause.resources)));
    } else if (cause.kind == Cause::Kind::warm_up) {
        parts.emplace_back(std::isinf(cause.gap) ? "the first time that a resource runs their type"
                                                 : "after idle gaps");
    }
    if (cause.stretch) {
        parts.push_back(fmt::format("from {} to {} {}", format_time(report.trace, cause.stretch->from),
                                    format_time(report.trace, cause.stretch->to), report.trace.time_unit()));
    }
    return std::string(support::trim(support::join(parts, " ")));
}

std::string evidence_of(const AnomalyReport& report, std::size_t index)
{
    const Cause& cause = report.causes[index];
    const Contrast& contrast = report.contrasts[index];
    const bool is_resource = cause.kind == Cause::Kind::resource;
    const bool is_stretch = cause.kind == Cause::Kind::stretch;
    const std::string kind = is_resource ? report.trace.resources[cause.resources.front()].kind : "";
    const std::string these = is_resource  ? "there"
                              : is_stretch ? "that start then"
                              : std::isinf(cause.gap)
                                  ? "that come first"
                                  : fmt::format("that follow a gap of over {:g}× their usual duration", cause.gap);
    const std::string others = !is_resource                         ? "for the rest"
                               : kind == "node" || kind == "worker" ? fmt::format("on the other {}s", kind)
                                                                    : fmt::format("on the other {} resources", kind);
    std::string text;
    if (cause.symptom == Symptom::slowness) {
        // Where only some types are slow, the median hides it.
        const bool shows_in_median = contrast.slowdown >= 1.05;
        text = fmt::format("The {} {} take {:.3g} times as long as {}, {}.",
                           counted(static_cast<std::size_t>(contrast.inside.count), noun_of(report)), these,
                           shows_in_median ? contrast.slowdown.value_or(1) : std::exp(cause.shift),
                           is_resource ? "those " + others : "the rest",
                           shows_in_median ? "by the median" : "on average, though most are no slower");
    } else {
        text = fmt::format("Of the {}s {}, {} are anomalous, against {} {}.", noun_of(report), these,
                           rate_of(contrast.inside), rate_of(contrast.outside), others);
        text += contrast.slowdown >= 1.05
                    ? fmt::format(" Their median is {:.3g} times as long.", contrast.slowdown.value_or(1))
                    : "";
        text += contrast.lost > 0 ? fmt::format(" These anomalies lose {}, or {} of all {}s' time.",
                                                amount(contrast.lost, report.trace.unit),
                                                percent(contrast.lost / report.flags.time), noun_of(report))
                                  : "";
    }
    const std::string p =
        cause.log_p < std::log(1e-12) ? "p < 1e-12" : fmt::format("p = {:.2g}", std::exp(cause.log_p));
    return text + fmt::format(" That is beyond chance: {}, corrected for {}.", p,
                              is_resource  ? counted(static_cast<std::size_t>(cause.candidates), "resource")
                              : is_stretch ? "all possible stretches"
                                           : "the gap lengths tried");
}

/// Resources are named like `3_CPU0` or `rank 3/worker 0`.
std::string pattern_among(const std::vector<std::string>& names)
{
    std::set<std::string> nodes;
    std::set<std::string> places;
    for (const std::string& name : names) {
        const std::size_t mark = name.find_first_of("_/");
        if (names.size() < 2 || mark == std::string::npos) {
            return "";
        }
        nodes.insert(name.substr(0, mark));
        places.insert(name.substr(mark + 1));
    }
    if (places.size() == 1 && !support::parse_integer(*places.begin())) {
        return fmt::format("It is {} on each of these nodes, so the cause is in the set-up. ", *places.begin());
    }
    return nodes.size() == 1 && !traces::device_in(*places.begin()).empty()
               ? fmt::format("All are on node {}: look for another job there, or run without it. ", *nodes.begin())
               : "";
}

std::string advice_on_resources(const Trace& trace, const Cause& cause)
{
    const std::string& kind = trace.resources[cause.resources.front()].kind;
    const std::string pattern = pattern_among(resource_names(trace, cause.resources));
    if (kind == "node") {
        return "Look for other jobs and for throttling there, or leave it out with Slurm's --exclude. Measure again "
               "what it has measured.";
    }
    if (const std::string device = traces::device_in(kind); kind == "device" || (!device.empty() && device != "CPU")) {
        return pattern +
               "Compare the devices' clocks, power limits and temperatures, look for other processes on them, "
               "and give the thread that drives each a core of its own.";
    }
    return pattern +
           "Something probably shares the core. Pin helper threads (submission, MPI, I/O) to a core of their "
           "own; in StarPU, with STARPU_MAIN_THREAD_BIND=1 and STARPU_MPI_THREAD_CPUID. If that does not help, "
           "look at its interrupts and its clock.";
}

std::string advice_on(const Trace& trace, const Cause& cause)
{
    if (cause.kind == Cause::Kind::resource) {
        return advice_on_resources(trace, cause);
    }
    if (cause.kind == Cause::Kind::stretch) {
        return trace.is_database() ? "Look for what else ran then, and repeat what was measured in that stretch."
                                   : "Trace again. If the stretch moves or goes, something else ran then, or the clock "
                                     "dropped. If it stays, look at what that phase does: I/O, communication, "
                                     "first touches of memory, larger tasks.";
    }
    return std::isinf(cause.gap)
               ? "This looks like warm-up: libraries load and memory is first touched. Run each kernel once before "
                 "timing."
               : "This looks like warm-up: clocks and caches cool while a resource waits. Keep it fed with prefetching "
                 "or a "
                 "deeper queue, or fix its clock (the performance governor, nvidia-smi --lock-gpu-clocks).";
}

} // namespace

Finding finding_on_cause(const AnomalyReport& report, std::size_t cause)
{
    const Cause& found = report.causes[cause];
    const std::string what = found.symptom == Symptom::anomalies ? "Anomalies concentrate"
                             : report.trace.is_database()        ? "Runs are slower"
                                                                 : "Tasks are slower";
    return {what + " " + place_of(report, found), evidence_of(report, cause), advice_on(report.trace, found)};
}

Finding finding_on_modes(const AnomalyReport& report, const Multimodal& found)
{
    const Group& group = report.flags.groups[found.group];
    std::vector<std::string> parts;
    parts.reserve(found.modes.size());
    for (const models::Mode& mode : found.modes) {
        parts.push_back(fmt::format("{} near {}", counted(mode.count, noun_of(report)),
                                    with_unit(mode.median, unit_of(report, group))));
    }
    const bool is_too_fast = found.modes.front().median * k_implausible_speed_up < group.summary.median;
    return {
        fmt::format("{} has {} modes", name_of(report, group), found.modes.size()),
        fmt::format("There are {}. One threshold does not describe them.", format_list(parts)),
        report.trace.is_database()
            ? "Something differs between runs of one configuration. Pin the threads, and fix the memory's placement."
        : is_too_fast ? "The fastest are too fast for the same work. They may be smaller or return early; on a device, "
                        "they may be asynchronous launches whose time falls to a later task."
                      : std::string("Look for what parts them, such as size, cached data or a remote NUMA node, and "
                                    "give them different names.") +
                            (group.is_relative ? "" : " If it is their size, record it and pass it with --work.")};
}

std::optional<Finding> finding_on_sizes(const AnomalyReport& report)
{
    std::vector<std::string> names;
    std::set<std::string> columns;
    for (const std::size_t index : report.groups_by_time()) {
        if (const Group& group = report.flags.groups[index]; group.size_model && group.is_confounded()) {
            names.push_back(name_of(report, group));
            columns.insert(report.trace.work_columns.at(group.size_model->column));
        }
    }
    if (names.empty()) {
        return std::nullopt;
    }
    return Finding{
        "Tasks of one type differ in size",
        fmt::format(
            "The durations of {} follow {}. One threshold then flags large tasks and misses slow small ones, so "
            "these were left out of the search for causes.",
            format_list(names), format_list({columns.begin(), columns.end()})),
        fmt::format("Run again with --work {}.",
                    columns.size() == 1 ? support::shell_quote(*columns.begin()) : traces::k_any_work)};
}

std::optional<Finding> finding_on_idleness(const AnomalyReport& report)
{
    std::vector<std::string> sentences;
    bool is_uneven = false;
    for (const Idleness& one : report.idleness) {
        std::vector<std::string> idlest = resource_names(report.trace, one.idlest);
        for (std::size_t index = 0; index < idlest.size(); ++index) {
            idlest[index] += fmt::format(" ({})", percent(report.occupancy.idle[one.idlest[index]]));
        }
        sentences.push_back(fmt::format(
            "{} run no task for {} of the time{}.", one.kind == "worker" ? "The workers" : one.kind + " resources",
            percent(one.mean), idlest.empty() ? "" : ", most of all " + format_list(idlest)));
        is_uneven = is_uneven || !idlest.empty();
    }
    if (sentences.empty()) {
        return std::nullopt;
    }
    return Finding{is_uneven ? "The load is uneven" : "Resources are often idle", support::join(sentences, " "),
                   is_uneven ? "Distribute the work differently, or let idle resources steal it."
                             : "Offer more parallelism with smaller tasks, give the critical path priority, or use "
                               "fewer resources."};
}

std::vector<Finding> all_findings(const AnomalyReport& report)
{
    std::vector<Finding> all;
    all.reserve(report.causes.size());
    for (std::size_t cause = 0; cause < report.causes.size(); ++cause) {
        all.push_back(finding_on_cause(report, cause));
    }
    for (std::size_t index = 0; index < std::min(report.multimodal.size(), k_most_modes_reported); ++index) {
        all.push_back(finding_on_modes(report, report.multimodal[index]));
    }
    for (const auto& other : {finding_on_sizes(report), finding_on_idleness(report)}) {
        if (other) {
            all.push_back(*other);
        }
    }
    return all;
}

std::string summary_line(const AnomalyReport& report)
{
    const std::size_t count = report.flags.anomalies;
    return fmt::format("{} of {} {} anomalous ({})", support::with_separators(count),
                       counted(report.trace.tasks.size(), noun_of(report)),
                       count == 1 || report.trace.tasks.size() == 1 ? "is" : "are",
                       percent(static_cast<double>(count) / static_cast<double>(report.trace.tasks.size())));
}

std::string describe_method(const AnomalyReport& report)
{
    const Trace& trace = report.trace;
    const std::string span = trace.has_times ? " over " + amount(trace.end - trace.begin, trace.time_unit()) : "";
    const std::vector<Group>& groups = report.flags.groups;
    const bool has_curves = std::any_of(groups.begin(), groups.end(), [](const Group& one) { return one.is_relative; });
    const std::string sizes = has_curves                ? ", after allowing for size"
                              : report.method.uses_work ? ". No type has enough different sizes to allow for them"
                                                        : "";
    const std::string scope = trace.is_database() ? "where a run's duration is its " + trace.types.front() +
                                                        " over that of its configuration's other runs"
                                                  : "within each type and kind of resource" + sizes;
    return fmt::format("{}{}. The rule is {}, {}.",
                       counted(trace.resources.size(), trace.is_database() ? "node" : "resource"), span,
                       report.method.rule.text(), scope);
}

std::string no_cause_message(const AnomalyReport& report)
{
    const std::string where = !report.trace.has_times      ? "on a resource"
                              : report.trace.is_database() ? "on a node or in a stretch of time"
                                                           : "on a resource, in a stretch of time or after idle gaps";
    return fmt::format("Beyond chance, slow {}s do not gather {}.", noun_of(report), where);
}

} // namespace lamarck::tools::anomalies
