#pragma once

#include "support/pattern.hpp"

#include <optional>

namespace lamarck::problems {

/// How a run's output is compared with the baseline's. Two numbers agree if they are within either tolerance.
struct OutputRule {
    double relative = 0;
    double absolute = 0;
    std::string file; ///< The only thing to compare; empty for all that a run prints and writes.
    std::vector<support::Pattern> ignored;
    std::vector<std::string> ignored_files; ///< Patterns.
    bool is_exact = false;   ///< Only the standard output counts, and nothing of it is left out for varying.
    bool is_default = false; ///< The problem does not ask for it.
};

/// A run is cut short once it has taken both `factor` times as long as the best one and `slack` seconds longer.
struct Cutoff {
    double factor = 3;
    double slack = 2;
    bool is_default = false; ///< The problem does not ask for it, so a search against the clock may cut sooner.
};

/// How measurements are taken and checked.
struct Protocol {
    static constexpr int k_fewest_rounds = 6;
    static constexpr int k_most_rounds = 40;

    std::optional<int> repetitions; ///< Runs in one evaluation. Nothing means an adaptive number.
    std::optional<int> warmups;     ///< Discarded runs before them. Nothing means one where it is seen to matter.
    std::optional<Cutoff> cutoff;
    std::optional<OutputRule> output;
    int finalists = 3;
    int rounds = 8; ///< Rounds of the confirmation; more follow if the result is undecided.
};

} // namespace lamarck::problems
