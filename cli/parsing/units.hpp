#pragma once

#include "cli/parsing/parser.hpp"
#include "problems/units.hpp"

namespace lamarck::cli {

/// `--unit NAME=UNIT`, any number of times. The target must live until the action has run.
void add_units(const Command& command, problems::Units& target);

} // namespace lamarck::cli
