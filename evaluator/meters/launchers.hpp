#pragma once

#include "problems/stage.hpp"

namespace lamarck::evaluator {

/// Throws InputError, without a place, if the metric is taken on this machine while the command begins with a
/// launcher that has the work done elsewhere, or the stage takes several nodes.
void refuse_launcher(const problems::MetricSource& metric, const problems::Stage& stage,
                     const std::vector<std::string>& command);

} // namespace lamarck::evaluator
