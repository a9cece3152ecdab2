#pragma once

#include "tools/fortran/syntax/program.hpp"

#include <string>

namespace lamarck::tools::fortran {

/// What the structure of a routine needs to know beyond the statement itself.
struct ExecutableInfo {
    /// The label at which a loop ends, if it names one.
    std::string label;
    /// The cursor stands before the statement that a one-line `if`, `where` or `forall` governs.
    bool is_inline = false;
    /// The kind of the statement is known, but its parts are not all there.
    bool is_incomplete = false;
};

/// Fills in the kind, keyword and parts of an executable statement. Throws UnknownSyntax.
ExecutableInfo parse_executable(Cursor& cursor, Statement& statement);

} // namespace lamarck::tools::fortran
