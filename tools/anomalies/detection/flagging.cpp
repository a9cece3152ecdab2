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

std::optional<SizeModel> best_size_model(const Trace& trace, const Group& group, const Method& method)
{
    std::optional<SizeModel> best;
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
        // Unless the user asks for them, sizes are reported only where they clearly matter.
        const bool matters = curve && curve->explained() >= method.options.min_size_explained &&
                             curve->exponent() > 0 && sizes.size() >= method.options.min_sized_tasks;
        if (curve && (method.uses_work || matters) && (!best || curve->explained() > best->curve.explained())) {
            best = SizeModel{column, *curve};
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
    const double work = task.work.at(group.size_model ? group.size_model->column : 0);
    return group.size_model && work > 0 ? group.size_model->curve.duration_at(work) : work;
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

void flag_group(const Trace& trace, const Method& method, std::uint32_t number, Flags& flags)
{
    const problems::AnomalyRule& rule = method.rule;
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
    if (group.is_relative && group.size_model) {
        group.threshold = std::max(group.threshold, method.options.min_ratio_to_curve * group.summary.median);
    }
    const double slack = k_equal_within * group.summary.median + (group.is_relative ? 0 : trace.rounding);
    for (const std::uint32_t task : group.tasks) {
        TaskFlag& one = flags.tasks[task];
        one.is_anomalous = one.is_compared && (rule.is_inclusive() ? one.value >= group.threshold - slack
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
        group.size_model = trace.is_database() ? std::nullopt : best_size_model(trace, group, method);
        group.is_relative = trace.is_database() || (group.size_model && method.uses_work);
        flags.time += group.time;
        flags.has_several_kinds = flags.has_several_kinds || group.kind != flags.groups.front().kind;
        flag_group(trace, method, number, flags);
    }
    return flags;
}

} // namespace lamarck::tools::anomalies
