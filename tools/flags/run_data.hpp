#pragma once

#include "tools/flags/project.hpp"

namespace lamarck::tools::flags {

/// Gives a project of source files its run, and the stages that copy the files of --data and those that the arguments
/// name, since the program may write to them. All else in the tree is read-only to it. Throws InputError.
void plan_run_with_data(const Request& request, project::Protection protection, Project& project);

} // namespace lamarck::tools::flags
