#include "analysis/pareto.hpp"

#include <algorithm>

namespace lamarck::analysis {

std::vector<FrontPoint> non_dominated(std::vector<FrontPoint> points)
{
    std::stable_sort(points.begin(), points.end(), [](const auto& a, const auto& b) { return a.costs < b.costs; });
    std::vector<FrontPoint> front;
    for (const FrontPoint& point : points) {
        if (front.empty() || point.costs[1] < front.back().costs[1]) {
            front.push_back(point);
        }
    }
    return front;
}

std::vector<FrontPoint> cost_pairs(const results::Reader& reader, const results::Selection& selection)
{
    const problems::Problem& problem = selection.problem;
    if (!problem.goal.second) {
        return {};
    }
    std::vector<FrontPoint> points;
    reader.each_trial(selection.revision.key, [&](const results::Trial& trial) {
        if (const auto asked = trial.cost ? problem.space.match(trial.asked).configuration : std::nullopt) {
            for (const double second : problem.goal.second->costs({trial.metrics}, problem.goal_options(*asked))) {
                points.push_back({trial.key, {*trial.cost, second}});
            }
        }
    });
    return points;
}

std::vector<FrontPoint> pareto_front(const results::Reader& reader, const results::Selection& selection)
{
    return non_dominated(cost_pairs(reader, selection));
}

} // namespace lamarck::analysis
