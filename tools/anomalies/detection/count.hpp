#pragma once

#include "problems/stage.hpp"

namespace lamarck::tools::anomalies {

/// Implements problems::AnomalyCounter. Throws Failure if the trace is cut short.
std::size_t count_anomalies(const std::filesystem::path& trace, const problems::MetricSource::Anomalies& source);

} // namespace lamarck::tools::anomalies
