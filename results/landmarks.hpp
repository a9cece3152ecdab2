#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// The few trials that show how a revision's runs behave, oldest first: the `count` cheapest, the `count` latest that
/// ran several times at once, and the one that spent least time beside its runs.
std::vector<TrialKey> landmark_trials(const Reader& reader, RevisionKey revision, std::size_t count);

} // namespace lamarck::results
