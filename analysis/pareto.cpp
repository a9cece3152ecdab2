#include "analysis/pareto.hpp"

#include "results/medians.hpp"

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
    results::each_median(
        reader, selection.revision.key, [&](results::TrialKey trial, double cost, const problems::Metrics& metrics) {
            const auto asked = !problem.goal.read_options.empty()
                                   ? problem.space.match(reader.trial(trial).asked).configuration
                                   : std::nullopt;
            for (const double second :
                 problem.goal.second->costs({metrics}, asked ? problem.goal_options(*asked) : problems::Assignment())) {
                points.push_back({trial, {cost, second}});
            }
        });
    return points;
}

std::vector<FrontPoint> pareto_front(const results::Reader& reader, const results::Selection& selection)
{
    std::vector<FrontPoint> points = cost_pairs(reader, selection);
    const auto has_left_space = [&](const FrontPoint& point) {
        return !selection.problem.space.match(reader.trial(point.trial).asked).configuration;
    };
    // Asking that of every trial is slow, and seldom needed.
    if (std::vector<FrontPoint> front = non_dominated(points);
        std::none_of(front.begin(), front.end(), has_left_space)) {
        return front;
    }
    std::erase_if(points, has_left_space);
    return non_dominated(std::move(points));
}

} // namespace lamarck::analysis
