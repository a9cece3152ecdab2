#pragma once

#include "search/confirmation/confirmation.hpp"

namespace lamarck::search {

/// Races the `preferred` trial, the cheapest other trials of the revision and the baseline. What the preferred one was
/// before its reduction takes part in addition. Duplicates enter once. If all finalists fail, the next best are raced.
/// Nothing if fewer than two work.
std::optional<results::RaceResult> confirm(const Confirmation& confirmation, std::optional<results::TrialKey> preferred,
                                           std::optional<results::TrialKey> unreduced);

/// The seconds by which a race may pass the time limit rather than be lost.
double tolerated_overrun(const Dispatcher& dispatcher);

} // namespace lamarck::search
