#include "tools/anomalies/detection/flagging.hpp"

#include "models/inference.hpp"
#include "models/summary.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

namespace lamarck::tools::anomalies {
namespace {

constexpr double k_equal_within = 1e-6;

/// No curve is exact, so one that fits almost perfectly must not make anomalies of its own errors.
constexpr double k_least_excess_over_curve = 1.02;

// Sizes that nobody asked about are brought up only where they plainly matter.
constexpr double k_blurring_share = 0.3;
constexpr std::size_t k_fewest_blurred = 20;

std::vector<Group> form_groups(const Trace& trace)
{
    std::map<std::string, std::uint64_t> kind_numbers;
    std::vector<std::uint64_t> kinds;
    kinds.reserve(trace.resources.size());
    for (const traces::Resource& resource : trace.resources) {
        kinds.push_back(kind_numbers.try_emplace(resource.kind, kind_numbers.size()).first->second);
    }
    std::vector<Group> groups;
    std::unordered_map<std::uint64_t, std::size_t> places;
    for (std::uint32_t index = 0; index < trace.tasks.size(); ++index) {
        const Task& task = trace.tasks[index];
        const auto [place, is_new] = places.try_emplace(kinds[task.resource] << 32U | task.type, groups.size());
        if (is_new) {
            groups.push_back({task.type, trace.resources[task.resource].kind});
        }
        groups[place->second].tasks.push_back(index);
        groups[place->second].time += task.duration;
    }
    std::sort(groups.begin(), groups.end(), [&](const Group& a, const Group& b) {
        return std::tie(trace.types[a.type], a.kind) < std::tie(trace.types[b.type], b.kind);
    });
    return groups;
}

std::optional<Sizing> best_sizing(const Trace& trace, const Group& group, bool is_wanted)
{
    std::optional<Sizing> best;
    for (std::size_t column = 0; column < trace.work_columns.size(); ++column) {
        if (trace.work_columns.at(column).empty()) {
            continue;
        }
        std::vector<double> sizes;
        std::vector<double> durations;
        for (const std::uint32_t task : group.tasks) {
            sizes.push_back(trace.tasks[task].work.at(column));
            durations.push_back(trace.tasks[task].duration);
        }
        const auto curve = models::SizeCurve::fit(sizes, durations);
        const bool matters = curve && curve->explained() >= k_blurring_share && curve->exponent() > 0 &&
                             sizes.size() >= k_fewest_blurred;
        if (curve && (is_wanted || matters) && (!best || curve->explained() > best->curve.explained())) {
            best = Sizing{column, *curve};
        }
    }
    return best;
}

/// What a task's duration is divided by; zero if it is unknown.
double divisor_of(const Group& group, const Task& task)
{
    if (!group.is_relative) {
        return 1;
    }
    const double work = task.work.at(group.sizing ? group.sizing->column : 0);
    return group.sizing && work > 0 ? group.sizing->curve.duration_at(work) : work;
}

problems::DurationSummary summary_of(const std::vector<double>& values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = models::mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return {.n = count,
            .mean = mean,
            .sd = std::sqrt(squares / std::max(count - 1, 1.0)),
            .q1 = models::quantile(values, 0.25),
            .median = models::median(values),
            .q3 = models::quantile(values, 0.75),
            .mad = models::robust_spread(values),
            .p90 = models::quantile(values, 0.9),
            .p95 = models::quantile(values, 0.95),
            .p99 = models::quantile(values, 0.99)};
}

void judge_group(const Trace& trace, const problems::AnomalyRule& rule, std::uint32_t number, Flags& flags)
{
    Group& group = flags.groups[number];
    for (const std::uint32_t task : group.tasks) {
        const double divisor = divisor_of(group, trace.tasks[task]);
        flags.tasks[task] = {divisor > 0 ? trace.tasks[task].duration / divisor : 0, number, divisor > 0};
        if (divisor > 0) {
            group.values.push_back(flags.tasks[task].value);
        }
    }
    if (group.values.empty()) {
        return;
    }
    std::sort(group.values.begin(), group.values.end());
    group.summary = summary_of(group.values);
    group.threshold = rule.threshold(group.summary);
    if (group.is_relative && group.sizing) {
        group.threshold = std::max(group.threshold, k_least_excess_over_curve * group.summary.median);
    }
    const double slack = k_equal_within * group.summary.median + (group.is_relative ? 0 : trace.rounding);
    for (const std::uint32_t task : group.tasks) {
        TaskFlag& one = flags.tasks[task];
        one.is_anomalous = one.is_judged && (rule.is_inclusive() ? one.value >= group.threshold - slack
                                                                 : one.value > group.threshold + slack);
        group.anomalies += one.is_anomalous ? 1 : 0;
    }
    flags.anomalies += group.anomalies;
}

} // namespace

double Flags::usual_duration(const Trace& trace, std::size_t task) const
{
    return group_of(task).summary.median * divisor_of(group_of(task), trace.tasks[task]);
}

Flags flag_tasks(const Trace& trace, const Method& method)
{
    Flags flags{form_groups(trace), std::vector<TaskFlag>(trace.tasks.size())};
    for (std::uint32_t number = 0; number < flags.groups.size(); ++number) {
        Group& group = flags.groups[number];
        group.sizing = trace.is_database() ? std::nullopt : best_sizing(trace, group, method.uses_work);
        group.is_relative = trace.is_database() || (group.sizing && method.uses_work);
        flags.time += group.time;
        flags.has_several_kinds = flags.has_several_kinds || group.kind != flags.groups.front().kind;
        judge_group(trace, method.rule, number, flags);
    }
    return flags;
}

} // namespace lamarck::tools::anomalies
