#pragma once

#include "support/formats/json.hpp"
#include "tools/anomalies/wording.hpp"

namespace lamarck::tools::anomalies {

/// With every group, resource and finding, and the `worst` anomalies. docs/anomalies.md defines the keys.
support::Json json_of(const AnomalyReport& report, std::size_t worst);

} // namespace lamarck::tools::anomalies
