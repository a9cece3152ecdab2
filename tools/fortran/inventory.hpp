#pragma once

#include "tools/fortran/dataflow/strides.hpp"
#include "tools/fortran/syntax/facts.hpp"

#include <vector>

namespace lamarck::tools::fortran {

struct Survey {
    std::vector<Routine> routines;
    std::vector<Loop> loops;
};

Survey survey_of(Behaviour& behaviour, const Walks& walks);

} // namespace lamarck::tools::fortran
