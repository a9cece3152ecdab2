#pragma once

#include "results/race_result.hpp"

#include <functional>

namespace lamarck::analysis {

struct RaceOptions {
    std::size_t candidates = 0;
    std::optional<std::size_t> reference; ///< The one that speed-ups refer to.
    std::optional<std::size_t> preferred; ///< Wins if it is as good as the best, for example for being simpler.
    int rounds = 8;
    bool drops_losers = true; ///< Stops measuring those that are plainly not the best.
    std::uint64_t seed = 1;
    /// Once it returns true, the race ends as soon as it has had the fewest rounds that give an interval.
    std::function<bool()> is_late;
    bool may_reference_win = true;
    int affordable_rounds = 0;       ///< Of the leader and the reference alone.
    int rounds_before_dropping = 4;  ///< Every candidate runs in this many rounds, unless it fails.
    double negligible = 0.02;        ///< A relative difference up to this is not worth having.
    double largest_tolerated = 0.05; ///< The most by which noise can excuse the preferred one for being worse.
};

/// The cost of one fresh run of a candidate; nothing if it failed, which drops the candidate.
using RunOnce = std::function<std::optional<double>(std::size_t candidate)>;

/// Measures the candidates in rounds, each in a new random order, so that heat and drift favour nobody. If the rounds
/// leave open whether the best one beats the reference, it goes on to two and a half times as many, or to the
/// affordable ones if those are more, up to 100.
///
/// The intervals hold for all candidates and both stopping points together (Bonferroni), so they also hold for
/// whichever candidate comes out best. Where none is better than the reference, one is said to be in at most 2.5 % of
/// races.
results::RaceResult run_race(const RaceOptions& options, const RunOnce& run);

/// Whether all candidates' costs jumped in the same direction from one round on. Their medians then say little.
bool has_step(const results::RaceResult& race);

} // namespace lamarck::analysis
