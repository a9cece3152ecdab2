#include "tools/anomalies/detection/occupancy.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::tools::anomalies {

bool is_wrapper_task(const traces::Trace& trace, std::size_t task)
{
    const traces::Task& one = trace.tasks[task];
    return task + 1 < trace.tasks.size() && one.encloses(trace.tasks[task + 1]) &&
           2 * (one.end - one.start) > trace.end - trace.begin;
}

Occupancy occupancy_of(const traces::Trace& trace)
{
    if (!trace.has_times || trace.is_database() || !(trace.end > trace.begin)) {
        return {};
    }
    Occupancy result{std::vector(trace.resources.size(), 1.0), std::vector<float>(trace.tasks.size())};
    double busy_until = -HUGE_VAL;
    for (std::size_t index = 0; index < trace.tasks.size(); ++index) {
        const traces::Task& task = trace.tasks[index];
        if (index > 0 && trace.tasks[index - 1].resource != task.resource) {
            busy_until = -HUGE_VAL;
        }
        const bool is_first_child =
            index > 0 && trace.tasks[index - 1].encloses(task) && !is_wrapper_task(trace, index - 1);
        result.gaps[index] =
            is_first_child ? result.gaps[index - 1] : static_cast<float>(std::max(0.0, task.start - busy_until));
        if (task.end > busy_until && !is_wrapper_task(trace, index)) {
            double& idle = result.idle[task.resource];
            idle = std::max(0.0, idle - (task.end - std::max(task.start, busy_until)) / (trace.end - trace.begin));
            busy_until = task.end;
        }
    }
    return result;
}

} // namespace lamarck::tools::anomalies
