#include "tools/anomalies/traces/states.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::anomalies::traces {

bool is_runtime_state(std::string_view name)
{
    static constexpr std::array<std::string_view, 20> k_names{
        "Idle",         "idle",           "IDLE",          "Overhead",        "Scheduling",
        "Sleeping",     "Progressing",    "FetchingInput", "PushingOutput",   "Callback",
        "Initializing", "Deinitializing", "Executing",     "Unpartitioning",  "Hypervisor",
        "Nothing",      "Parallel sync",  "Building task", "Submitting task", "Throttling task submission"};
    return std::find(k_names.begin(), k_names.end(), name) != k_names.end();
}

bool TaskFilter::admits(const Task& state, StateRank rank)
{
    std::vector<Task>& tasks = m_trace.tasks;
    if (rank > m_highest) {
        m_highest = rank;
        tasks.clear();
        // Paje has no unit, but these states are StarPU's.
        m_trace.unit = "ms";
    }
    // StarPU announces a task by a state of its name that lasts no time. Without details, only this tells them apart.
    if (rank == m_highest && rank != StateRank::job && !tasks.empty()) {
        const Task& last = tasks.back();
        if (last.duration == 0 && last.start == state.start && last.type == state.type &&
            last.resource == state.resource) {
            tasks.pop_back();
        }
    }
    return rank == m_highest;
}

void Timeline::add(double time, const Opening* opening, bool ends_all)
{
    if (opening != nullptr) {
        m_openings.push_back(*opening);
    }
    m_steps.push_back({time, opening != nullptr ? static_cast<std::uint32_t>(m_openings.size()) : 0, false, ends_all});
}

void Timeline::pop(double time, Work work)
{
    const Opening late{.work = work};
    add(time, work != Work{} ? &late : nullptr, false);
    m_steps.back().is_pop = true;
}

std::size_t Timeline::replay(std::uint32_t resource, StateRank least, const Take& take)
{
    std::vector<Step> steps = std::exchange(m_steps, {});
    const std::vector<Opening> openings = std::exchange(m_openings, {});
    const auto is_earlier = [](const Step& a, const Step& b) { return a.time < b.time; };
    if (!std::is_sorted(steps.begin(), steps.end(), is_earlier)) {
        std::stable_sort(steps.begin(), steps.end(), is_earlier);
    }
    const auto is_task = [&](const Step& step) { return step.opening > 0 && openings[step.opening - 1].rank >= least; };
    std::vector<Step> open;
    for (const Step& step : steps) {
        for (bool ends = step.is_pop || step.ends_all; ends && !open.empty(); ends = step.ends_all) {
            if (is_task(open.back())) {
                const Opening& one = openings[open.back().opening - 1];
                Work work = step.is_pop && step.opening > 0 ? openings[step.opening - 1].work : Work{};
                for (std::size_t slot = 0; slot < work.size(); ++slot) {
                    work[slot] = work[slot] > 0 ? work[slot] : one.work[slot];
                }
                take({open.back().time, step.time, 0, work, one.type, resource, one.origin}, one.rank);
            }
            open.pop_back();
        }
        if (!step.is_pop) {
            open.push_back(step);
        }
    }
    return std::count_if(open.begin(), open.end(), is_task);
}

} // namespace lamarck::tools::anomalies::traces
