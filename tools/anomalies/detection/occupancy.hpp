#pragma once

#include "tools/anomalies/traces/trace.hpp"

namespace lamarck::tools::anomalies {

/// True for a task such as `main`, which encloses others and lasts over half the trace. It does not make its resource
/// busy.
bool is_wrapper_task(const traces::Trace& trace, std::size_t task);

struct Occupancy {
    std::vector<double> idle; ///< For each resource, the share of the trace's span in which it ran no task.
    std::vector<float> gaps;  ///< For each task, how long its resource had been idle. Infinite for its first.
};

/// Empty for a trace without times, and for a database, which does not record what else the nodes did.
Occupancy occupancy_of(const traces::Trace& trace);

} // namespace lamarck::tools::anomalies
