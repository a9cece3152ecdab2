#include "analysis/pareto.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <set>

using namespace lamarck;

TEST_CASE("the front holds exactly the points that nothing dominates")
{
    support::Random random(1);
    std::vector<analysis::FrontPoint> points;
    for (int i = 0; i < 300; ++i) {
        const auto first = static_cast<double>(random.below(30));
        points.push_back({results::TrialKey{i}, {first, static_cast<double>(random.below(30)) - first}});
    }
    std::set<std::array<double, 2>> expected;
    for (const auto& point : points) {
        if (std::none_of(points.begin(), points.end(), [&](const auto& other) {
                return other.costs != point.costs && other.costs[0] <= point.costs[0] &&
                       other.costs[1] <= point.costs[1];
            })) {
            expected.insert(point.costs);
        }
    }
    std::vector<std::array<double, 2>> found;
    for (const auto& point : analysis::non_dominated(points)) {
        found.push_back(point.costs);
    }
    CHECK(found.size() > 5);
    CHECK(found == std::vector(expected.begin(), expected.end()));
}
