#pragma once

#include "tools/flags/space.hpp"

namespace lamarck::tools::flags {

/// What an expert tries first: the highest level for this processor with each compiler, then each with a profile, then
/// the first with link-time optimisation, and with each allocator.
std::vector<problems::Assignment> expert_starts(const SearchSpace& space, const ProgramSetup& setup);

} // namespace lamarck::tools::flags
