#pragma once

#include "problems/stage.hpp"

namespace lamarck::evaluator {

/// The program calls this early in main(). In a Step it never returns, but evaluates what the coordinator sends, as a
/// worker thread does on one machine. So the node's own topology, meters and clock count, and its supervisors enforce
/// the limits.
void serve_if_agent(int argc, const char* const* argv, problems::AnomalyCounter count_anomalies);

} // namespace lamarck::evaluator
