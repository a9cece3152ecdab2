#pragma once

#include <string>

namespace lamarck::support {

/// Such as "0.1.0".
std::string version();

} // namespace lamarck::support
