#pragma once

#include "problems/problem.hpp"

namespace lamarck::problems {

/// Nothing if no run is to be cut short. Throws InputError.
std::optional<Cutoff> read_cutoff(const Problem& problem, const Procedure& procedure);

/// Reads `repetitions`, `warmup`, `cutoff`, `output` and `confirm`. Throws InputError.
Protocol read_protocol(const Problem& problem, const Procedure& procedure);

} // namespace lamarck::problems
