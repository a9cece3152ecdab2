#pragma once

#include "problems/space/partial_configuration.hpp"

#include <cstdint>

namespace lamarck::problems {

/// Local search for a valid setting of a group in which random draws rarely find one. From a random start it moves one
/// parameter of a violated clause at a time towards a smaller violation, with steps that double while they help, and
/// restarts when stuck. Leaves a valid setting near the one found in `partial`. False once partial.effort() has reached
/// `effort_limit`.
bool solve(const Group& group, PartialConfiguration& partial, support::Random& random, std::uint64_t effort_limit);

} // namespace lamarck::problems
