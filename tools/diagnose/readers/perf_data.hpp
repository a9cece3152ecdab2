#pragma once

#include <string>

namespace lamarck::tools::diagnose {

/// Changes the bytes of a `perf.data` so that a process forgets its mappings when it executes another program.
/// perf keeps them, and since 6.0 unwinds a library from the lowest address at which the process ever had it. Behind a
/// shell or mpirun, that ends half of all runs' stacks in the C library. Data of any other form is left as it is.
void forget_mappings_at_exec(std::string& data);

} // namespace lamarck::tools::diagnose
