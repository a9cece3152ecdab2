#pragma once

#include "tools/fortran/syntax/facts.hpp"

#include <string>

namespace lamarck::tools::diagnose {

using fortran::Facts;
using fortran::Place;

/// A loop or routine in any language, or the whole program.
struct Region {
    enum class Kind { inner_loop, outer_loop, routine, program };

    Kind kind = Kind::routine;
    Place place;
    std::string routine;
    std::optional<Facts> facts; ///< Nothing where the source is missing or was not understood.
};

} // namespace lamarck::tools::diagnose
