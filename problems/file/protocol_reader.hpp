#pragma once

#include "problems/problem.hpp"

namespace lamarck::problems {

/// Reads `repetitions`, `warmup`, `cutoff`, `output` and `confirm`. Throws InputError.
Protocol read_protocol(const Problem& problem, const Procedure& procedure);

} // namespace lamarck::problems
