#pragma once

#include "problems/problem.hpp"

namespace lamarck::problems {

/// For output that is compared by default. They allow for sums in another order.
constexpr double k_default_relative_tolerance = 1e-9;
constexpr double k_default_absolute_tolerance = 1e-12;

/// Nothing if no run is to be cut short. Throws InputError.
std::optional<Cutoff> read_cutoff(const Problem& problem, const Procedure& procedure);

/// Reads `repetitions`, `warmup`, `cutoff`, `output` and `confirm`. Throws InputError.
Protocol read_protocol(const Problem& problem, const Procedure& procedure);

} // namespace lamarck::problems
