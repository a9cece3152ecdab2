#pragma once

#include "problems/space/partial_configuration.hpp"

#include <cstdint>

namespace lamarck::problems {

/// Finds a valid setting of a group where blind draws hardly ever do. From a random start it moves one parameter of a
/// violated clause at a time towards a smaller violation, with steps that double while they help, and starts afresh
/// when stuck. Leaves a valid setting near the one found in `partial`. False once the draft's effort has reached
/// `effort_limit`.
bool solve(const Group& group, PartialConfiguration& partial, support::Random& random, std::uint64_t effort_limit);

} // namespace lamarck::problems
