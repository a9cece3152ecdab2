#pragma once

#include "evaluator/plan/plan.hpp"
#include "evaluator/process/environment.hpp"

namespace lamarck::evaluator {

/// Turns the stage's `nodes`, `placement`, `huge_pages` and `launcher` into the plan's variables and arguments, and
/// unsets the `inherited` OpenMP variables that could override the stage's. Where the machine cannot give what the
/// values ask for, the plan's command becomes one that says why and fails. Throws only like usable_topology().
void add_launch_settings(StagePlan& plan, const problems::Assignment& values, const Environment& inherited);

} // namespace lamarck::evaluator
