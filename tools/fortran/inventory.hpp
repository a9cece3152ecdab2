#pragma once

#include "tools/fortran/dataflow/strides.hpp"
#include "tools/fortran/syntax/facts.hpp"

#include <vector>

namespace lamarck::tools::fortran {

struct Inventory {
    std::vector<Routine> routines;
    std::vector<Loop> loops;
};

Inventory inventory_of(SideEffects& side_effects, const ArrayAccesses& array_accesses);

} // namespace lamarck::tools::fortran
