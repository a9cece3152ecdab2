#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"

/// What changes for a call if the elements of an argument no longer lie side by side.
namespace lamarck::tools::fortran {

/// True if a routine's results may depend on what lies next to the elements that `dummy` gets.
bool depends_on_strides(const Program& program, const Symbol& dummy);

/// True if the call does the same when its sections of `array` are copied in before it and out after it.
bool survives_copying(SideEffects& side_effects, const Symbol& array, const Call& call);

} // namespace lamarck::tools::fortran
