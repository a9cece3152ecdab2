#include "tests/analysis/histories.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <set>

using namespace lamarck;
using analysis::Influence;
using ga::StrategyKind;
using problems::Assignment;
using testing::numbered_parameters;

namespace {

constexpr int k_seeds = 12;

struct PlantedProblem {
    std::string parameters;
    std::set<std::string> planted;
    testing::CostOf cost;
};

double at(const Assignment& values, const char* name)
{
    return values.get(name).real();
}

/// Effects of several sizes, one of which needs two assignments together.
PlantedProblem mixed()
{
    return {numbered_parameters(10, "[0, 1]") + R"(, "q": [1, 2, 4, 8], "r": ["x", "y", "z"], "a": [0, 1],
                "b": [1, 2, 4, 8], "c": [0, 1], "d": [0, 1])",
            {"a", "b", "c", "d"},
            [](const Assignment& values) {
                return (1.6 - 0.6 * at(values, "a")) * (1 + 0.1 * std::abs(at(values, "b") - 4)) *
                       (1.25 - 0.25 * at(values, "c") * at(values, "d"));
            }};
}

/// Reals, and a conditional range of tens of millions.
PlantedProblem vast()
{
    return {numbered_parameters(4, R"({"interval": [0, 1]})") +
                R"(, "q": [0, 1], "a": {"interval": [0, 1]}, "s": [0, 1],
                "t": {"range": [112, 1000000000], "step": 32, "init": "pareto", "when": "s"})",
            {"a", "s", "t"},
            [](const Assignment& values) {
                const double miss = at(values, "s") == 0 ? 0 : std::log(at(values, "t") / 300);
                return (1 + 4 * std::pow(at(values, "a") - 0.3, 2)) *
                       (at(values, "s") == 0 ? 1.6 : 1.4 - 0.4 * std::exp(-miss * miss));
            }};
}

/// Many parameters, whose few effects add up and do not multiply.
PlantedProblem wide()
{
    return {numbered_parameters(40, "[0, 1]"), {"p3", "p13", "p23", "p33"}, [](const Assignment& values) {
                return 2 + at(values, "p3") - 0.5 * at(values, "p13") + 0.4 * at(values, "p23") -
                       0.3 * at(values, "p33");
            }};
}

/// Over all seeds.
struct Tally {
    int led = 0;    ///< Histories whose relevance starts with exactly the planted ones.
    int missed = 0; ///< Planted ones that are not said to matter.
    int false_positives = 0;
    int overrated = 0; ///< Inert ones above the lowest class.
    int overrated_as_published = 0;

    void add(const PlantedProblem& problem, const analysis::Findings& findings)
    {
        std::set<std::string> leaders;
        for (const analysis::Score& score : findings.relevance.scores) {
            const bool is_planted = problem.planted.contains(score.name);
            const bool matters = findings.effects->of(score.name).influence == Influence::matters;
            if (leaders.size() < problem.planted.size()) {
                leaders.insert(score.name);
            }
            missed += is_planted && !matters ? 1 : 0;
            false_positives += !is_planted && matters ? 1 : 0;
            overrated += !is_planted && score.points >= 5 ? 1 : 0;
            overrated_as_published += !is_planted && findings.published.find(score.name)->points >= 5 ? 1 : 0;
        }
        led += leaders == problem.planted ? 1 : 0;
    }
};

Tally tally_searches(const PlantedProblem& problem, StrategyKind strategy)
{
    Tally tally;
    for (std::uint64_t seed = 101; seed < 101 + k_seeds; ++seed) {
        testing::TrialHistory history(problem.parameters);
        history.search(problem.cost, {strategy, 120, seed, seed % 2 == 0 ? 0 : 0.04});
        tally.add(problem, history.findings());
    }
    return tally;
}

} // namespace

TEST_CASE("in real searches, planted effects lead and inert parameters are not called relevant", "[effects]")
{
    const StrategyKind strategy = GENERATE(StrategyKind::classic, StrategyKind::guided);
    const PlantedProblem problem = GENERATE(mixed(), vast(), wide());
    const Tally tally = tally_searches(problem, strategy);
    INFO(ga::strategy_names()[static_cast<std::size_t>(strategy)] << ": " << problem.parameters);
    CHECK(tally.led >= k_seeds - 1);
    CHECK(tally.missed <= 2);
    CHECK(tally.false_positives <= 1);
    CHECK(tally.overrated == 0);
    if (strategy == StrategyKind::classic) {
        // Or these histories would not be biased enough to test anything.
        CHECK(tally.overrated_as_published >= 3);
    }
}

TEST_CASE("where only noise drives a search, nothing matters", "[effects]")
{
    const PlantedProblem flat{numbered_parameters(12, "[0, 1, 2]"), {}, [](const Assignment&) { return 1; }};
    const Tally tally = tally_searches(flat, GENERATE(StrategyKind::classic, StrategyKind::guided));
    CHECK(tally.false_positives == 0);
    CHECK(tally.overrated == 0);
}

TEST_CASE("runs that took twice as long are not put down to the values that they happened to have", "[effects]")
{
    support::Random random(8);
    PlantedProblem disturbed = mixed();
    disturbed.cost = [&random, cost = disturbed.cost](const Assignment& values) {
        return cost(values) * (random.chance(0.05) ? 2 : 1);
    };
    const Tally tally = tally_searches(disturbed, GENERATE(StrategyKind::classic, StrategyKind::guided));
    CHECK(tally.false_positives <= 1);
    CHECK(tally.overrated == 0);
    CHECK(tally.led >= k_seeds - 3);
}

TEST_CASE("intervals hold the true effect in biased histories", "[effects]")
{
    int held = 0;
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        testing::TrialHistory history(numbered_parameters(12, "[0, 1]"));
        history.search([](const Assignment& values) { return (1 + at(values, "p0")) * (1 + 0.2 * at(values, "p1")); },
                       {StrategyKind::classic, 100, seed, 0.05});
        const analysis::Findings findings = history.findings();
        const models::Interval interval = findings.effects->of("p1").levels.at(1).change.value().interval;
        held += interval.low < 0.2 && 0.2 < interval.high && interval.high - interval.low < 0.25 ? 1 : 0;
    }
    CHECK(held >= 36);
}
