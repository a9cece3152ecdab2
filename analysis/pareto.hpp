#pragma once

#include "results/selection.hpp"

#include <array>

namespace lamarck::analysis {

struct FrontPoint {
    results::TrialKey trial{};
    std::array<double, 2> costs{};
};

/// Those points that no other is at least as good as in both costs, by rising first cost. Of equal ones, the first.
std::vector<FrontPoint> non_dominated(std::vector<FrontPoint> points);

/// Of the working trials, by the medians of their metrics. Empty for a problem with one objective.
std::vector<FrontPoint> cost_pairs(const results::Reader& reader, const results::Selection& selection);

/// Of those that the space still holds, the ones that are not dominated.
std::vector<FrontPoint> pareto_front(const results::Reader& reader, const results::Selection& selection);

} // namespace lamarck::analysis
