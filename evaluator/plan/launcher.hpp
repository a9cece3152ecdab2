#pragma once

#include "evaluator/plan/plan.hpp"

namespace lamarck::evaluator {

/// Makes the plan start its command through the launcher. The variables move into the arguments, so that they reach
/// the command wherever it runs and do not act on the launcher.
void apply_launcher(const problems::Launcher& launcher, const problems::Assignment& values, StagePlan& plan);

} // namespace lamarck::evaluator
