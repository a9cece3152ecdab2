#pragma once

#include "tools/anomalies/wording.hpp"

namespace lamarck::tools::anomalies {

/// One HTML file that needs no other, in the report's style, with the `worst` anomalies listed.
std::string page_of(const AnomalyReport& report, std::size_t worst);

} // namespace lamarck::tools::anomalies
