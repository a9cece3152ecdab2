#pragma once

#include "knowledge/generate/dispatch_table.hpp"

namespace lamarck::knowledge {

/// A header for C99 and C++ with `struct PREFIXsettings`, which has a member for each parameter, and `PREFIXdispatch`,
/// which takes the aspects in the order of their names and returns the first row that fits, or a null pointer. An
/// inactive parameter is 0 or a null pointer. Throws InputError if two names would be spelled alike.
std::string dispatch_header(const DispatchTable& table, const std::string& prefix);

} // namespace lamarck::knowledge
