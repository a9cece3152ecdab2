#pragma once

#include "results/selection.hpp"
#include "tools/anomalies/traces/trace.hpp"

namespace lamarck::tools::anomalies::traces {

/// The runs that worked, as tasks on nodes whose duration is a metric, or its inverse if the search maximises it.
/// The searches follow one another in time. A trial's only run is left out. Throws InputError if no run remains.
Trace stored_runs(const results::Reader& reader, const results::Selection& selection, const std::string& metric);

} // namespace lamarck::tools::anomalies::traces
