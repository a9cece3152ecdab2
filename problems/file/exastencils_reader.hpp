#pragma once

#include "problems/exastencils/source_patch.hpp"
#include "problems/problem.hpp"
#include "support/formats/json_field.hpp"

namespace lamarck::problems {

/// Reads the `exastencils` block and the files that it names into the setup and its three stages. Throws InputError.
Procedure read_exastencils(const support::JsonField& block, const Problem& problem);

/// For the files as they are now. Nothing for a problem without that block. Throws InputError.
std::optional<SourcePatch> patch_for(const Problem& problem, const Assignment& options);

} // namespace lamarck::problems
