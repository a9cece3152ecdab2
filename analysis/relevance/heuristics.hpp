#pragma once

#include "analysis/evidence.hpp"

/// The three heuristics of Haspel's thesis, section 4. They look at working trials, and for each parameter only at
/// those in which it was active and not fixed.
namespace lamarck::analysis {

/// What a heuristic says of a parameter.
struct Pick {
    std::optional<Code> level; ///< Nothing where it has no trial to go by.
    double figure = 0;         ///< The larger, the more relevant. Infinite for one that is above any class.
};

/// Removes trials from the worst up; trials of equal cost go together. The figure is the number that is left when the
/// parameter has one value in them. Picks are by slot, here and below.
std::vector<Pick> drop_worst(const Evidence& evidence);

/// Removes again and again the trials of the assignment without which the mean is best. The figure is as above.
std::vector<Pick> drop_most_harmful(const Evidence& evidence);

/// Among the best `good` trials, the gap between the mean costs of the parameter's two best values.
std::vector<Pick> largest_contrast(const Evidence& evidence, std::size_t good);

/// How many trials drop_worst has left in all when this parameter has one value.
std::size_t trials_left_at_one_value(const Evidence& evidence, const Factor& factor);

} // namespace lamarck::analysis
