#pragma once

#include "results/verdict.hpp"

#include <functional>

namespace lamarck::analysis {

struct ContestRules {
    std::size_t entrants = 0;
    std::optional<std::size_t> reference; ///< The one that speed-ups refer to.
    std::optional<std::size_t> preferred; ///< Wins if it is as good as the best, for example for being simpler.
    int rounds = 8;
    bool drops_losers = true; ///< Stops measuring those that are plainly not the best.
    std::uint64_t seed = 1;
    std::function<bool()>
        is_late; ///< Once true, it ends as soon as it has had the fewest rounds that give an interval.
    bool may_reference_win = true;
};

/// The cost of one fresh run of an entrant; nothing if it failed, which ends its part.
using RunOnce = std::function<std::optional<double>(std::size_t entrant)>;

/// Measures the entrants in rounds, each in a new random order, so that heat and drift favour nobody. If the rounds
/// leave open whether the best one beats the reference, it goes on to two and a half times as many.
///
/// The intervals hold for all entrants and both stopping points together (Bonferroni), so they also hold for whichever
/// entrant comes out best. Where none is better than the reference, one is said to be in at most 2.5 % of contests.
results::Verdict hold_contest(const ContestRules& rules, const RunOnce& run);

/// Whether all entrants' runs changed by far, and alike, from one round on. Their medians then say little.
bool has_step(const results::Verdict& verdict);

} // namespace lamarck::analysis
