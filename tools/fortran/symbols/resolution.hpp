#pragma once

#include "tools/fortran/symbols/names.hpp"

namespace lamarck::tools::fortran {

/// Gives every name in the program its symbol and every expression its type. Each symbol learns where it is named and
/// what stands against reasoning about it, and each routine where it is called.
void resolve(Program& program, Names& names);

} // namespace lamarck::tools::fortran
