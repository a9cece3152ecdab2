#pragma once

#include "tools/fortran/syntax/program.hpp"

namespace lamarck::tools::fortran {

/// Reads `program.files` into its statements and scopes, with include files in their places. The preprocessor is not
/// run: all branches of its conditionals are read. A file that is not understood goes to `program.unreadable`.
void read_files(Program& program);

} // namespace lamarck::tools::fortran
