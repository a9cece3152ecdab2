#include "analysis/drift.hpp"
#include "analysis/race.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <set>

using namespace lamarck;
using results::RaceResult;

namespace {

constexpr int k_races = 400;

/// A busy machine: 10 % jitter, and one run in twenty takes twice as long.
double noisy(double time, support::Random& random)
{
    return time * std::exp(0.1 * random.normal()) * (random.chance(0.05) ? 2 : 1);
}

RaceResult race_of(const std::vector<double>& times, std::uint64_t seed, double drift_per_run = 0)
{
    support::Random random(seed);
    int runs = 0;
    return analysis::run_race({.candidates = times.size(), .reference = 0, .seed = seed}, [&](std::size_t candidate) {
        return noisy(times[candidate], random) * (1 + drift_per_run * runs++);
    });
}

} // namespace

TEST_CASE("where all are equal a gain is hardly ever claimed, also on a machine that drifts")
{
    const double drift = GENERATE(0.0, 0.01, -0.005);
    int claims = 0;
    for (int seed = 0; seed < k_races; ++seed) {
        const RaceResult race = race_of({1, 1, 1, 1}, seed, drift);
        claims += race.candidates[*race.winner].beats_reference ? 1 : 0;
    }
    CHECK(claims <= 0.03 * k_races);
}

TEST_CASE("a real gain is found, and the interval holds the winner's true speed-up")
{
    const std::vector<double> times{1, 0.8, 0.82, 0.78};
    int found = 0;
    int covered = 0;
    for (int seed = 0; seed < k_races; ++seed) {
        const RaceResult race = race_of(times, seed);
        const RaceResult::Candidate& winner = race.candidates[*race.winner];
        const double truth = 1 / times[*race.winner];
        found += winner.beats_reference ? 1 : 0;
        covered += winner.speedup && winner.speedup->low <= truth && truth <= winner.speedup->high ? 1 : 0;
    }
    CHECK(found >= 0.95 * k_races);
    CHECK(covered >= 0.95 * k_races);
}

TEST_CASE("each round runs everybody once in a new order, until losers and failures have left")
{
    const std::vector<double> times{2, 1, 1, 1.5, 0.1};
    std::vector<std::size_t> order;
    const RaceResult race = analysis::run_race({.candidates = 5, .reference = 0}, [&](std::size_t candidate) {
        order.push_back(candidate);
        return candidate == 4 && order.size() > 15 ? std::nullopt : std::optional(times[candidate]);
    });
    std::set<std::vector<std::size_t>> rounds;
    for (auto start = order.begin(); start != order.begin() + 20; start += 5) {
        CHECK(std::set(start, start + 5).size() == 5);
        rounds.emplace(start, start + 5);
    }
    CHECK(rounds.size() > 2);
    CHECK(race.winner == 1);
    CHECK(race.candidates[1].speedup->estimate == Approx(2));
    CHECK(race.candidates[0].costs.size() == 8);
    CHECK(race.candidates[2].is_tied);
    CHECK(race.candidates[3].costs.size() == 4);
    CHECK_FALSE(race.candidates[3].is_tied);
    CHECK(race.candidates[4].has_failed);
    CHECK(RaceResult::from_json(race.json()).json().dump() == race.json().dump());
}

TEST_CASE("a candidate that was dropped in favour of one that then fails is not forgotten")
{
    const std::vector<double> times{2, 1, 0.1};
    int runs_of_flaky = 0;
    const RaceResult race = analysis::run_race({.candidates = 3, .reference = 0}, [&](std::size_t candidate) {
        return candidate == 2 && ++runs_of_flaky == 7 ? std::nullopt : std::optional(times[candidate]);
    });
    CHECK(race.winner == 1);
    CHECK(race.candidates[1].beats_reference);
}

TEST_CASE("a race that is late ends with the fewest rounds that give an interval")
{
    const RaceResult race = analysis::run_race({.candidates = 4, .reference = 0, .is_late = [] { return true; }},
                                               [](std::size_t candidate) { return candidate == 0 ? 2 : 1; });
    CHECK(race.candidates[0].costs.size() == 6);
    CHECK(race.candidates[1].beats_reference);
}

TEST_CASE("the preferred candidate wins when it is as good, and only then")
{
    for (const double time : {1.01, 1.1}) {
        const std::vector<double> times{2, 1, time};
        const RaceResult race = analysis::run_race({.candidates = 3, .reference = 0, .preferred = 2},
                                                   [&](std::size_t candidate) { return times[candidate]; });
        CHECK(race.winner == (time < 1.05 ? 2 : 1));
    }
}

TEST_CASE("a gain that is open gets its further rounds, although the baseline is preferred")
{
    int proven = 0;
    for (int seed = 0; seed < k_races; ++seed) {
        support::Random random(seed);
        const RaceResult race =
            analysis::run_race({.candidates = 2, .reference = 0, .preferred = 0, .rounds = 6},
                               [&](std::size_t candidate) { return noisy(candidate == 0 ? 1.2 : 1, random); });
        proven += race.candidates[*race.winner].beats_reference ? 1 : 0;
    }
    CHECK(proven > 0.85 * k_races);
}

TEST_CASE("affordable rounds prove a small gain, and no gain that is not there")
{
    const auto proven_share = [](double time, int affordable_rounds) {
        constexpr int k_long_races = 100;
        int proven = 0;
        for (int seed = 0; seed < k_long_races; ++seed) {
            support::Random random(seed);
            const RaceResult race =
                analysis::run_race({.candidates = 2, .reference = 0, .affordable_rounds = affordable_rounds},
                                   [&](std::size_t candidate) { return noisy(candidate == 0 ? 1 : time, random); });
            proven += race.candidates[1].beats_reference ? 1 : 0;
        }
        return proven / static_cast<double>(k_long_races);
    };
    CHECK(proven_share(0.93, 0) < 0.5);
    CHECK(proven_share(0.93, 60) > 0.65);
    CHECK(proven_share(1, 60) <= 0.04);
}

TEST_CASE("a maximised objective has a speed-up, and one of mixed sign has none")
{
    const auto challenger_of = [](double reference, double other) {
        return analysis::run_race({.candidates = 2, .reference = 0},
                                  [&](std::size_t candidate) { return candidate == 0 ? reference : other; })
            .candidates[1];
    };
    CHECK(challenger_of(-10, -30).speedup->estimate == Approx(3));
    CHECK(challenger_of(1, -1).beats_reference);
    CHECK_FALSE(challenger_of(1, -1).speedup);
}

TEST_CASE("drift is told apart from noise")
{
    int false_alarms = 0;
    int alarms = 0;
    for (int seed = 0; seed < k_races; ++seed) {
        support::Random random(seed);
        std::vector<double> steady;
        std::vector<double> slowing;
        for (int run = 0; run < 30; ++run) {
            steady.push_back(noisy(1, random));
            slowing.push_back(noisy(run < 12 ? 1 : 1.6, random));
        }
        false_alarms += analysis::find_drift(steady)->is_significant ? 1 : 0;
        alarms += analysis::find_drift(slowing)->is_significant ? 1 : 0;
    }
    CHECK(false_alarms < 0.04 * k_races);
    CHECK(alarms > 0.8 * k_races);
    CHECK_FALSE(analysis::find_drift(std::vector<double>{1, 1, 1, 2, 2}));
}
