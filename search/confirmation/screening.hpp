#pragma once

#include "search/confirmation/confirmation.hpp"

namespace lamarck::search {

/// A search ranks its trials by a run or two, each at another time. Where builds cost much more than runs, the best
/// trials can cheaply be ranked again by interleaved runs, before the finalists are chosen.
struct Screening {
    std::size_t trials = 0; ///< 0 if it does not pay.
    int rounds = 0;
    double seconds = 0;
};

/// What a search of that many seconds can afford.
Screening plan_screening(const RepetitionPolicy& policy, const problems::Protocol& protocol, double search_seconds);

/// The screened trials that work, the best first. Empty if there are no more than the confirmation takes anyway.
std::vector<results::TrialKey> screen(const Confirmation& confirmation, const Screening& screening);

} // namespace lamarck::search
