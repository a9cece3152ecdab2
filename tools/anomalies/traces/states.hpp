#pragma once

#include "tools/anomalies/traces/builder.hpp"

/// From states, which also record what the runtime does, to tasks.
namespace lamarck::tools::anomalies::traces {

constexpr std::string_view k_worker_state = "Worker State";

/// `Idle`, `Scheduling` and the other states of StarPU's own.
bool is_runtime_state(std::string_view name);

/// How likely a state is to be a task. Only the states of the highest rank in a trace count as tasks.
enum class StateRank : std::uint8_t {
    state,
    worker_state,
    job, ///< A worker's state with the details of a job.
};

class TaskFilter {
public:
    explicit TaskFilter(TraceBuilder& builder) : m_trace(builder.trace()) {}

    /// Whether the state is to be added as a task. Also removes earlier tasks that turn out to be none, such as those
    /// of a lower rank.
    bool admits(const Task& state, StateRank rank);

private:
    Trace& m_trace;
    StateRank m_highest = StateRank::state;
};

/// The beginnings and ends of nested states on one resource, in any order.
class Timeline {
public:
    struct Opening {
        std::uint32_t type = 0;
        std::uint32_t origin = 0;
        Work work{};
        StateRank rank = StateRank::state;
    };

    using Take = std::function<void(const Task& without_duration, StateRank rank)>;

    /// `opening` is null for a state that is no task.
    void push(double time, const Opening* opening) { add(time, opening, false); }
    /// Ends all open states first.
    void set(double time, const Opening* opening) { add(time, opening, true); }
    /// Does nothing where no state is open. Sizes that are known only now replace those of the opening.
    void pop(double time, Work work = {});

    /// Calls `take` for each state of at least the rank `least` as it ends, and returns how many of these never end.
    /// The timeline is empty afterwards.
    std::size_t replay(std::uint32_t resource, StateRank least, const Take& take);

private:
    struct Step {
        double time;
        /// An index into m_openings, counted from 1; 0 for none. A pop uses it only for its work.
        std::uint32_t opening;
        bool is_pop;
        bool ends_all;
    };

    void add(double time, const Opening* opening, bool ends_all);

    std::vector<Step> m_steps;
    std::vector<Opening> m_openings;
};

} // namespace lamarck::tools::anomalies::traces
