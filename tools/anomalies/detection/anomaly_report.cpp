#include "tools/anomalies/detection/anomaly_report.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace lamarck::tools::anomalies {
namespace {

std::vector<ResourceCounts> resource_counts_of(const Trace& trace, const Flags& flags)
{
    std::vector<ResourceCounts> resource_counts(trace.resources.size());
    for (std::size_t task = 0; task < trace.tasks.size(); ++task) {
        resource_counts[trace.tasks[task].resource].tasks.add(flags.tasks[task].is_anomalous);
    }
    std::map<std::string, models::Marks> kinds;
    for (std::size_t resource = 0; resource < resource_counts.size(); ++resource) {
        kinds[trace.resources[resource].kind].count += resource_counts[resource].tasks.count;
        kinds[trace.resources[resource].kind].marked += resource_counts[resource].tasks.marked;
    }
    for (std::size_t resource = 0; resource < resource_counts.size(); ++resource) {
        const models::Marks& own = resource_counts[resource].tasks;
        if (const models::Marks& all = kinds[trace.resources[resource].kind]; own.count > 0 && all.count > own.count) {
            resource_counts[resource].p = models::fisher_p_value(own, {all.count - own.count, all.marked - own.marked});
        }
    }
    return resource_counts;
}

Contrast contrast_of(const Trace& trace, const Flags& flags, const Cause& cause, const DetectionOptions& options)
{
    const auto is_comparable = [&](const Task& task) {
        return (cause.resources.empty() ||
                trace.resources[task.resource].kind == trace.resources[cause.resources.front()].kind) &&
               (cause.kind == Cause::Kind::stretch || !cause.stretch ||
                (task.start >= cause.stretch->from && task.start <= cause.stretch->to));
    };
    const Population tested(trace, flags, cause.symptom, options);
    Contrast contrast;
    std::vector<double> inside;
    std::vector<double> outside;
    for (std::size_t task = 0; task < trace.tasks.size(); ++task) {
        if (!tested.contains(task) || !is_comparable(trace.tasks[task])) {
            continue;
        }
        const TaskFlag& one = flags.tasks[task];
        (cause.members[task] ? contrast.inside : contrast.outside).add(one.is_anomalous);
        if (const double median = flags.group_of(task).summary.median; median > 0) {
            (cause.members[task] ? inside : outside).push_back(one.value / median);
        }
        if (cause.members[task] && one.is_anomalous) {
            contrast.lost += trace.tasks[task].duration - flags.usual_duration(trace, task);
        }
    }
    if (const double usual = outside.empty() ? 0 : models::median(outside); usual > 0 && !inside.empty()) {
        contrast.slowdown = models::median(inside) / usual;
    }
    return contrast;
}

bool has_unexplained_mode(const std::vector<models::Mode>& modes, const Flags& flags, const Group& group,
                          const std::vector<Cause>& causes, const DetectionOptions& options)
{
    const auto share_in_causes = [&](const models::Mode& mode) {
        models::Marks marks;
        for (const std::uint32_t task : group.tasks) {
            const TaskFlag& one = flags.tasks[task];
            if (one.is_compared && one.value >= group.values[mode.first] &&
                one.value <= group.values[mode.first + mode.count - 1]) {
                marks.add(
                    std::any_of(causes.begin(), causes.end(), [&](const Cause& cause) { return cause.members[task]; }));
            }
        }
        return marks.marked / marks.count;
    };
    if (modes.size() < 2) {
        return false;
    }
    const double needed =
        std::max(options.min_share_of_mode, share_in_causes(modes.front()) + options.min_lead_over_fastest);
    return std::any_of(modes.begin() + 1, modes.end(),
                       [&](const models::Mode& mode) { return share_in_causes(mode) < needed; });
}

std::vector<Idleness> idleness_of(const Trace& trace, const Occupancy& occupancy, const DetectionOptions& options)
{
    std::map<std::string, std::vector<std::uint32_t>> kinds;
    for (std::uint32_t resource = 0; resource < occupancy.idle.size(); ++resource) {
        kinds[trace.resources[resource].kind].push_back(resource);
    }
    std::vector<Idleness> found;
    for (auto& [kind, resources] : kinds) {
        std::vector<double> shares;
        for (const std::uint32_t resource : resources) {
            shares.push_back(occupancy.idle[resource]);
        }
        Idleness one{kind, models::mean(shares), models::median(shares), std::move(resources)};
        std::erase_if(one.idlest, [&](std::uint32_t resource) {
            return occupancy.idle[resource] < one.median + options.min_idle_excess;
        });
        if (one.mean >= options.min_idle_share || !one.idlest.empty()) {
            found.push_back(std::move(one));
        }
    }
    return found;
}

} // namespace

AnomalyReport::AnomalyReport(Trace read, Method chosen)
    : trace(std::move(read)), method(std::move(chosen)), flags(flag_tasks(trace, method)),
      occupancy(occupancy_of(trace)), resource_counts(resource_counts_of(trace, flags)),
      causes(find_causes(trace, flags, occupancy, method.options)),
      idleness(idleness_of(trace, occupancy, method.options))
{
    for (const Cause& cause : causes) {
        contrasts.push_back(contrast_of(trace, flags, cause, method.options));
    }
    for (const std::size_t index : groups_by_time()) {
        const Group& group = flags.groups[index];
        if (!group.is_confounded() && group.time >= method.options.min_share_for_modes * flags.time) {
            if (auto modes = models::find_modes(group.values);
                has_unexplained_mode(modes, flags, group, causes, method.options)) {
                multimodal.push_back({index, std::move(modes)});
            }
        }
    }
}

std::vector<std::size_t> AnomalyReport::worst(std::size_t count) const
{
    std::vector<std::pair<double, std::size_t>> savings;
    for (std::size_t task = 0; task < trace.tasks.size(); ++task) {
        if (flags.tasks[task].is_anomalous) {
            savings.emplace_back(flags.usual_duration(trace, task) - trace.tasks[task].duration, task);
        }
    }
    std::vector<std::size_t> tasks(std::min(count, savings.size()));
    const auto end = savings.begin() + static_cast<std::ptrdiff_t>(tasks.size());
    std::partial_sort(savings.begin(), end, savings.end());
    std::transform(savings.begin(), end, tasks.begin(), [](const auto& one) { return one.second; });
    return tasks;
}

std::vector<std::size_t> AnomalyReport::groups_by_time() const
{
    std::vector<std::size_t> order(flags.groups.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return flags.groups[a].time > flags.groups[b].time; });
    return order;
}

} // namespace lamarck::tools::anomalies
