#include "tests/ga/landscapes.hpp"

#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <cmath>

// Scores are percent of the optimum's performance. The limits leave room for the other paths that a search takes
// where a compiler rounds differently.

using namespace lamarck;
using ga::StrategyKind;
using testing::Landscape;
using testing::mean_score;

namespace {

using Make = Landscape (*)(std::uint64_t);

void check_lead(Make make, std::size_t budget, std::uint64_t seeds, double least_score, double least_lead)
{
    const double guided = mean_score(make, {.budget = budget}, seeds);
    CHECK(guided > least_score);
    CHECK(guided > mean_score(make, {{.strategy = StrategyKind::classic}, budget}, seeds) + least_lead);
    CHECK(guided > mean_score(make, {{.strategy = StrategyKind::random}, budget}, seeds) + least_lead);
}

Landscape noisy_valley(std::uint64_t seed)
{
    Landscape landscape = testing::valley(seed);
    landscape.problem.is_deterministic = false;
    return landscape;
}

} // namespace

TEST_CASE("guided beats classic and random on coupled parameters")
{
    check_lead(testing::valley, 100, 8, 93, 12);
}

TEST_CASE("guided finds the ten of 200 switches that matter")
{
    check_lead(testing::switches, 120, 8, 93, 5);
}

TEST_CASE("guided tunes conditional tile sizes from huge ranges")
{
    check_lead(testing::tiles, 70, 8, 93, 12);
}

TEST_CASE("guided closes in on a real optimum")
{
    check_lead(testing::reals, 100, 6, 96, 12);
}

TEST_CASE("with eight in flight, guided needs at most half as many evaluations again")
{
    CHECK(mean_score(testing::valley, {.budget = 90, .jobs = 8}, 10) > mean_score(testing::valley, {.budget = 60}, 10));
}

TEST_CASE("guided works with many populations")
{
    CHECK(mean_score(testing::valley, {{.populations = 20, .topology = ga::Topology::ring}, 150}, 4) > 88);
}

TEST_CASE("guided works on negative costs, and on those of either sign")
{
    const double offset = GENERATE(-1000.0, -1.5);
    const auto shift = [&](double cost, ga::Result& result) { result.costs = {cost + offset}; };
    CHECK(mean_score(testing::valley, {.distort = shift}, 4) > 90);
}

TEST_CASE("guided learns where configurations fail")
{
    // Five sixths of the space fail, and none of what lies near the optimum.
    const auto mostly_failing = [](std::uint64_t seed) {
        const Landscape safe = testing::reals(seed);
        return Landscape{safe.problem, [safe](const problems::Assignment& values) {
                             const double cost = safe.cost(values);
                             return cost > 4 ? std::numeric_limits<double>::infinity() : cost;
                         }};
    };
    const auto failures = [&](StrategyKind strategy) {
        std::ptrdiff_t count = 0;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const auto costs = testing::run_search(mostly_failing(seed), {{.strategy = strategy, .seed = seed}}).costs;
            count += std::count_if(costs.begin(), costs.end(), [](double cost) { return std::isinf(cost); });
        }
        return count;
    };
    CHECK(3 * failures(StrategyKind::guided) < 2 * failures(StrategyKind::random));
    CHECK(mean_score(mostly_failing, {}, 5) > 94);
}

TEST_CASE("guided learns from runs that were cut short, and none of them wins")
{
    double total = 0;
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        double limit = std::numeric_limits<double>::infinity();
        const auto cut_short = [&](double cost, ga::Result& result) {
            if (cost > limit) {
                result.lower_bound = limit;
            } else {
                result.costs = {cost};
                limit = std::min(limit, 1.3 * cost);
            }
        };
        const auto done = testing::run_search(testing::valley(seed), {{.seed = seed}, 100, 1, true, cut_short});
        CHECK(done.score == 100 / *std::min_element(done.costs.begin(), done.costs.end()));
        total += done.score;
    }
    CHECK(total / 6 > 91);
}

TEST_CASE("under noise, guided names a better winner than the luckiest sample")
{
    double by_evidence = 0;
    double by_luck = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        support::Random random(seed, 77);
        std::vector<double> seen;
        const auto jitter = [&](double cost, ga::Result& result) {
            seen.push_back(cost * std::exp(0.1 * random.normal()) * (random.chance(0.05) ? 2 : 1));
            result.costs = {seen.back()};
        };
        const auto done = testing::run_search(noisy_valley(seed), {{.seed = seed}, 150, 1, true, jitter});
        by_evidence += done.score / 10;
        by_luck += 100 / done.costs[std::min_element(seen.begin(), seen.end()) - seen.begin()] / 10;
    }
    CHECK(by_evidence > 85);
    CHECK(by_evidence > by_luck);
}
