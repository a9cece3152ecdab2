#pragma once

#include "service/flags/space.hpp"

namespace lamarck::service::flags {

/// What an expert tries first: the highest level for this processor with each compiler, then each with a profile, then
/// the first with link-time optimisation, and with each allocator.
std::vector<problems::Assignment> expert_starts(const SearchSpace& space, const Project& project);

} // namespace lamarck::service::flags
