#pragma once

#include "tools/fortran/symbols/names.hpp"

namespace lamarck::tools::fortran {

/// Gives every name in the program its symbol and every expression its type. Also records where each symbol is named,
/// its uncertainty and escape, and where each routine is called.
void resolve(Program& program, Names& names);

} // namespace lamarck::tools::fortran
