#pragma once

#include "knowledge/family.hpp"

#include <span>

namespace lamarck::knowledge {

/// How alike two problems find the same configurations, given their losses there: Lin's concordance of the shares of
/// their best performance. 1 where the same changes gain and cost the same, 0 where they are unrelated, and -1 where
/// they are opposed. There must be equally many, and at least one.
double similarity_of(std::span<const double> first, std::span<const double> second);

struct FamilyMap {
    /// Only the distances mean anything: about 0 between problems that are alike, and 1 between unrelated ones.
    struct Place {
        std::string label;
        double x = 0;
        double y = 0;
    };

    std::vector<Place> places;
    std::vector<std::vector<double>> similarity; ///< Of each two places.
};

/// Compares the members on configurations that did well for some of them, and on drawn ones. What a member has not
/// measured is estimated, so they need not share a configuration. Those that a FamilyPrior would not take are left
/// out.
FamilyMap map_of(std::span<const RelatedProblem> members);

} // namespace lamarck::knowledge
