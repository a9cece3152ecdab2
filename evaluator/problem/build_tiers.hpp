#pragma once

#include "evaluator/problem/resolved_problem.hpp"

namespace lamarck::evaluator {

/// The parameters, grouped by the first stage that depends on them, so that a sweep can run each build's configurations
/// in a row.
std::vector<std::vector<std::string>> build_tiers(const ResolvedProblem& resolved);

} // namespace lamarck::evaluator
