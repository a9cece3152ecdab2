#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// The ranked cost and the metrics' medians of each working trial, oldest first. Several times as fast as
/// Reader::each_trial.
void each_median(const Reader& reader, RevisionKey revision,
                 const std::function<void(TrialKey, double, problems::Metrics)>& take);

} // namespace lamarck::results
