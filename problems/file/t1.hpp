#pragma once

#include "support/formats/json.hpp"

/// T1, the Autotuning Association's description of a search space.
namespace lamarck::problems {

bool is_t1(const support::Json& document);

/// The document of a problem file with the same space, whose values remember their lines in the T1 file. The defaults
/// become the baseline if they are a valid configuration. Throws InputError.
support::Json problem_from_t1(const support::Json& document);

} // namespace lamarck::problems
