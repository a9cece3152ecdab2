#pragma once

#include "tools/fortran/messages/messages.hpp"

#include <vector>

namespace lamarck::tools::fortran {

/// Where the wait for a message goes.
struct Wait {
    Message message;
    /// The statement that it follows.
    Index after = k_nowhere;
    /// The outermost `if` or `select` that it has left, so that the call may not have happened. Or `k_nowhere`.
    Index choice = k_nowhere;
};

/// The latest safe waits for the blocking calls of one routine, in the order of the calls. Calls that would overlap
/// with nothing are left out. Throws IllegalRewrite if none remains.
std::vector<Wait> place_waits(SideEffects& side_effects, const std::vector<Index>& calls);

} // namespace lamarck::tools::fortran
