#pragma once

#include "analysis/race.hpp"
#include "search/dispatch/dispatcher.hpp"

namespace lamarck::search {

/// The trials that take part in a race. Duplicates enter once.
class RaceCandidates {
public:
    /// The space must outlive it.
    explicit RaceCandidates(const problems::Space& space) : m_space(space) {}

    /// The position of the trial or of its duplicate; nothing if it cannot take part.
    std::optional<std::size_t> enter(const results::Trial& trial);

    /// For a baseline that the fixed parameters rule out. It stands for no duplicate, since it cannot win.
    std::size_t enter_apart(KnownTrial candidate);

    const std::vector<KnownTrial>& all() const { return m_candidates; }

private:
    const problems::Space& m_space;
    std::vector<KnownTrial> m_candidates;
    std::vector<support::Digest> m_identities;
};

/// Stores the runs. Nothing if `is_out_of_time` holds before one of them.
std::optional<results::RaceResult> race_in_time(Dispatcher& dispatcher, const analysis::RaceOptions& rules,
                                                const std::vector<KnownTrial>& candidates,
                                                const std::function<bool()>& is_out_of_time);

} // namespace lamarck::search
