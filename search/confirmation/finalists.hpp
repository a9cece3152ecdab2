#pragma once

#include "search/confirmation/confirmation.hpp"

namespace lamarck::search {

/// Measures the search's `favourite`, the cheapest other trials of its revision and the baseline against each other.
/// What the favourite was before its reduction takes part in addition.
/// Twins enter once. Where all finalists fail, the next ones get their turn. Nothing if fewer than two work.
std::optional<results::RaceResult> confirm(const Confirmation& confirmation, std::optional<results::TrialKey> favourite,
                                           std::optional<results::TrialKey> unreduced);

} // namespace lamarck::search
