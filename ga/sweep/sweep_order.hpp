#pragma once

#include "ga/strategy/history.hpp"
#include "ga/strategy/sweep_plan.hpp"
#include "problems/problem.hpp"

namespace lamarck::ga {

/// At a minute each, these take half a year.
constexpr std::size_t k_longest_sweep = 250'000;

/// All valid configurations; nothing if there are more than `most`, or if a parameter is a real interval.
std::optional<std::vector<problems::Configuration>> list_space(const problems::Space& space, std::size_t most);

/// A sweep's configurations in the order of measuring, the baseline first. Within the tiers the order is pseudo-random,
/// so that neither a drifting machine nor an early end favours some values.
class SweepOrder {
public:
    /// Throws InputError if the sweep is a whole space that is too large, or if nothing is valid.
    SweepOrder(const problems::Problem& problem, const SweepPlan& sweep);

    /// The first that the history does not know.
    std::optional<problems::Configuration> next(const History& history);

    /// How many the history does not know.
    std::size_t left(const History& history) const;

private:
    std::vector<problems::Configuration> m_configurations;
    std::size_t m_position = 0; ///< All before it are known.
};

} // namespace lamarck::ga
