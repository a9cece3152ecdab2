#pragma once

#include "tools/flags/catalogue.hpp"

namespace lamarck::tools::flags {

struct ProbeResult {
    std::vector<FlagGroup> groups; ///< With the values that passed; none is empty.
    project::Words rejected;
};

/// Keeps the values with which the compiler, after `baseline`, writes a program and prints no new warning.
/// Values are tried together, so it takes only a few calls. Throws InputError if the baseline itself fails.
ProbeResult probe(project::ScratchDir& scratch, const project::Compiler& compiler, const project::Words& baseline,
                  std::vector<FlagGroup> groups);

} // namespace lamarck::tools::flags
