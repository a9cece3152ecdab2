#pragma once

#include "analysis/relevance/relevance.hpp"

namespace lamarck::analysis {

/// How the estimated effects limit a parameter's points.
struct EffectSupport {
    enum class Kind : std::uint8_t {
        none,   ///< It gets the fewest points.
        shared, ///< It or its rival matters. It stays below the top class.
        full    ///< It gets more than the fewest points.
    };

    Kind kind = Kind::full;
    double size = 0; ///< Orders those with equal points.

    /// The best value by its effect. It replaces the heuristics' choice if the best trial has it too.
    std::optional<problems::Gene> best;
};

/// Clusters each heuristic's figures and sums the points. `supports` are by slot; with none, the score is as published.
Relevance score_assignments(const Evidence& evidence, int classes, std::span<const EffectSupport> supports);

} // namespace lamarck::analysis
