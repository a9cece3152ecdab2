#pragma once

#include "tools/flags/catalogue.hpp"

namespace lamarck::tools::flags {

struct Probed {
    std::vector<FlagGroup> knobs; ///< With the values that passed; none is empty.
    project::Words rejected;
};

/// Keeps the values with which the compiler, after `baseline`, writes a program and has nothing new to say.
/// Values are tried together, so it takes a few calls. Throws InputError if the baseline itself fails.
Probed probe(project::ScratchDir& bench, const project::Compiler& compiler, const project::Words& baseline,
             std::vector<FlagGroup> knobs);

} // namespace lamarck::tools::flags
