#pragma once

#include "knowledge/transfer/family_model.hpp"

namespace lamarck::knowledge {

/// What a family's model says about the family as a whole.
struct CarryOver {
    /// A value with which none of its problems is clearly worse, and which gains over the others.
    struct Finding {
        std::string name;
        problems::Value value;
        double gain = 0; ///< Over the mean of the parameter's other values, as a share of the best performance.

        std::string aspect;                     ///< Empty if it holds for all problems.
        std::vector<std::string> aspect_values; ///< Those for which it holds. Numbers are neighbours, and rise.
        std::size_t agreeing = 0;               ///< The problems that each show its gain,
        std::size_t able = 0;                   ///< of those that have varied the parameter.
    };

    std::vector<Finding> findings;           ///< The largest gain first.
    std::vector<std::string> without_effect; ///< Parameters of which no value is shown to gain.
    std::vector<std::string> disputed;       ///< Those whose good value differs between problems, but by no aspect.
    std::size_t sources = 0;
};

/// Nothing unless two of the problems have enough results. Their database must be open.
std::optional<CarryOver> carry_over(std::span<const RelatedProblem> related);

} // namespace lamarck::knowledge
