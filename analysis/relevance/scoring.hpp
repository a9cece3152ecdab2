#pragma once

#include "analysis/relevance/relevance.hpp"

namespace lamarck::analysis {

/// How far the estimated effects let a parameter rise.
struct Backing {
    enum class Kind : std::uint8_t {
        none,   ///< It gets the fewest points.
        shared, ///< It or its twin matters. It stays below the top class.
        full    ///< It gets more than the fewest points.
    };

    Kind kind = Kind::full;
    double size = 0; ///< Orders those with equal points.

    /// The best value by its effect. It replaces the heuristics' choice if the best trial has it too.
    std::optional<problems::Gene> best;
};

/// Clusters each heuristic's figures and sums the points. `backings` are by slot; with none, the score is as published.
Relevance score_assignments(const Evidence& evidence, int classes, std::span<const Backing> backings);

} // namespace lamarck::analysis
