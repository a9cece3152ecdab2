#pragma once

#include "ga/guided/posterior.hpp"
#include "ga/strategy/strategy.hpp"

/// Telling the best trials apart under noise.
namespace lamarck::ga::guided {

/// Decides when a repeat is due. Repeats come as late as possible, since those of a leader that is overtaken afterwards
/// are wasted.
class RepeatSchedule {
public:
    bool is_due(const RemainingBudget& remaining, const RepeatOptions& options) const;
    void count(const Proposal& proposal) { ++(proposal.origin == Origin::repeat ? m_repeats : m_new_trials); }

private:
    std::size_t m_new_trials = 0;
    std::size_t m_repeats = 0;
};

/// The trial to measure again: among the best, the one that could be best by the widest margin.
/// Null if the leader is clearly the best, or if more repeats would not settle it.
const Trial* next_to_repeat(const Posterior& posterior, const std::vector<Pending>& pending,
                            const RepeatOptions& options);

/// The trial that is not foreign and has the best estimate, with a penalty for resting on few evaluations.
std::optional<TrialId> choose_winner(const Posterior& posterior, const History& history, const RepeatOptions& options);

} // namespace lamarck::ga::guided
