#pragma once

#include "tools/flags/space.hpp"

namespace lamarck::tools::flags {

constexpr std::string_view k_training_stage = "training";

/// The first line of that stage, with which it ends at once for a configuration without a profile.
constexpr std::string_view k_training_guard = ": > training.done; test {pgo} = on || exit 0\n";

/// Adds the parameter `pgo` if one of the compilers can use a profile, and a stage before the build that makes
/// one: it builds with instrumentation, and runs the program once. All other flags must be in the space by then.
void add_profile_guidance(SearchSpace& space, ProgramSetup& setup, project::ScratchDir& scratch,
                          search::Listener& listener);

} // namespace lamarck::tools::flags
