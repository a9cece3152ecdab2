#pragma once

#include "tools/flags/program_setup.hpp"

namespace lamarck::tools::flags {

/// For a program given as source files: sets `run`, and the stages that copy the files that --data and the arguments
/// name, since the program may write to them. The rest of the tree is read-only to it. Throws InputError.
void plan_run_with_data(const Request& request, project::Protection protection, ProgramSetup& setup);

} // namespace lamarck::tools::flags
