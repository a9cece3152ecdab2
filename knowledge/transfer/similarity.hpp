#pragma once

#include "knowledge/family.hpp"

#include <span>

namespace lamarck::knowledge {

/// The similarity of two problems, from their losses at the same configurations: Lin's concordance of the shares of
/// their best performance. 1 where the same changes gain and cost the same, 0 where they are unrelated, and -1 where
/// they are opposed. There must be equally many losses, and at least one.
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

/// Compares the problems on configurations that did well for some of them, and on `random_draws` random ones. What a
/// problem has not measured is estimated, so they need not share a configuration. Those that a FamilyModel would not
/// take are left out.
FamilyMap map_of(std::span<const RelatedProblem> related, int random_draws = 300);

} // namespace lamarck::knowledge
