#pragma once

#include "results/readings.hpp"

#include <span>

namespace lamarck::results {

/// For each of the metrics `names`, its median in each reading; NaN where a trial lacks it. It is as quick as
/// readings_of, whose result for this selection `readings` must be.
std::vector<std::vector<double>> metric_columns(const Reader& reader, const Selection& selection,
                                                std::span<const Reading> readings,
                                                const std::vector<std::string>& names);

} // namespace lamarck::results
