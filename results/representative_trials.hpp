#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// A few trials that show how a revision's runs behave, oldest first: the `count` cheapest, the `count` latest with
/// several runs in one evaluation, and the one with the least overhead.
std::vector<TrialKey> representative_trials(const Reader& reader, RevisionKey revision, std::size_t count);

} // namespace lamarck::results
