#pragma once

#include "tools/diagnose/profile/attribution.hpp"
#include "tools/project/scratch_dir.hpp"

namespace lamarck::tools::diagnose {

/// Asks addr2line for the lines of each frame, whose files it names by their paths. The system's libraries have none,
/// and nor has anything if addr2line is missing.
std::vector<LineChain> find_lines(const std::vector<Frame>& frames, project::ScratchDir& scratch);

} // namespace lamarck::tools::diagnose
