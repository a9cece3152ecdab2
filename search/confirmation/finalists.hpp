#pragma once

#include "search/confirmation/confirmation.hpp"

namespace lamarck::search {

/// Races the `preferred` trial, the best others and the baseline. Those are the first of `screened`, and then the
/// cheapest of the revision, as far as they fit the time. What the preferred one was before its reduction takes part
/// in addition. If all finalists fail, the next best are raced. Nothing if fewer than two work.
std::optional<results::RaceResult> confirm(const Confirmation& confirmation, std::optional<results::TrialKey> preferred,
                                           std::optional<results::TrialKey> unreduced,
                                           std::span<const results::TrialKey> screened);

/// The seconds by which a race may pass the time limit rather than be lost.
double tolerated_overrun(const Dispatcher& dispatcher);

} // namespace lamarck::search
