#pragma once

#include "evaluator/plan/plan.hpp"

namespace lamarck::evaluator {

/// Gives the plan what its stage has under `confine`, by the best method of this machine. Throws InputError with the
/// remedies if there is none, and the user could write a protected file.
void add_confinement(StagePlan& plan, const problems::Assignment& values);

/// A value for TMPDIR, if the confinement keeps a command from making files in the usual folder.
std::optional<std::string> temporary_folder_for(const Confinement& confinement);

} // namespace lamarck::evaluator
