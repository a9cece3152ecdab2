#pragma once

#include "search/confirmation/confirmation.hpp"

namespace lamarck::search {

/// For a winner that beats the baseline: runs it in turns with itself less each of its changes, and adds to the race
/// what each is worth. These runs are not stored. Adds nothing if the time is up first.
void measure_contributions(const Confirmation& confirmation, results::RaceResult& race);

} // namespace lamarck::search
