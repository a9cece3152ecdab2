#pragma once

#include "evaluator/process/merged_tree.hpp"

/// For a process that has a mount namespace to itself. Both functions throw std::system_error.
namespace lamarck::evaluator {

/// Makes the protected paths read-only, and puts the copies in their places.
void arrange_mounts(const Confinement& confinement, const MergedTree& merged);

/// Makes one mount of each kind that arrange_mounts() needs.
void try_mounting();

} // namespace lamarck::evaluator
