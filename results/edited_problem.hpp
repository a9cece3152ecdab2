#pragma once

#include "results/selection.hpp"

namespace lamarck::results {

/// Where the problem file has been edited since, the selection's problem gets that file's values and constraints for
/// its own parameters, so that a trial which is now forbidden counts for nothing.
Selection within_problem_file(Selection selection);

} // namespace lamarck::results
